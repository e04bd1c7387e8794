#pragma once

// What a plan means for a study.

#include "settings/execution.h"
#include "study/plans/plan.h"
#include "study/taggers/training_jobs.h"

namespace tagscope {

struct Grid {
  std::vector<RunPlan> finished;
  std::vector<RunPlan> elsewhere;  ///< Running now.
  std::vector<RunPlan> ready;
  std::vector<RunPlan> waiting;  ///< For a sweep to give them their k. Until then they have its largest.

  std::ptrdiff_t size() const {
    return std::ssize(finished) + std::ssize(elsewhere) + std::ssize(ready) + std::ssize(waiting);
  }
  /// "48 runs: 12 finished, 36 to train".
  std::string summary() const;
  std::vector<RunPlan> missing() const;
};

/// A plan after all that can be checked before anything runs.
struct PreparedPlan {
  std::vector<ReadCorpus> corpora;  ///< Those that the study lacks, read or downloaded.
  Contents contents;                ///< As they will be once those are added.
  Grid grid;
};
/// Without a `mirror`, not even an empty one, it downloads nothing, and takes public corpora by their sizes.
/// `study` is null if there is none yet.
PreparedPlan preparePlan(const Study* study, const Plan& plan, const std::optional<std::string>& mirror,
                         const Progress& progress = {});

/// The study must have the plan's corpora. Runs come seed by seed, so that every comparison fills in early.
Grid gridOf(const Contents& contents, const Plan& plan, const Execution& execution = {});

/// For `TrainingQueue::follow`.
inline auto scheduleOf(const Plan& plan, const Execution& execution = {}) {
  return [=](const Contents& contents) { return gridOf(contents, plan, execution).ready; };
}

}  // namespace tagscope
