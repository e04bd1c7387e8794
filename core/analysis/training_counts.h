#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "corpus/corpus.h"

namespace tagscope {

/// Each token of each span, as a span of its own. In CWS its label is its position in the word.
Spans tokensOfSpans(const Spans& spans, Task task);

/// How often words and phrases occur in a train split, and with which labels. Words are numbers after case folding.
class TrainingCounts {
 public:
  TrainingCounts(const Text& text, const std::vector<int>& words, const Spans& spans, Task task);

  bool knows(int word) const { return word < std::ssize(wordCounts_) && wordCounts_[word] > 0; }
  double wordFrequency(int word) const;
  double wordConsistency(int word, int label) const;
  double phraseFrequency(std::span<const int> phrase) const;
  double phraseConsistency(std::span<const int> phrase, int label) const;

 private:
  using PairMap = std::unordered_map<std::uint64_t, int>;

  /// A node of the trie of all training spans.
  struct Phrase {
    int asSpan = 0;
    int anywhere = 0;
  };

  void countOccurrences(const Text& text, const std::vector<int>& words, const Spans& labels, Task task);
  /// Counts each label that all tokens of this occurrence have.
  void countLabels(int node, Range tokens, std::span<const Span> labels);
  /// The root, whose counts are zero, if the phrase is not in the trie.
  int findPhrase(std::span<const int> phrase) const;

  std::vector<int> wordCounts_;
  PairMap wordLabels_;
  std::vector<Phrase> phrases_{1};
  PairMap children_;
  PairMap phraseLabels_;
  int wordCap_ = 1;
  int phraseCap_ = 1;
};

}  // namespace tagscope
