find_package(fmt 11 REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc i18n)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(reproc++ REQUIRED)
find_package(ZLIB REQUIRED)

tagscope_library(base EXCEPT guard
  PUBLIC fmt::fmt nlohmann_json::nlohmann_json Threads::Threads
  PRIVATE ICU::uc ICU::i18n OpenSSL::Crypto reproc++ ZLIB::ZLIB)

tagscope_helper(command-guard guard.cpp)
add_dependencies(tagscope_base command-guard)
