#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "analysis/comparison.h"

namespace tagscope {

/// How a comparison within one task got its intervals and stars: three sentences for a paper's methods section.
std::string methodOf(const Comparison& comparison);

/// What these intervals are about, for captions. Each sentence names its corpora unless it holds for all.
std::vector<std::string> methodNotes(std::span<const CorpusComparison> rows);

/// Each name once.
std::vector<std::string> corporaWhere(std::span<const CorpusComparison> rows,
                                      const std::function<bool(const CorpusComparison&)>& holds);

}  // namespace tagscope
