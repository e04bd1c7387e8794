#pragma once

#include "study/taggers/training_queue.h"

namespace tagscope::cli {

struct TrainingOutput {
  bool epochs = true;      ///< Whether each epoch is told.
  bool skipTaken = false;  ///< Whether it is fine that another process has a run.
  std::function<void(const RunPlan&, const RunRecord&)> afterRun;
};

/// Trains about `count` runs and reports progress. Ctrl-C cancels. Returns the first error of a run, or null.
std::exception_ptr follow(const std::shared_ptr<Study>& study, const TrainingQueue::Schedule& schedule,
                          std::size_t count, int threads, const TrainingOutput& output);
/// The same, but throws that error.
void trainAll(const std::shared_ptr<Study>& study, const std::vector<RunPlan>& plans, int threads,
              const TrainingOutput& output = {});

/// Runs that another process has are waited for, and taken over if it gives them up. Returns each plan's, by its title.
/// It ends by telling what the runs gained over any that they replaced.
std::map<std::string, RunRecord> trainOrAwait(const std::shared_ptr<Study>& study, const std::vector<RunPlan>& plans,
                                              int threads, const TrainingOutput& output = {});

/// The systems that these runs train again.
std::vector<SystemOnCorpus> retrainedBy(const Contents& contents, const std::vector<RunPlan>& plans);
void tellWhatTrainingAgainGave(const Study& study, const std::vector<SystemOnCorpus>& retrained);

}  // namespace tagscope::cli
