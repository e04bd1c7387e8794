// Finds out what a file's offsets count. Tools differ, and so do versions of one tool.

#include <algorithm>

#include "base/strings.h"
#include "corpus/io/annotated.h"
#include "corpus/io/answers/answer.h"
#include "corpus/io/layout/keys.h"
#include "corpus/tokenising.h"

namespace tagscope {
namespace {

/// Without what tools change in a quote: PubTator drops quotation marks, and Label Studio writes a line break as \n.
std::string comparable(std::string_view text) {
  std::string kept;
  for (std::size_t position = 0; position < text.size();) {
    const std::size_t begin = position;
    const int character = nextCodePoint(text, position);
    if (character == '\\' && text.substr(position).starts_with('n')) {
      ++position;
    } else if (!isBlank(character) && character != '"') {
      kept += text.substr(begin, position - begin);
    }
  }
  return composed(kept);
}

/// How badly a unit suits some documents. Less is better.
struct Misfit {
  int faults = 0;
  int oddEdges = 0;

  auto operator<=>(const Misfit&) const = default;
};

/// A document's marks, read in one unit.
class UnitReading {
 public:
  UnitReading(const AnnotatedDocument& document, OffsetUnit unit) : text_(document.about.text), map_(text_, unit) {}

  std::optional<Range> bytesOf(const Mark& mark) const {
    return mark.origin == Mark::Origin::File ? map_.bytesAt(mark.begin, mark.end) : mark.bytes();
  }

  const OffsetMap& map() const { return map_; }

  /// Calls `fault(mark, cause)` for each that is wrong.
  template <class Fault>
  void check(const std::vector<Mark>& marks, Fault fault) const {
    std::string found;
    for (const Mark& mark : marks) {
      const std::optional<Range> bytes = bytesOf(mark);
      if (bytes) (found += found.empty() ? "" : " ") += partOf(text_, *bytes);
      if (!bytes) {
        fault(mark, fmt::format("the offsets {} to {}{} are no part of the text {}, which has {}", mark.begin, mark.end,
                                mark.quote ? " of " + inQuotes(*mark.quote) : "", inQuotes(text_),
                                counted(map_.length(), "character")));
      } else if (mark.quote && mark.quoteBinds && mark.origin == Mark::Origin::File && *mark.quote != found &&
                 comparable(*mark.quote) != comparable(found)) {
        fault(mark, fmt::format("the offsets {} to {} give {}, but the file quotes {}", mark.begin, mark.end,
                                inQuotes(found), inQuotes(*mark.quote)));
      }
      if (!mark.goesOn) found.clear();
    }
  }

  int oddEdgesOf(const Mark& mark) const {
    const std::optional<Range> bytes = bytesOf(mark);
    if (!bytes || mark.origin == Mark::Origin::Nowhere) return 0;
    // Without aggregation, a pipeline gives a mark for each piece of a word.
    if (mark.quote && !mark.quoteBinds) return isSpeltAlike(*mark.quote, partOf(text_, *bytes)) ? 0 : 1;
    if (bytes->size() == 0) return 1;
    const Range trimmed = withoutBlankEnds(text_, *bytes);
    return (trimmed.begin != bytes->begin || isWithinWord(text_, bytes->begin) ? 1 : 0) +
           (trimmed.end != bytes->end || isWithinWord(text_, bytes->end) ? 1 : 0);
  }

