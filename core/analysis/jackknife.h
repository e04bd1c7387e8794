#pragma once

#include <span>
#include <vector>

#include "analysis/noise.h"

namespace tagscope {

/// The units of one cell, each given by the number of its sentence. Errors are listed instead of successes, since there
/// are far fewer of them.
struct CellUnits {
  struct Run {
    std::vector<int> missed;
    std::vector<int> spurious;
  };

  std::vector<int> gold;
  std::vector<Run> runs;  ///< The baseline's, and then the candidate's.
};

/// What some units say about the two systems.
struct Estimate {
  int gold = 0;
  std::vector<double> scores;  ///< One a run.
  Variance ofGain;
};

struct CellEstimate {
  Estimate own;
  /// Each run's score less its score on all other units of the panel, and the gold units of those.
  Estimate contrast;
};

/// Estimates how each cell's gain varies with the choice of test data, by leaving out one group of sentences at a
/// time. The cells are the buckets of one attribute, or the whole test split as one. `groups` has each sentence's.
std::vector<CellEstimate> jackknife(std::span<const CellUnits> panel, std::size_t baselineRuns,
                                    std::span<const int> groups);

}  // namespace tagscope
