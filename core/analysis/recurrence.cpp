#include "analysis/recurrence.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "base/strings.h"

namespace tagscope {
namespace {

/// Groups a run's spans by document, case-folded string and label.
class FoundMentions {
 public:
  FoundMentions(const Text& text, const Spans& found) : text_(text) {
    Vocabulary folded;
    words_ = foldedWords(text, folded);
    for (const Span& span : found) sentences_[nameOf(span)][span.label].push_back(text.sentenceOf(span.begin));
  }

  /// To the nearest other sentence in which the span's string was found with its label.
  std::optional<int> distanceFrom(const Span& span) const {
    const auto name = sentences_.find(nameOf(span));
    if (name == sentences_.end() || !name->second.contains(span.label)) return std::nullopt;
    const std::vector<int>& all = name->second.at(span.label);
    const int sentence = text_.sentenceOf(span.begin);
    const auto [before, after] = std::ranges::equal_range(all, sentence);
    std::optional<int> nearest;
    if (before != all.begin()) nearest = sentence - *std::prev(before);
    if (after != all.end() && (!nearest || *after - sentence < *nearest)) nearest = *after - sentence;
    return nearest;
  }

  /// For a span that was found. Its own label if none has a majority.
  int majorityLabel(const Span& span) const {
    const std::map<int, std::vector<int>>& byLabel = sentences_.at(nameOf(span));
    std::size_t total = 0;
    for (const auto& [label, sentences] : byLabel) total += sentences.size();
    for (const auto& [label, sentences] : byLabel) {
      if (2 * sentences.size() > total) return label;
    }
    return span.label;
  }

 private:
  using Name = std::pair<int, std::vector<int>>;

  Name nameOf(const Span& span) const {
    return {text_.documentOf(text_.sentenceOf(span.begin)), {words_.begin() + span.begin, words_.begin() + span.end}};
  }

  const Text& text_;
  std::vector<int> words_;
  std::map<Name, std::map<int, std::vector<int>>> sentences_;
};

}  // namespace

std::string Headroom::summary(Task task) const {
  const std::string& unit = describe(task).unit;
  if (missed == 0) return fmt::format("No {} was missed.", unit);
  return fmt::format("{} of {} missed were found in another sentence of their document; that is {} points of recall.",
                     withCommas(std::llround(recoverable)), counted(std::llround(missed), unit),
                     decimal(100 * recoverable / gold, 1));
}

Headroom headroomOf(const Split& split, const std::vector<Tagging>& seeds) {
  Headroom result{static_cast<int>(split.gold.spans.size())};
  for (const Tagging& seed : seeds) {
    Vocabulary labels = split.gold.labels;
    const Spans found = seed.spansIn(labels);
    const FoundMentions mentions(split.text, found);
    for (const Span& span : split.gold.spans) {
      if (containsSpan(found, span)) continue;
      ++result.missed;
      const std::optional<int> distance = mentions.distanceFrom(span);
      if (!distance) continue;
      ++result.recoverable;
      for (std::size_t i = 0; i < result.within.size(); ++i)
        result.within[i] += *distance <= Headroom::kReaches[i] ? 1 : 0;
    }
  }
  const auto count = static_cast<double>(seeds.size());
  result.missed /= count;
  result.recoverable /= count;
  for (double& sum : result.within) sum /= count;
  return result;
}

Tagging voted(const Text& text, const Tagging& tagging) {
  const FoundMentions mentions(text, tagging.spans);
  Prediction result{tagging};
  for (Span& span : result.tagging.spans) {
    // Two labels on the same words are two mentions, and no disagreement.
    if (spansAt(tagging.spans, span.tokens()).size() == 1) span.label = mentions.majorityLabel(span);
  }
  result.sortSpans();
  return std::move(result.tagging);
}

}  // namespace tagscope
