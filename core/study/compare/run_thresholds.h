#pragma once

#include <optional>
#include <string>

#include "analysis/thresholds.h"
#include "study/runs/study.h"

namespace tagscope {

struct RunThresholds {
  std::string corpus;
  std::string system;
  int seed = 1;
  bool hasFolds = false;
  std::string obstacle;  ///< A sentence, if there can be no threshold.
  PrecisionRecall figures;
};

/// For the usual precisions, or only for the wanted one, which may be given as 95 or as 0.95.
RunThresholds thresholdsOf(const Study& study, const RunRecord& run, std::optional<double> wanted = {});

}  // namespace tagscope
