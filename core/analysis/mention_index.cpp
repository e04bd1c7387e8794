#include "analysis/mention_index.h"

#include <algorithm>
#include <numeric>

#include "base/strings.h"

namespace tagscope {

MentionIndex::MentionIndex(const Split& split)
    : split_(split), words_(foldedWords(split.text, folded_)), positions_(words_.size()), starts_(folded_.size() + 1) {
  // A counting sort, which leaves each word's entry at its first position.
  for (const int word : words_) ++starts_[word];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (int token = split.text.tokenCount(); token-- > 0;) positions_[--starts_[words_[token]]] = token;
}

std::vector<Range> MentionIndex::placesOf(const Text& text, Range tokens) const {
  const Text& own = split_.text;
  std::vector<int> words;
  for (int i = tokens.begin; i < tokens.end; ++i) {
    if (words.emplace_back(folded_.find(foldCase(text.token(i)))) == Vocabulary::kMissing) return {};
  }
  const auto countOf = [&](int word) { return starts_[word + 1] - starts_[word]; };
  const auto rarest = static_cast<int>(std::ranges::min_element(words, {}, countOf) - words.begin());
  std::vector<Range> places;
  for (const int position : std::span(positions_).subspan(starts_[words[rarest]], countOf(words[rarest]))) {
    const Range place{position - rarest, position - rarest + tokens.size()};
    if (place.begin >= 0 && place.end <= own.tokenCount() &&
        std::equal(words.begin(), words.end(), words_.begin() + place.begin) &&
        (place.size() == 1 || own.sentenceOf(place.begin) == own.sentenceOf(place.end - 1)))
      places.push_back(place);
  }
  return places;
}

std::vector<std::string> MentionIndex::labelsAt(Range place) const {
  const std::span<const Span> there = spansAt(split_.gold.spans, place);
  if (there.empty() && overlapping(split_.text, split_.gold.spans, place).empty()) return {"O"};
  return mapped<std::string>(there, [&](const Span& span) { return split_.gold.labels[span.label]; });
}

std::map<std::string, int> MentionIndex::labelsOf(const Text& text, Range tokens) const {
  std::map<std::string, int> counts;
  for (const Range place : placesOf(text, tokens)) {
    if (&split_.text == &text && place == tokens) continue;
    for (const std::string& label : labelsAt(place)) ++counts[label];
  }
  return counts;
}

}  // namespace tagscope
