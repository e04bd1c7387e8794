#pragma once

// Tables and JSON of what would help a tagger, and of its thresholds.

#include <string>

#include "base/json_fwd.h"
#include "report/table.h"
#include "study/compare/levers.h"
#include "study/compare/run_thresholds.h"

namespace tagscope {

/// "More context", "Twice the data" or "Another encoder".
std::string titleOf(Lever lever);

Table leversTable(const Levers& levers);
Json leversJson(const Levers& levers);
Table dataTable(const Levers& levers);
Json dataJson(const Levers& levers);
Table encodersTable(const Levers& levers);
Json encodersJson(const Levers& levers);

/// The threshold from dev, and what it gave on test.
std::string describe(const ThresholdChoice& choice);
Table thresholdsTable(const RunThresholds& thresholds);
Json thresholdsJson(const RunThresholds& thresholds);

}  // namespace tagscope
