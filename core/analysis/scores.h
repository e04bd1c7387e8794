#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "corpus/corpus.h"

namespace tagscope {

/// Exact-span counts. Scores are percentages, and 0 where they are undefined.
struct Counts {
  std::int64_t gold = 0;
  std::int64_t found = 0;
  std::int64_t correct = 0;

  double precision() const { return percent(correct, found); }
  double recall() const { return percent(correct, gold); }
  /// In POS every token is one gold and one found span, so this is also the accuracy.
  double f1() const { return percent(2 * correct, gold + found); }

  Counts& operator+=(const Counts& other) {
    return *this = {gold + other.gold, found + other.found, correct + other.correct};
  }

  static double percent(std::int64_t part, std::int64_t whole) {
    return whole == 0 ? 0 : 100 * static_cast<double>(part) / static_cast<double>(whole);
  }
};

struct Scores {
  Counts overall;
  std::map<std::string, Counts> labels;
};

Scores score(const Tagging& gold, const Tagging& predicted);

/// "a flat tagger can reach a recall of at most 87.3, since …".
std::string flatRecallNote(int flatSpans, int spans);

/// One point of a learning curve.
struct Epoch {
  int number = 0;
  double loss = 0;  ///< Per training token.
  double dev = 0;
  double seconds = 0;

  bool operator==(const Epoch&) const = default;
};

/// How often a gold label was predicted as each label over the same tokens, as a mean over seeds.
struct Confusions {
  std::vector<std::string> labels;
  /// By gold and then predicted label. The last row and column stand for no span with those bounds.
  std::vector<std::vector<double>> counts;

  std::string nameOf(std::size_t index) const {
    return index == labels.size() ? "none" : labels[index].empty() ? "span" : labels[index];
  }
};

/// The label that the spans have at the bounds of this one: its own if they have several, and `none` if they have none.
int labelOver(const Spans& spans, const Span& span, int none);
Confusions confusions(const Spans& gold, const std::vector<Spans>& seeds, const Vocabulary& labels);

}  // namespace tagscope
