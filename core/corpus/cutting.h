#pragma once

#include <array>
#include <string>
#include <vector>

#include "corpus/corpus.h"

namespace tagscope {

/// The most tokens of each split, in the order of kSplitNames. Zero is no limit.
using TokenLimits = std::array<int, kSplitNames.size()>;

/// Keeps as many whole documents of each split as fit, spread evenly through it. Where not even one fits, it keeps the
/// start of one. Returns a note on each split that it cut.
std::vector<std::string> cutToSize(Corpus& corpus, const TokenLimits& limits);

}  // namespace tagscope
