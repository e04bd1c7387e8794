#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "corpus/corpus.h"

namespace tagscope {

/// How a text's words are written: what a tagger depends on, and cannot notice for itself.
struct Spelling {
  std::int64_t casedWords = 0;
  std::int64_t withCapital = 0;
  std::int64_t withSmallLetter = 0;
  std::map<std::string, std::int64_t> scripts;  ///< Words, by that of their first letter.

  void add(const Text& text);
  /// A warning if a tagger of `learnt` would do far worse on this, and else nothing. Where `learnt` is empty, it stands
  /// for usual prose in any script.
  std::string unlike(const Spelling& learnt) const;
};

/// With about this share of its sentences in lower case or, one in three of them, in capitals. A sentence's words
/// decide, so that all seeds, folds and shares of train agree, and share their frozen features.
Split recased(Split split, double share);

}  // namespace tagscope
