#include "corpus/io/answers/answer.h"

#include <algorithm>

#include "base/literal.h"
#include "base/strings.h"
#include "corpus/io/inline_tags.h"
#include "corpus/io/tag_spelling.h"
#include "corpus/rewording.h"

namespace tagscope {
namespace {

using QuotePlace = QuoteFinder::Place;

bool lacksOffsets(const Mark& mark) { return mark.end == FoundSpans::kNoOffset && mark.quote; }

/// A list or an object, with whatever a language model says around it.
std::optional<JsonValue> literalWithin(std::string_view said) {
  constexpr int kMostTries = 4;
  const std::size_t end = said.find_last_of("]}");
  std::size_t begin = said.find_first_of("[{");
  // A later bracket within a list that was cut off would pass a part of it for the whole.
  for (int tries = 0; begin < end && end != std::string_view::npos && tries < kMostTries; ++tries) {
    if (std::optional<JsonValue> value = parseLiteral(said.substr(begin, end + 1 - begin))) return value;
    const std::size_t closer = said.find_first_of("]}", begin), next = said.find_first_of("[{", begin + 1);
    if (next < closer) break;
    begin = next;
  }
  return std::nullopt;
}

/// The list within {"reasoning": "…", "entities": […]}.
const JsonValue* unwrapped(const JsonValue& answer) {
  if (!answer.is_object()) return &answer;
  const JsonValue& inner = memberOf(answer, firstNamed(keysInOrder(answer), {kSpanNames[0], kPredictedNames[0]}));
  return inner.is_structured() ? &inner : &answer;
}

std::vector<Mark> mentionsInList(const JsonValue& answer, std::string_view text, SpanFinder& finder, bool needsLabels,
                                 Flaws& flaws) {
  const JsonValue& list = *unwrapped(answer);
  FoundSpans found = finder.spansIn(list, text, /*quotesSuffice=*/true);
  if (list.is_object() && !found.hasOwnLabels && std::ranges::none_of(list, &JsonValue::is_structured)) {
    // One mention without a list around it, or else something like {"error": "timeout"}.
    FoundSpans alone = finder.spansIn(JsonValue::array({list}), text);
    const auto occurs = [&](const Mark& mark) { return !QuoteFinder(text).places(mark.quote.value_or("")).empty(); };
    if (alone.hasOwnLabels && !alone.marks.empty()) {
      found = std::move(alone);
    } else if (!found.marks.empty() && std::ranges::none_of(found.marks, occurs)) {
      found = {.misfits = {list.dump()}};
    }
  }
  const auto incomplete = found.misfits.size() + std::erase_if(found.marks, [&](const Mark& mark) {
                            return needsLabels && !isValidLabel(mark.label);
                          });
  if (incomplete > 0 && found.marks.empty()) ++flaws[Flaw::NoList];
  if (!found.marks.empty()) flaws[Flaw::Incomplete] += static_cast<int>(incomplete);
  placeStrings(found.marks, text, &flaws);
  return std::move(found.marks);
}

std::vector<Mark> mentionsInString(std::string_view said, std::string_view text, SpanFinder& finder, bool needsLabels,
                                   Flaws& flaws) {
  constexpr std::string_view kEndOfThoughts = "</think>";
  if (const std::size_t end = said.rfind(kEndOfThoughts); end != std::string_view::npos)
    said.remove_prefix(end + kEndOfThoughts.size());
  const std::optional<JsonValue> list = literalWithin(said);
  if (list && !finder.spansIn(*unwrapped(*list), text).marks.empty())
    return mentionsInList(*list, text, finder, needsLabels, flaws);

  AnnotatedDocument copy = parseInlineTags(said, flaws);
  Rewording rewording(copy.about.text, text);
  const bool isBrokenList = std::ranges::count(said, '{') > std::ranges::count(text, '{');
  if (copy.mentions.empty() && (isBrokenList || rewording.shareOfOriginal() < 0.5)) {
    if (list) return mentionsInList(*list, text, finder, needsLabels, flaws);
    ++flaws[Flaw::NoList];
    return {};
  }
  flaws[Flaw::Reworded] += rewording.changes();
  for (Mark& mark : copy.mentions) mark.moveTo(rewording.place(mark.bytes()));
  return std::move(copy.mentions);
}

bool isSpeltLike(std::string_view quote, std::string_view found) {
  return quote == found || isSpeltAlike(quote, found) || LooseText(quote).letters() == LooseText(found).letters();
}

/// A quote that is only a hint may be a tokenizer's spelling, or a name from a knowledge base. It shows the offsets to
/// be wrong only if they cut a word, or if they are as far apart as it is long.
bool contradicts(const Mark& mark, std::string_view text, Range bytes) {
  if (!mark.quote || isSpeltLike(*mark.quote, partOf(text, bytes))) return false;
  return mark.quoteBinds || isWithinWord(text, bytes.begin) || isWithinWord(text, bytes.end) ||
         withoutBlankEnds(text, bytes) != bytes || mark.end - mark.begin == OffsetMap(*mark.quote).length();
}

}  // namespace

std::vector<Mark> mentionsInAnswer(const JsonValue& answer, std::string_view text, SpanFinder& finder, bool needsLabels,
                                   Flaws& flaws) {
  std::vector<Mark> marks =
      answer.is_string() ? mentionsInString(answer.get_ref<const std::string&>(), text, finder, needsLabels, flaws)
                         : mentionsInList(answer, text, finder, needsLabels, flaws);
  for (Mark& mark : marks) mark.isPredicted = true;
  return marks;
}

void placeStrings(std::vector<Mark>& marks, std::string_view text, Flaws* flaws) {
  std::map<std::string, std::vector<Mark>> byString;
  for (const Mark& mark : marks) {
    if (lacksOffsets(mark)) byString[std::string(trimBlanks(mark.quote.value_or("")))].push_back(mark);
  }
  std::erase_if(marks, lacksOffsets);
  FieldNames longestFirst;
  for (const auto& [string, given] : byString) longestFirst.push_back(string);
  std::ranges::stable_sort(longestFirst, std::greater(), &std::string::size);
  std::vector<bool> isTaken(byString.empty() ? 0 : text.size());
  const auto isNested = [&](const QuotePlace& place) {
    return isTaken[place.bytes.begin] || isTaken[place.bytes.end - 1];
  };
  QuoteFinder finder(text);
  for (const std::string& string : longestFirst) {
    const std::vector<Mark>& given = byString[string];
    std::vector<QuotePlace> places = flaws ? finder.places(string, given.size()) : finder.exactPlaces(string);
    if (!std::ranges::all_of(places, isNested)) std::erase_if(places, isNested);
    if (places.empty()) marks.emplace_back(given[0]).moveTo(std::nullopt);
    for (std::size_t i = 0; i < places.size(); ++i) {
      marks.emplace_back(given[std::min(i, given.size() - 1)]).moveTo(places[i].bytes);
      std::fill(isTaken.begin() + places[i].bytes.begin, isTaken.begin() + places[i].bytes.end, true);
      if (flaws && places[i].isRespelt) ++(*flaws)[Flaw::Respelt];
    }
  }
}

void followQuotes(std::vector<Mark>& marks, std::string_view text, const OffsetMap& map, Flaws& flaws) {
  std::vector<std::pair<Mark*, std::optional<Range>>> misplaced;
  std::set<std::pair<std::int64_t, std::int64_t>> taken;
  bool goesOn = false;
  for (Mark& mark : marks) {
    const bool isFragment = std::exchange(goesOn, mark.goesOn) || mark.goesOn;
    if (!mark.isPredicted || mark.origin != Mark::Origin::File) continue;
    const std::optional<Range> bytes = map.bytesAt(mark.begin, mark.end);
    if (!isFragment && mark.quote && (!bytes || contradicts(mark, text, *bytes))) {
      misplaced.emplace_back(&mark, bytes);
    } else {
      mark.moveTo(bytes);
      taken.emplace(mark.begin, mark.end);
    }
  }
  QuoteFinder finder(text);
  for (const auto& [mark, bytes] : misplaced) {
    const std::vector<QuotePlace> places = finder.places(mark->quote.value_or(""));
    if (places.empty()) {
      mark->moveTo(mark->quoteBinds ? std::nullopt : bytes);
      continue;
    }
    // A name that is quoted twice means two of its places.
    mark->moveTo(std::ranges::min(places, {}, [&, guess = mark->begin](const QuotePlace& place) {
                   return std::pair(taken.contains({place.bytes.begin, place.bytes.end}),
                                    std::abs(map.offsetAt(place.bytes.begin) - guess));
                 }).bytes);
    taken.emplace(mark->begin, mark->end);
    ++flaws[Flaw::Miscounted];
  }
}

void joinTaggedMarks(std::vector<Mark>& marks, std::string_view text) {
  std::vector<Mark> pieces = std::exchange(marks, {});
  std::ranges::stable_sort(pieces, {}, [](const Mark& mark) { return std::pair(mark.column, mark.begin); });
  bool isOpen = false;
  for (Mark& mark : pieces) {
    const Tag tag = parseTag(mark.label).value_or(Tag());
    Mark* last = marks.empty() ? nullptr : &marks.back();
    const bool touches = last && last->column == mark.column && last->label == tag.label && last->end <= mark.begin &&
                         last->origin != Mark::Origin::Nowhere &&
                         withoutBlankEnds(text, {last->bytes().end, mark.bytes().begin}).size() == 0;
    if (touches && ((isOpen && !tag.opens()) || isWithinWord(text, mark.bytes().begin))) {
      last->end = mark.end;
      if (parseNumber<float>(mark.confidence) < parseNumber<float>(last->confidence))
        last->confidence = mark.confidence;
    } else if (tag.mark != 'O') {
      marks.push_back(mark);
      marks.back().label = tag.label;
    }
    isOpen = tag.mark != 'O' && !tag.closes();
  }
}

}  // namespace tagscope
