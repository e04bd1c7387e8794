#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/progress.h"
#include "corpus/corpus.h"

namespace tagscope {

/// Letter case never counts.
struct Query {
  std::string text;
  /// A regular expression over a sentence's tokens with spaces between them. Otherwise the text must be whole tokens,
  /// however it is cut, so that "U.S.'s" is found and "art" is found neither in "start" nor in "ar t".
  bool isPattern = false;
};

struct Hit {
  SplitName split = SplitName::Test;
  Range tokens;
  std::string label;  ///< What `goldLabelAt` gives.
};

/// In all splits, in order. Throws an InputError for a bad pattern.
std::vector<Hit> findInCorpus(const Corpus& corpus, const Query& query, const Progress& progress = {});
/// The label of exactly these tokens, "O" if they touch no span, and else such as "part of ORG".
std::string goldLabelAt(const Split& split, Range tokens);
/// The most frequent first.
std::vector<std::pair<std::string, int>> countsByLabel(const std::vector<Hit>& hits);

}  // namespace tagscope
