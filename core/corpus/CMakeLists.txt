find_package(ICU REQUIRED COMPONENTS uc i18n)
find_package(Parquet REQUIRED)
find_package(tomlplusplus 3.3 REQUIRED)

tagscope_library(corpus EXCEPT parquet_to_json
  PUBLIC tagscope_base
  PRIVATE ICU::uc ICU::i18n tomlplusplus::tomlplusplus)
set_target_properties(tagscope_corpus PROPERTIES UNITY_BUILD_BATCH_SIZE 0)

tagscope_helper(tagscope-parquet io/parquet_to_json.cpp)
target_link_libraries(tagscope-parquet PRIVATE tagscope_base Parquet::parquet_shared)
add_dependencies(tagscope_corpus tagscope-parquet)
