find_package(SQLiteCpp REQUIRED)

tagscope_library(store
  SOURCES
    corpora.cpp
    derived_runs.cpp
    format_2.cpp
    format_3.cpp
    migrations.cpp
    predictions.cpp
    records.cpp
    reviews.cpp
    run_files.cpp
    runs.cpp
    schema.cpp
    store.cpp
    views.cpp
  PUBLIC tagscope_analysis
  PRIVATE SQLiteCpp nlohmann_json::nlohmann_json)
