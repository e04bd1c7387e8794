find_package(tomlplusplus 3.3 REQUIRED)

# What needs no model stands apart, so that its commands start without LibTorch.
tagscope_library(study
  SOURCES
    comparing.cpp
    editing.cpp
    importing.cpp
    next_steps.cpp
    overviews.cpp
    plans/catalog.cpp
    recurrence.cpp
    reviewing.cpp
    study.cpp
    sweeps.cpp
    systems.cpp
  PUBLIC tagscope_analysis tagscope_net tagscope_settings tagscope_store Threads::Threads
  PRIVATE tomlplusplus::tomlplusplus)
tagscope_embed(tagscope_study catalog.toml)

tagscope_library(running
  SOURCES
    estimates.cpp
    explaining.cpp
    models.cpp
    plans/grid.cpp
    plans/plan.cpp
    sample/sample.cpp
    sample/synthetic.cpp
    slurm/array_task.cpp
    slurm/cluster.cpp
    slurm/commands.cpp
    train_run.cpp
    training_jobs.cpp
  PUBLIC tagscope_nn tagscope_study
  PRIVATE tomlplusplus::tomlplusplus)
tagscope_embed(tagscope_running plans/fu2021.toml plans/public.toml plans/zhang2018.toml sample-grammar.txt)
set_target_properties(tagscope_study tagscope_running PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
