#pragma once

#include <string>
#include <vector>

#include "analysis/comparison.h"
#include "study/compare/comparing.h"
#include "study/compare/levers.h"
#include "study/taggers/training_jobs.h"

namespace tagscope {

/// That of the system with these settings that can be trained on the corpus, or else one that is free.
std::string nameFor(const Contents& contents, const std::string& corpus, const Settings& settings);

/// What would tell most about a comparison.
struct NextStep {
  std::string title;  ///< Empty if it takes something else than training.
  std::string reason;
  std::vector<RunPlan> runs;
  std::string candidate;       ///< The system to look at afterwards, if that is a new one.
  std::string corpusToFold;    ///< If the runs are on a copy of this one with folds, which has to be added first.
  bool trainsAgain = false;    ///< Whether the runs replace those that are not current.
  bool isAboutLevers = false;  ///< Whether the chart of levers is the place to look afterwards.
};
NextStep nextStep(const Study& study, const Comparison& comparison);
/// Adds the corpus that its runs need, if they need one, and returns what to compare once they have finished.
CompareRequest prepareFor(const NextStep& step, Study& study, CompareRequest request);

}  // namespace tagscope
