#include "analysis/partial_scores.h"

#include <algorithm>
#include <cstdlib>
#include <functional>

namespace tagscope {
namespace {

/// Among the gold spans that it overlaps, or their end if none is right.
Spans::const_iterator rightMatch(const Span& span, const Spans& gold, Matching matching) {
  if (matching != Matching::Type) {
    return std::ranges::find_if(gold, [&](const Span& other) {
      return matching == Matching::Strict ? other == span : other.hasBoundsOf(span);
    });
  }
  const auto closest = std::ranges::min_element(gold, {}, [&](const Span& other) {
    return std::pair(other.label != span.label, std::abs(other.begin - span.begin) + std::abs(other.end - span.end));
  });
  return closest->label == span.label ? closest : gold.end();
}

}  // namespace

PartialCounts partialScore(const Split& split, const Tagging& predicted, Matching matching) {
  Vocabulary labels = split.gold.labels;
  const Spans& gold = split.gold.spans;
  std::vector<bool> taken(gold.size());
  const auto indexOf = [&](const Span& span) { return std::ranges::lower_bound(gold, span) - gold.begin(); };
  PartialCounts counts;
  // Each prediction in turn takes one gold span that is still free. The closest go first, or one would take the gold
  // of another that is nested in it.
  Spans spans = predicted.spansIn(labels);
  std::ranges::stable_sort(spans, {}, [&](const Span& span) {
    return containsSpan(gold, span)                                                                       ? 0
           : std::ranges::any_of(spansAt(gold, span.tokens()), std::bind_front(&Span::hasBoundsOf, span)) ? 1
                                                                                                          : 2;
  });
  for (const Span& span : spans) {
    Spans free = overlapping(split.text, gold, span.tokens());
    std::erase_if(free, [&](const Span& other) { return taken[indexOf(other)]; });
    if (free.empty()) {
      ++counts.spurious;
      continue;
    }
    const auto right = rightMatch(span, free, matching);
    ++(right != free.end() ? counts.correct : matching == Matching::Partial ? counts.partial : counts.incorrect);
    taken[indexOf(right != free.end() ? *right : free.front())] = true;
  }
  counts.missed = static_cast<int>(std::ranges::count(taken, false));
  return counts;
}

}  // namespace tagscope
