#include "corpus/corrections.h"

#include <algorithm>

#include "base/errors.h"
#include "base/strings.h"

namespace tagscope {
namespace {

/// Without the labels that no span has.
Tagging withUsedLabels(const Tagging& tagging) {
  Tagging used;
  used.spans = tagging.spansIn(used.labels);
  return used;
}

Tagging without(const Tagging& tagging, const Tagging& other) {
  Tagging rest{tagging.labels};
  const Spans unwanted = other.spansIn(rest.labels);
  std::ranges::set_difference(tagging.spans, unwanted, std::back_inserter(rest.spans));
  return withUsedLabels(rest);
}

Spans replacedBy(const Correction& correction, const Text& text, const Spans& gold, bool nests) {
  Spans touched = overlapping(text, gold, correction.tokens());
  if (!nests) return touched;
  const auto isSame = [&](const Span& span) { return span.tokens() == correction.tokens(); };
  const auto isWithin = [&](const Span& span) { return span.begin >= correction.begin && span.end <= correction.end; };
  const auto isAround = [&](const Span& span) { return span.begin <= correction.begin && span.end >= correction.end; };
  const bool hasSame = std::ranges::any_of(touched, isSame);
  std::erase_if(touched, [&](const Span& span) {
    return hasSame ? !isSame(span) : isAround(span) || (isWithin(span) && correction.label != "O");
  });
  return touched;
}

}  // namespace

GoldChange GoldChange::between(const Tagging& before, const Tagging& after) {
  return {.removed = without(before, after), .added = without(after, before)};
}

Tagging GoldChange::appliedTo(const Tagging& gold) const {
  Prediction all{without(gold, removed)};
  std::ranges::copy(added.spansIn(all.tagging.labels), std::back_inserter(all.tagging.spans));
  std::ranges::sort(all.tagging.spans);
  all.sortSpans();
  return std::move(all.tagging);
}

Tagging corrected(const Text& text, Tagging gold, Task task, bool nests, const std::vector<Correction>& corrections) {
  const auto add = [&](int begin, int end, int label) {
    if (const Span span{begin, end, label}; begin < end)
      gold.spans.insert(std::ranges::lower_bound(gold.spans, span), span);
  };
  for (const Correction& correction : corrections) {
    for (const Span& old : replacedBy(correction, text, gold.spans, nests)) {
      gold.spans.erase(std::ranges::lower_bound(gold.spans, old));
      if (task != Task::Cws) continue;
      add(old.begin, correction.begin, old.label);
      add(correction.end, old.end, old.label);
    }
    if (correction.label == "O" && task != Task::Pos) continue;
    const int size = task == Task::Pos ? 1 : correction.tokens().size();
    for (int begin = correction.begin; begin < correction.end; begin += size)
      add(begin, begin + size, gold.labels.add(correction.label));
  }
  return withUsedLabels(gold);
}

bool isNested(const Spans& spans) {
  const auto share = [](const Span& a, const Span& b) { return a.end > b.begin && a.fitsTokens() && b.fitsTokens(); };
  return std::ranges::adjacent_find(spans, share) != spans.end();
}

bool holds(const Split& split, const Correction& correction) {
  if (correction.label == "O") return spansAt(split.gold.spans, correction.tokens()).empty();
  return containsSpan(split.gold.spans, {correction.begin, correction.end, split.gold.labels.find(correction.label)});
}

Range parsePlace(const Text& text, std::string_view place) {
  const auto numbers = mapped<int>(
      splitAt(place, ':'), [](std::string_view part) { return parseNumber<int>(trimBlanks(part)).value_or(-1); });
  if (numbers.size() != 3 || std::ranges::min(numbers) < 0)
    throw InputError(
        fmt::format("found {}, but expected a sentence, a start and an end, as in 12:0:2", inQuotes(place)));
  if (numbers[0] < 1 || numbers[0] > text.sentenceCount())
    throw InputError(
        fmt::format("there is no sentence {}; the split has {}", numbers[0], withCommas(text.sentenceCount())));
  const Range tokens = text.tokensOf(numbers[0] - 1);
  if (numbers[1] >= numbers[2] || numbers[2] > tokens.size())
    throw InputError(fmt::format(
        "{} is no part of sentence {}, which has {}; the start counts from 0, and the end is after the last token",
        inQuotes(place), numbers[0], counted(tokens.size(), "token")));
  return {tokens.begin + numbers[1], tokens.begin + numbers[2]};
}

std::string placeText(const Text& text, Range tokens) {
  const int sentence = text.sentenceOf(tokens.begin), first = text.tokensOf(sentence).begin;
  return fmt::format("{}:{}:{}", sentence + 1, tokens.begin - first, tokens.end - first);
}

}  // namespace tagscope
