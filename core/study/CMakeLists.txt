find_package(tomlplusplus 3.3 REQUIRED)

# The first two need no model, so that their commands start without LibTorch.
tagscope_library(runs FOLDERS runs
  PUBLIC tagscope_analysis tagscope_net tagscope_store
  PRIVATE tomlplusplus::tomlplusplus)
tagscope_embed(tagscope_runs catalog.toml)
tagscope_library(compare FOLDERS compare PUBLIC tagscope_runs tagscope_wording)

tagscope_library(taggers FOLDERS taggers PUBLIC tagscope_compare tagscope_nn)
tagscope_library(plans FOLDERS plans sample slurm PUBLIC tagscope_taggers PRIVATE tomlplusplus::tomlplusplus)
tagscope_embed(tagscope_plans plans/fu2021.toml plans/public.toml plans/results.toml plans/zhang2018.toml
  sample-grammar.txt)

# Where sharedFile() finds it, in the build folder and once installed.
configure_file("${PROJECT_SOURCE_DIR}/resources/results.jsonl.gz" "${PROJECT_BINARY_DIR}/share/tagscope/results.jsonl.gz"
  COPYONLY)
install(FILES "${PROJECT_SOURCE_DIR}/resources/results.jsonl.gz" DESTINATION share/tagscope)
