#include "corpus/corrections.h"

#include <algorithm>
#include <ranges>
#include <set>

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

bool GoldChange::touches(Range tokens, bool nests) const {
  const auto touchesThem = [&](const Span& span) {
    const bool shares = span.begin < tokens.end && tokens.begin < span.end;
    const bool holdsOrIsHeld = (span.begin - tokens.begin) * std::int64_t{span.end - tokens.end} <= 0;
    return shares && (!nests || !holdsOrIsHeld || span.tokens() == tokens);
  };
  return std::ranges::any_of(removed.spans, touchesThem) || std::ranges::any_of(added.spans, touchesThem);
}

bool GoldChange::touches(const GoldChange& other, bool nests) const {
  const auto isTouched = [&](const Span& span) { return touches(span.tokens(), nests); };
  return std::ranges::any_of(other.removed.spans, isTouched) || std::ranges::any_of(other.added.spans, isTouched);
}

int takeBack(Tagging& gold, const std::vector<GoldEdit>& log, bool nests,
             const std::function<bool(const GoldEdit&)>& isChosen) {
  std::set<Span> spans(gold.spans.begin(), gold.spans.end());
  std::vector<const GoldChange*> later;
  for (const GoldEdit& edit : log | std::views::reverse) {
    const auto buildsOnIt = [&](const GoldChange* other) { return other->touches(edit.change, nests); };
    if (!isChosen(edit) || std::ranges::any_of(later, buildsOnIt)) {
      later.push_back(&edit.change);
      continue;
    }
    for (const Span& span : edit.change.added.spansIn(gold.labels)) spans.erase(span);
    for (const Span& span : edit.change.removed.spansIn(gold.labels)) spans.insert(span);
  }
  gold = withUsedLabels({gold.labels, {spans.begin(), spans.end()}});
  return static_cast<int>(log.size() - later.size());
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

bool isNested(const Corpus& corpus) {
  return std::ranges::any_of(kSplitNames, [&](SplitName split) { return isNested(corpus.split(split).gold.spans); });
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
