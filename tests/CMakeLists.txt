find_package(GTest REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Test Widgets)
find_package(SQLiteCpp REQUIRED)
find_package(Torch REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(ZLIB REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(reproc++ REQUIRED)
include(GoogleTest)

# The code under test is optimised in its own libraries; the tests only have to compile quickly.
add_compile_options(-O0)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

add_library(tagscope_test_support STATIC support/loopback_server.cpp support/support.cpp)
target_link_libraries(tagscope_test_support PUBLIC tagscope_corpus GTest::gmock)

add_library(tagscope_simulation STATIC support/simulation.cpp)
target_link_libraries(tagscope_simulation PUBLIC tagscope_wording)
target_compile_options(tagscope_simulation PRIVATE -O1)

function(tagscope_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(test-${name} ${arg_SOURCES})
  target_link_libraries(test-${name} PRIVATE tagscope_test_support ${arg_LIBRARIES})
  gtest_discover_tests(test-${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 600)
endfunction()

tagscope_tests(data
  SOURCES
    core/analysis/attributes_test.cpp
    core/analysis/calibration_test.cpp
    core/analysis/comparison_test.cpp
    core/analysis/errors_test.cpp
    core/analysis/known_values_test.cpp
    core/analysis/measures_test.cpp
    core/analysis/recurrence_test.cpp
    core/analysis/statistics_test.cpp
    core/analysis/why_test.cpp
    core/base/cores_test.cpp
    core/base/errors_test.cpp
    core/base/job_queue_test.cpp
    core/context/windows_test.cpp
    core/corpus/answers_test.cpp
    core/corpus/content_test.cpp
    core/corpus/copies_test.cpp
    core/corpus/flowing_text_test.cpp
    core/corpus/formats_test.cpp
    core/corpus/gold_test.cpp
    core/corpus/layout_test.cpp
    core/corpus/offsets_test.cpp
    core/corpus/predictions_test.cpp
    core/corpus/reader_test.cpp
    core/corpus/records_test.cpp
    core/corpus/schemes_test.cpp
    core/corpus/spellings_test.cpp
    core/corpus/text_test.cpp
    core/net/hub_test.cpp
    core/settings/settings_test.cpp
  LIBRARIES tagscope_simulation tagscope_net tagscope_settings ICU::uc ZLIB::ZLIB GTest::gtest_main)
target_compile_definitions(test-data PRIVATE TAGSCOPE_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")

tagscope_tests(nn
  SOURCES
    core/nn/bert_test.cpp
    core/nn/families_test.cpp
    core/nn/network_test.cpp
    core/nn/ops_test.cpp
    core/nn/presets_test.cpp
    core/nn/probabilities_test.cpp
    core/nn/targets_test.cpp
    core/nn/tokenizer_test.cpp
    core/nn/training_test.cpp
    reference/reference_test.cpp
  LIBRARIES tagscope_nn torch hwy::hwy GTest::gtest_main)
target_compile_definitions(test-nn PRIVATE TAGSCOPE_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")

tagscope_tests(study
  SOURCES
    app/ask_test.cpp
    app/changes_test.cpp
    app/command_tagger_test.cpp
    app/commands_test.cpp
    app/layout_commands_test.cpp
    app/levers_test.cpp
    app/machines_test.cpp
    app/manual_test.cpp
    app/nested_test.cpp
    app/provenance_test.cpp
    app/run_script_test.cpp
    app/tag_test.cpp
    app/why_commands_test.cpp
    app/window_sizes_test.cpp
    app/workbench_test.cpp
    core/report/table_test.cpp
    core/store/store_test.cpp
    core/study/archive_test.cpp
    core/study/folds_test.cpp
    core/study/invariants_test.cpp
    core/study/plans_test.cpp
    core/study/safety_test.cpp
    core/study/sequence_test.cpp
    core/study/study_test.cpp
    released/released_test.cpp
  LIBRARIES tagscope_report tagscope_plans torch SQLiteCpp nlohmann_json::nlohmann_json GTest::gtest_main)
target_compile_definitions(test-study PRIVATE
  TAGSCOPE_PROGRAM="$<TARGET_FILE:tagscope>" TAGSCOPE_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures"
  TAGSCOPE_RUN="${PROJECT_SOURCE_DIR}/run")
add_library(no-flock MODULE support/no_flock.cpp)
target_compile_definitions(test-study PRIVATE TAGSCOPE_NO_FLOCK="$<TARGET_FILE:no-flock>")
add_dependencies(test-study tagscope no-flock)

tagscope_tests(ui
  SOURCES ui/answer_test.cpp ui/charts_test.cpp ui/forms_test.cpp ui/main.cpp ui/print_test.cpp ui/window_test.cpp
    ui/workbench_test.cpp
  LIBRARIES tagscope_ui Qt6::Test torch)

# The job queue alone, for the preset "threads": ThreadSanitizer cannot follow LibTorch's own code.
add_executable(test-jobs EXCLUDE_FROM_ALL
  core/base/job_queue_test.cpp)
target_link_libraries(test-jobs PRIVATE tagscope_base GTest::gmock GTest::gtest_main)

add_test(NAME Layers.AnIncludeFromAHigherFloorIsRefused
  COMMAND "${CMAKE_COMMAND}" "-Droot=${CMAKE_CURRENT_BINARY_DIR}/layers" -P "${PROJECT_SOURCE_DIR}/cmake/CheckLayers.cmake")
file(CONFIGURE OUTPUT layers/core/nn/input/batch.h CONTENT "#include \"nn/models/network.h\"")
set_tests_properties(Layers.AnIncludeFromAHigherFloorIsRefused PROPERTIES PASS_REGULAR_EXPRESSION "batch.h may not have")

# tests/fuzz/run builds the fuzzer. This keeps its source under the compiler's and clang-tidy's eyes.
add_library(tagscope_fuzz_targets OBJECT fuzz/parsers.cpp)
target_link_libraries(tagscope_fuzz_targets PRIVATE tagscope_plans torch)

add_executable(tagscope-benchmark
  benchmarks/analysis.cpp benchmarks/calibration.cpp benchmarks/encoding.cpp
  benchmarks/main.cpp benchmarks/process.cpp benchmarks/raw_text.cpp benchmarks/training.cpp benchmarks/window.cpp)
target_link_libraries(tagscope-benchmark PRIVATE tagscope_ui Qt6::Test tagscope_simulation reproc++ torch hwy::hwy nlohmann_json::nlohmann_json)
target_compile_definitions(tagscope-benchmark PRIVATE TAGSCOPE_PROGRAM="$<TARGET_FILE:tagscope>")
# The linker would otherwise take its unoptimised copies of templates for the code that it times.
target_compile_options(tagscope-benchmark PRIVATE -O2)
add_dependencies(tagscope-benchmark tagscope)
set_target_properties(tagscope-benchmark PROPERTIES EXCLUDE_FROM_ALL ON)