 private:
  std::string_view text_;
  OffsetMap map_;
};

Misfit misfitOf(const std::vector<const AnnotatedDocument*>& documents, OffsetUnit unit) {
  Misfit misfit;
  for (const AnnotatedDocument* document : documents) {
    const UnitReading reading(*document, unit);
    for (const std::vector<Mark>* marks : {&document->mentions, &document->tokens, &document->sentences}) {
      reading.check(*marks, [&](const Mark&, const std::string&) { ++misfit.faults; });
      for (const Mark& mark : *marks) misfit.oddEdges += reading.oddEdgesOf(mark);
    }
  }
  return misfit;
}

OffsetUnit bestUnit(const std::vector<AnnotatedDocument>& all, OffsetUnit documented) {
  using enum OffsetUnit::Kind;
  // In plain ASCII all units agree.
  std::vector<const AnnotatedDocument*> telling;
  for (const AnnotatedDocument& document : all) {
    if (std::ranges::any_of(document.about.text, [](unsigned char c) { return c >= 0x80 || c == '\r'; }))
      telling.push_back(&document);
  }
  const auto any = [&](auto holds) {
    return std::ranges::any_of(telling, [&](const AnnotatedDocument* document) { return holds(document->about.text); });
  };
  const bool hasCrLf = any([](const std::string& text) { return text.find("\r\n") != std::string::npos; });
  const bool hasMark = any([](const std::string& text) { return text.starts_with("\uFEFF"); });
  OffsetUnit best = documented;
  Misfit least = misfitOf(telling, best);
  for (const auto& [joinsCrLf, skipsMark] : {std::pair(false, false), {true, false}, {false, true}, {true, true}}) {
    for (const OffsetUnit::Kind kind : {CodePoint, Utf16, Byte, Grapheme}) {
      const OffsetUnit unit{kind, joinsCrLf, skipsMark};
      if (least == Misfit() || unit == documented || (joinsCrLf && !hasCrLf) || (skipsMark && !hasMark)) continue;
      // With as many faults it would only make their message harder to follow.
      if (const Misfit misfit = misfitOf(telling, unit);
          misfit.faults < least.faults || (misfit.faults == 0 && misfit < least)) {
        best = unit;
        least = misfit;
      }
    }
  }
  return best;
}

/// Makes the mentions count as the tokens do, to after their end. Those that cannot are made to lie outside the text.
void countInCharacters(AnnotatedDocument& document, SpanUnit unit, bool refuses) {
  std::vector<Mark> words;
  if (unit.countsTokens && document.tokens.empty()) {
    for (const Range word : wordsBetweenBlanks(document.about.text))
      words.push_back({.begin = word.begin, .end = word.end, .origin = Mark::Origin::Bytes});
  }
  const std::vector<Mark>& tokens = words.empty() ? document.tokens : words;
  for (Mark& mark : document.mentions) {
    if (mark.origin != Mark::Origin::File) continue;
    const std::int64_t end = mark.end + (unit.includesEnd ? 1 : 0);
    if (!unit.countsTokens) {
      mark.end = end;
    } else if (mark.begin >= 0 && mark.begin < end && end <= std::ssize(tokens)) {
      mark.origin = tokens[mark.begin].origin;
      mark.begin = tokens[mark.begin].begin;
      mark.end = tokens[end - 1].end;
      mark.quoteBinds = false;
    } else if (refuses && !mark.isPredicted) {
      document.fail(mark,
                    fmt::format("the span {} to {} is no part of the {}", mark.begin, mark.end,
                                counted(std::ssize(tokens), "token")),
                    {{"if it counts something else, say what with", "span-unit"}});
    } else {
      mark.begin = -1;
    }
  }
}

/// How the mentions of some documents look in one unit.
struct SpanFit {
  SpanUnit unit;
  int wrong = 0;
  int confirmed = 0;   ///< By a quote.
  int punctuated = 0;  ///< Those that end in a comma, a full stop or the like.

