#pragma once

#include <array>
#include <string>
#include <vector>

#include "corpus/corpus.h"

namespace tagscope {

struct Cut {
  std::array<int, kSplitNames.size()> tokens{};  ///< The most of each split. Zero is no limit.
  bool fillsTest = false;  ///< With the documents that dev and then train leave out, as far as its limit allows.

  int limitOf(SplitName split) const { return tokens[static_cast<std::size_t>(split)]; }
};

/// Keeps as many whole documents of each split as fit, spread evenly through it. Where not even one fits, it keeps the
/// start of one. Returns a note on each split that it changed.
std::vector<std::string> cutToSize(Corpus& corpus, const Cut& cut);

}  // namespace tagscope
