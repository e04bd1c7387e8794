#include "corpus/io/answers/textless_records.h"

#include <algorithm>
#include <span>

#include "base/literal.h"
#include "base/strings.h"
#include "corpus/io/records/span_shapes.h"
#include "corpus/io/tag_spelling.h"
#include "corpus/quotes.h"

namespace tagscope {
namespace {

constexpr const char* kAddedText = "text";

std::string idOf(const JsonValue& record) {
  const FieldNames keys = keysInOrder(record);
  const NameTiers names{kDocumentNames[0], "id", "document doc file filename textid noteid pmid uid name"};
  return std::string(trimBlanks(scalarText(memberOf(record, firstNamed(keys, names)))));
}

bool isTagOrNumber(const std::string& item) { return parseTag(item) || parseNumber<double>(item); }

/// A record that is itself one mention, as a row of a table is.
std::optional<Mark> ownMention(const JsonValue& record) {
  if (std::ranges::any_of(record, &JsonValue::is_structured)) return std::nullopt;
  const FoundSpans found = SpanFinder().spansIn(JsonValue::array({record}), {});
  if (!found.hasOwnLabels || found.marks.size() != 1 || found.marks[0].label.empty()) return std::nullopt;
  // Rows of tokens have tags for labels.
  const bool isToken = found.marks[0].end == FoundSpans::kNoOffset &&
                       !bestNamed(keysInOrder(record), {kTokenNames[0], kTokenNames[1]}).empty();
  return isToken || isTagOrNumber(found.marks[0].label) ? std::nullopt : std::optional(found.marks[0]);
}

/// Whether a field has the corpus's text, or a tag for each token.
bool bringsOwnText(const JsonValue& record, const std::string& corpusLetters, const std::optional<Mark>& mention) {
  constexpr std::size_t kShortestText = 30;
  return std::ranges::any_of(record.items(), [&](const auto& member) {
    const JsonValue value = parseLiteral(scalarText(member.value())).value_or(member.value());
    const std::vector<std::string> items = itemsOf(value);
    if (isAmong(member.key(), kTextNames) || isAmong(member.key(), kTokenNames)) {
      const int length = OffsetMap(scalarText(value)).length();
      const bool isQuote = mention && (mention->end == FoundSpans::kNoOffset || mention->begin == 0 ||
                                       length < mention->end || length == mention->end - mention->begin);
      return !isQuote || (mention->begin == 0 && length > mention->end + 2);
    }
    const bool isAnswer = isAmong(member.key(), kPredictedNames) || isAmong(member.key(), kSpanNames);
    const bool isFlat = value.is_string() || std::ranges::none_of(value, &JsonValue::is_structured);
    if (!items.empty() &&
        std::ranges::all_of(items, [](const std::string& item) { return parseTag(item).has_value(); }))
      return true;
    if (value.is_array() && isFlat) return !items.empty() && std::ranges::all_of(items, isTagOrNumber);
    const std::string letters = LooseText(scalarText(value)).letters();
    return !isAnswer && !mention && letters.size() >= kShortestText && corpusLetters.find(letters) != std::string::npos;
  });
}

bool mayBeAnswer(const JsonValue& value) {
  const std::string said = scalarText(value);
  return value.is_structured() || said.find("</") != std::string::npos || said.find_first_of("[{") != std::string::npos;
}

/// A row may have its whole document under "text", beside the mention.
JsonValue withoutDocument(const JsonValue& row, const std::string& document) {
  JsonValue rest = row;
  for (const std::string& key : bestNamed(keysInOrder(row), kTextNames)) {
    const std::string text = scalarText(row[key]);
    if (2 * text.size() > document.size() && LooseText(text).letters() == LooseText(document).letters())
      rest.erase(key);
  }
  return ownMention(rest) ? rest : row;
}

/// One record for each id, with the rows that have it as its mentions.
std::vector<HeldRecord> gatheredById(const std::vector<HeldRecord>& rows, const KnownDocuments& corpus) {
  std::vector<HeldRecord> records;
  std::map<std::string, std::size_t> places;
  std::string id, document;
  for (const HeldRecord& row : rows) {
    if (!idOf(row.record).empty()) id = idOf(row.record);  // A table may give it in the first of its rows only.
    const auto [place, isNew] = places.try_emplace(id, records.size());
    if (const std::optional<int> known = corpus.find(id); known && (isNew || place->second + 1 != records.size()))
      document = corpus.written(*known);
    if (isNew) records.push_back({{{"id", id}, {"predicted", JsonValue::array()}}, row.line, row.number});
    const auto isFilled = [](const JsonValue& cell) { return !trimBlanks(scalarText(cell)).empty(); };
    if (std::ranges::count_if(row.record, isFilled) > 1)
      records[place->second].record["predicted"].push_back(withoutDocument(row.record, document));
  }
  return records;
}

void pairInOrder(std::vector<HeldRecord>& records, const KnownDocuments& corpus, const std::string& file) {
  const Text& text = corpus.text();
  const bool areDocuments = std::ssize(records) == text.documentCount();
  if (!areDocuments && std::ssize(records) != text.sentenceCount()) {
    const std::string id = idOf(records.front().record);
    throw InputError(
        {file},
        fmt::format("has {} with no text and {}, but the corpus has {} and {}", counted(std::ssize(records), "answer"),
                    id.empty() ? "no ids" : "ids that the corpus lacks, such as " + inQuotes(id),
                    counted(text.documentCount(), "document"), counted(text.sentenceCount(), "sentence")));
  }
  for (int i = 0; i < std::ssize(records); ++i)
    records[i].record[kAddedText] = corpus.written(areDocuments ? text.sentencesOf(i) : Range{i, i + 1});
}

}  // namespace

bool areTextless(const std::vector<HeldRecord>& sample, const KnownDocuments& corpus) {
  constexpr std::size_t kTelling = 50;
  std::string letters;
  bool hasAnswers = false;
  for (const HeldRecord& held : std::span(sample).first(std::min(kTelling, sample.size()))) {
    if (held.record.empty()) continue;
    const std::optional<Mark> mention = ownMention(held.record);
    if (bringsOwnText(held.record, {}, mention)) return false;
    if (letters.empty()) letters = LooseText(corpus.text().joined({0, corpus.text().tokenCount()})).letters();
    if (bringsOwnText(held.record, letters, mention)) return false;
    hasAnswers = hasAnswers || mention || std::ranges::any_of(held.record, mayBeAnswer);
  }
  return hasAnswers;
}

std::vector<HeldRecord> withTexts(std::vector<HeldRecord> records, const KnownDocuments& corpus,
                                  const std::string& file, TaggedRows& rows) {
  std::erase_if(records, [](const HeldRecord& held) { return held.record.empty(); });
  const auto holds = [&](auto what) { return std::ranges::count_if(records, what, &HeldRecord::record); };
  const bool areMentions = holds([](const JsonValue& record) { return ownMention(record).has_value(); }) > 0;
  if (areMentions) records = gatheredById(records, corpus);
  rows.lacksText = true;
  const auto known = holds([&](const JsonValue& record) { return corpus.find(idOf(record)).has_value(); });
  const bool corpusHasIds = !corpus.text().document(0).id.empty() && corpus.text().documentCount() > 1;
  const auto named = holds([](const JsonValue& record) { return !idOf(record).empty(); });
  if (known == 0 && (named == 0 || !corpusHasIds) && (!areMentions || corpus.text().documentCount() == 1)) {
    pairInOrder(records, corpus, file);
    return records;
  }
  std::vector<HeldRecord> paired;
  std::vector<bool> isAnswered(corpus.text().documentCount());
  for (HeldRecord& held : records) {
    const std::string id = idOf(held.record);
    if (const std::optional<int> document = corpus.find(id)) {
      if (isAnswered[*document])
        throw InputError(
            {file, held.line},
            fmt::format(
                "found a second answer for the document {}; keep one, or give each answer its own part of the text",
                inQuotes(id)));
      isAnswered[*document] = true;
      held.record[kAddedText] = corpus.written(*document);
      held.record["id"] = corpus.text().document(*document).id;
      paired.push_back(std::move(held));
    } else if (2 * known > std::ssize(records)) {
      rows.count({file, held.line}, Flaw::Foreign);
    } else {
      throw InputError({file, held.line},
                       fmt::format("has no text, and the corpus has no document {}; is it for another corpus or split?",
                                   inQuotes(id)));
    }
  }
  return paired;
}

}  // namespace tagscope