  SpanFit(std::vector<AnnotatedDocument> documents, OffsetUnit documented, SpanUnit spans) : unit(spans) {
    for (AnnotatedDocument& document : documents) countInCharacters(document, unit, /*refuses=*/false);
    const OffsetUnit characters = bestUnit(documents, documented);
    for (const AnnotatedDocument& document : documents) {
      const UnitReading reading(document, characters);
      for (const Mark& mark : document.mentions) {
        const std::optional<Range> bytes = reading.bytesOf(mark);
        const std::string_view found = bytes ? partOf(document.about.text, *bytes) : "";
        const bool isQuoted = mark.quote && isSpeltAlike(*mark.quote, found);
        const bool isFragment = mark.goesOn || (&mark != document.mentions.data() && (&mark - 1)->goesOn);
        if (mark.origin == Mark::Origin::Nowhere || (isFragment && bytes)) continue;
        confirmed += isQuoted ? 1 : 0;
        wrong += !isQuoted && (found.empty() || mark.quote || reading.oddEdgesOf(mark) > 0) ? 1 : 0;
        punctuated += found.find_last_of(",.;:!?(") + 1 == found.size() ? 1 : 0;
      }
    }
  }
};

[[noreturn]] void refuseUnits(const AnnotatedDocument& document, const Layout& layout, SpanUnit one, SpanUnit other) {
  const auto reading = [](SpanUnit unit) {
    return Remedy{fmt::format("if they count {} and {} their end, use", unit.countsTokens ? "tokens" : "characters",
                              unit.includesEnd ? "include" : "stop before"),
                  "span-unit", unit.name()};
  };
  throw withRivalLayouts(
      InputError({document.place.file}, "its spans can be read in two ways", {reading(one), reading(other)}), layout,
      "span-unit", {{one.name()}, {other.name()}});
}

}  // namespace

bool isSpeltAlike(std::string_view quote, std::string_view found) {
  for (const std::string_view mark : {"##", "▁", "Ġ"}) quote.remove_prefix(quote.starts_with(mark) ? mark.size() : 0);
  return foldCase(comparable(quote)) == foldCase(comparable(found));
}

SpanUnit chooseSpanUnit(const std::vector<AnnotatedDocument>& documents, OffsetUnit documented, const Layout& layout) {
  const bool hasText = !layout.text->empty();
  constexpr int kSampleMentions = 5'000, kEnoughMentions = 20;
  std::vector<AnnotatedDocument> sample;
  int mentions = 0;
  for (const AnnotatedDocument& document : documents) {
    const auto own = static_cast<int>(std::ranges::count(document.mentions, Mark::Origin::File, &Mark::origin));
    if (own > 0) sample.push_back(document);
    mentions += own;
    if (mentions > kSampleMentions) break;
  }
  const SpanFit open(sample, documented, {});
  if (mentions == 0 || (hasText && open.wrong == 0)) return {};
  const SpanFit closed(sample, documented, {.includesEnd = true}), tokens(sample, documented, {.countsTokens = true}),
      closedTokens(sample, documented, {.countsTokens = true, .includesEnd = true});

  // Quotes that confirm no unit were placed by guessing. They will win over the offsets.
  const auto followsQuotes = [](const AnnotatedDocument& document) {
    return std::ranges::all_of(document.mentions, [](const Mark& mark) { return mark.isPredicted && mark.quote; });
  };
  if (hasText && std::ranges::all_of(sample, followsQuotes)) {
    const SpanFit& best = *std::ranges::max({&open, &closed, &tokens, &closedTokens}, {}, &SpanFit::confirmed);
    return 2 * best.confirmed > mentions ? best.unit : SpanUnit();
  }

  // Any numbers that are small enough fit the tokens, so a text's characters must fit badly first.
  const auto badness = [](const SpanFit& fit) { return std::pair(fit.wrong, fit.punctuated); };
  const SpanFit& best = badness(closedTokens) < badness(tokens) ? closedTokens : tokens;
  const int ofCharacters = std::min(open.wrong, closed.wrong);
  if (hasText ? best.wrong == 0 && 2 * ofCharacters >= mentions : best.wrong <= ofCharacters) {
    const bool isClear = !hasText || !sample[0].tokens.empty() || best.confirmed > 0;
    // Among so many, some would be of one token, and so be empty if their end were included and not taken to be.
    if (isClear && (badness(tokens) != badness(closedTokens) || mentions >= kEnoughMentions || best.wrong > 0))
      return best.unit;
    if (isClear) refuseUnits(sample[0], layout, tokens.unit, closedTokens.unit);
    if (mentions > 2) refuseUnits(sample[0], layout, open.unit, best.unit);
  }
  if (4 * closed.wrong >= open.wrong || (mentions <= 2 && closed.confirmed == 0)) return {};
  if (10 * open.wrong < mentions) refuseUnits(sample[0], layout, open.unit, closed.unit);
  return closed.unit;
}

OffsetUnit resolveOffsets(std::vector<AnnotatedDocument>& documents, OffsetUnit documented, ReadRequest& request,
                          TaggedRows& rows) {
  Layout& layout = request.layout;
  // Drops the documents that the user wants left out if they are flawed.
  const auto forEachDocument = [&](const std::function<void(AnnotatedDocument&)>& work) {
    std::vector<AnnotatedDocument> sound;
    for (AnnotatedDocument& document : documents) {
      if (rows.unlessFlawed(request.options, [&] { work(document); })) sound.push_back(std::move(document));
    }
    documents = std::move(sound);
  };
  forEachDocument([&](AnnotatedDocument& document) {
    for (Mark& mark : document.mentions) mark.isPredicted |= request.purpose == Purpose::Predicted;
    countInCharacters(document, *layout.spanUnit, /*refuses=*/true);
  });
  layout.offsetUnit.proposeBy([&] { return bestUnit(documents, documented); });
  const OffsetUnit unit = *layout.offsetUnit;
  forEachDocument([&](AnnotatedDocument& document) {
    const UnitReading reading(document, unit);
    Flaws flaws;
    followQuotes(document.mentions, document.about.text, reading.map(), flaws);
    rows.count(document.place, flaws);
    for (std::vector<Mark>* marks : {&document.mentions, &document.tokens, &document.sentences}) {
      reading.check(*marks, [&](const Mark& mark, const std::string& cause) { document.fail(mark, cause); });
      for (Mark& mark : *marks) {
        const Range bytes = reading.bytesOf(mark).value();
        mark.begin = bytes.begin;
        mark.end = bytes.end;
      }
    }
  });
  return unit;
}

}  // namespace tagscope
