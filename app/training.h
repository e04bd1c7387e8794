#pragma once

#include "study/taggers/training_queue.h"

namespace tagscope::cli {

struct TrainingOutput {
  bool epochs = true;      ///< Whether each epoch is told.
  bool skipTaken = false;  ///< Whether it is fine that another process has a run.
  std::function<void()> afterRun;
};

/// Trains about `count` runs and reports progress. Ctrl-C cancels. Returns the first error of a run, or null.
std::exception_ptr follow(const std::shared_ptr<Study>& study, const TrainingQueue::Schedule& schedule,
                          std::size_t count, int threads, const TrainingOutput& output);
/// The same, but throws that error.
void trainAll(const std::shared_ptr<Study>& study, const std::vector<RunPlan>& plans, int threads,
              const TrainingOutput& output = {});

/// Runs that another process has are waited for, and taken over if it gives them up.
void trainOrAwait(const std::shared_ptr<Study>& study, const std::vector<RunPlan>& plans, int threads,
                  TrainingOutput output = {});

}  // namespace tagscope::cli
