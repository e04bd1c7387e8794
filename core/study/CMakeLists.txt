set(grammar "${PROJECT_SOURCE_DIR}/resources/sample-grammar.txt")
file(READ "${grammar}" SAMPLE_GRAMMAR)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${grammar}")
file(CONFIGURE OUTPUT sample_grammar.inc CONTENT "R\"grammar(@SAMPLE_GRAMMAR@)grammar\"" @ONLY)

tagscope_library(study
  SOURCES
    comparing.cpp
    editing.cpp
    importing.cpp
    job_queue.cpp
    models.cpp
    result_tables.cpp
    sample.cpp
    study.cpp
    study_tables.cpp
    synthetic.cpp
    systems.cpp
    table.cpp
    training_jobs.cpp
  PUBLIC tagscope_nn tagscope_store Threads::Threads)
target_include_directories(tagscope_study PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_options(tagscope_study PRIVATE ${light_optimisation})
