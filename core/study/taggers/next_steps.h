#pragma once

#include <string>
#include <vector>

#include "analysis/comparison.h"
#include "study/taggers/training_jobs.h"

namespace tagscope {

/// What answers "does context help here?": three seeds of `sentence`, and then of `mentions` and its shuffled control.
struct FirstRuns {
  std::string baseline;
  std::string candidate;
  std::vector<RunPlan> runs;
};
FirstRuns firstRuns(const Contents& contents, const std::string& corpus);

/// What would tell most about a comparison.
struct NextStep {
  std::string title;  ///< Empty if it takes something else than training.
  std::string reason;
  std::vector<RunPlan> runs;
  std::string candidate;  ///< The system to look at afterwards, if that is a new one.
};
NextStep nextStep(const Contents& contents, const Comparison& comparison);

}  // namespace tagscope
