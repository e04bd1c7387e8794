#pragma once

#include <cstddef>
#include <vector>

#include "corpus/corpus.h"

namespace tagscope {

/// Two texts overlap if more than this share of one is in the other. Real splits repeat a few headlines and formulas.
inline constexpr double kLargestOverlap = 0.2;

/// A text's sentences, whatever their letter case and however they are cut into tokens.
class SentenceSet {
 public:
  /// Leaves out the sentences of fewer tokens than `shortest`.
  explicit SentenceSet(const Text& text, int shortest = 1);

  /// The share of its tokens that are in sentences which any of the others has too.
  double shareIn(const std::vector<const SentenceSet*>& others) const;

 private:
  struct Sentence {
    std::size_t hash = 0;
    int tokens = 0;
  };

  std::vector<Sentence> sentences_;  ///< Sorted by hash.
};

/// A split, under the name that a message gives it.
struct NamedText {
  std::string name;
  const Text* text = nullptr;
};

/// Throws an InputError if `held` overlaps the others. Short sentences recur by chance, and do not count.
void checkApart(const NamedText& held, const std::vector<NamedText>& others);
/// The same for dev and test, each against the corpus's other splits.
void checkSplitsApart(const Corpus& corpus);

}  // namespace tagscope
