#pragma once

// Which window size to give a tagger that is run as it is.

#include "analysis/window_costs.h"
#include "study/runs/study.h"

namespace tagscope {

/// The system's windows, if it was not trained here. Only such a tagger can cut off its input unseen.
std::optional<WindowRule> outsideWindows(const Contents& contents, const RunRecord& run);

/// From its dev and test predictions.
std::optional<ReadingLimit> readingLimitOf(const Study& study, const Contents& contents, const RunRecord& run);

/// Of the systems that differ from this one in their size alone, and whose runs were timed. The name may be a sweep's.
WindowCosts windowCosts(const Study& study, const Contents& contents, const std::string& corpus,
                        const std::string& system);

/// The first of those that has two sizes, trying this corpus and system before the others. Either may be empty.
WindowCosts anyWindowCosts(const Study& study, const std::vector<std::string>& corpora, const std::string& system);

}  // namespace tagscope
