#pragma once

#include <map>
#include <string>
#include <vector>

#include "corpus/corpus.h"

namespace tagscope {

/// Finds a string in a split, in any letter case.
class MentionIndex {
 public:
  explicit MentionIndex(const Split& split);

  /// Where the split has these tokens of a text within one sentence, in order.
  std::vector<Range> placesOf(const Text& text, Range tokens) const;
  /// Of one of those places: "O" outside all spans, and none if it is only a part of a span.
  std::vector<std::string> labelsAt(Range place) const;
  /// How often they have each. The tokens themselves do not count.
  std::map<std::string, int> labelsOf(const Text& text, Range tokens) const;

 private:
  const Split& split_;
  Vocabulary folded_;
  std::vector<int> words_;
  std::vector<int> positions_;  ///< Sorted by word.
  std::vector<int> starts_;     ///< Of each word among those, and then their end.
};

}  // namespace tagscope
