#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "corpus/corpus.h"

namespace tagscope {

/// Two texts overlap if more than this share of one is in the other. Real splits repeat a few headlines and formulas.
inline constexpr double kLargestOverlap = 0.2;

/// A text's sentences as hashes, whatever their letter case and however they are cut into tokens.
class SentenceSet {
 public:
  SentenceSet() = default;
  /// Leaves out the sentences of fewer tokens than `shortest`.
  explicit SentenceSet(const Text& text, int shortest = 1);
  /// Takes what `bytes` gives. It does not know how long its sentences are, so it has no shares of its own.
  static SentenceSet fromBytes(std::string_view bytes);

  void add(const SentenceSet& other);
  /// Eight for each distinct sentence, the lowest byte first.
  std::string bytes() const;
  bool contains(std::uint64_t hash) const;
  /// The share of its tokens that are in sentences which any of the others has too.
  double shareIn(const std::vector<const SentenceSet*>& others) const;

 private:
  struct Sentence {
    std::uint64_t hash = 0;
    int tokens = 0;
  };

  std::vector<Sentence> sentences_;  ///< Sorted by hash.
};

/// A split's sentences, under the name that a message gives it.
struct NamedSentences {
  std::string name;
  SentenceSet sentences;
};

/// Throws an InputError if `held` overlaps the others. Short sentences recur by chance, and do not count.
void checkApart(const std::string& name, const Text& held, const std::vector<NamedSentences>& others);
/// The same for dev and test, each against the corpus's other splits.
void checkSplitsApart(const Corpus& corpus);
/// "3 of 90 test sentences are also in train", with the longest of them. Empty if none is.
std::string describeRepeats(const Text& test, Task task, const NamedSentences& other);

}  // namespace tagscope
