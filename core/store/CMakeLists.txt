find_package(SQLiteCpp REQUIRED)

tagscope_library(store
  PUBLIC tagscope_analysis
  PRIVATE SQLiteCpp nlohmann_json::nlohmann_json)
