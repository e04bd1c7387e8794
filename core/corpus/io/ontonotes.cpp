// The CoNLL-2012 files of OntoNotes, whose entities are in brackets: "(PERSON*", "*", "*)" and "(GPE)".

#include <algorithm>

#include "base/strings.h"
#include "corpus/io/format.h"
#include "corpus/io/proposal/roles.h"

namespace tagscope {
namespace {

constexpr int kOntoWordColumn = 4, kOntoPosColumn = 5, kOntoEntityColumn = 11;

bool isBracketField(std::string_view field) {
  return field == "*" || field == "*)" || (field.size() > 2 && field[0] == '(');
}

bool looksLikeOntoNotes(const LineSample& sample, const ReadRequest& /*request*/) {
  Tally rows;
  std::vector<std::string_view> fields;
  for (auto line = sample.begin(); line != sample.end() && !rows.isHopeless(); ++line) {
    splitAtBlanks(*line, fields);
    if (fields.empty() || fields[0][0] == '#') continue;
    rows.add(fields.size() >= kOntoEntityColumn && parseNumber<int>(fields[2]) &&
             isBracketField(fields[kOntoEntityColumn - 1]));
  }
  return rows.most();
}

/// Turns brackets into BIO.
class Brackets {
 public:
  explicit Brackets(const LineReader& reader) : reader_(reader) {}

  std::string tagFor(std::string_view field) {
    const bool opens = field.starts_with('('), closes = field.ends_with(')');
    const std::string_view label = opens ? field.substr(1, field.find_last_not_of("*)")) : "";
    if (!isBracketField(field) || (opens && (label.empty() || label.find_first_of("()") != std::string_view::npos)))
      reader_.fail(fmt::format("found {}, but expected an entity such as (PERSON*, *, *) or (GPE)", inQuotes(field)));
    if (opens) {
      checkClosed();
      label_ = label;
      line_ = reader_.lineNumber();
    }
    if (closes && label_.empty()) reader_.fail("found \"*)\", but no entity is open");
    std::string tag = label_.empty() ? "O" : (opens ? "B-" : "I-") + label_;
    if (closes) label_.clear();
    return tag;
  }

  void checkClosed() const {
    if (!label_.empty())
      throw InputError({reader_.name(), line_},
                       fmt::format("the entity {} opens here, and is never closed", inQuotes(label_)));
  }

 private:
  const LineReader& reader_;
  std::string label_;
  int line_ = 0;
};

void proposeOntoNotesLayout(LineReader& reader, ReadRequest& request) {
  Layout& layout = request.layout;
  const Task task = request.options.task;
  // A row has a further column for each verb of its sentence.
  const int columns = std::max({kOntoEntityColumn, columnOf(*layout.tokens), columnOf(*layout.tags)});
  atPlace({reader.name(), 1}, [&] { numberColumns(request, columns); });
  if (layout.tokens->empty()) layout.tokens = columnName(kOntoWordColumn);
  if (task == Task::Cws) layout.tags = "";
  if (task == Task::Chunk && request.wantsTags() && layout.tags.isOpen())
    throw InputError({reader.name()}, "OntoNotes has no chunks", {{"use", "task", "ner, pos or cws"}});
  layout.tags.propose(columnName(task == Task::Pos ? kOntoPosColumn : kOntoEntityColumn));
}

TaggedRows readOntoNotes(LineReader& reader, const ReadRequest& request) {
  const Task task = request.options.task;
  const int wordColumn = columnOf(*request.layout.tokens),
            tagColumn = request.wantsTags() ? columnOf(*request.layout.tags) : 0;

  TaggedRows rows;
  rows.description = fmt::format("OntoNotes, words in column {}", wordColumn);
  if (tagColumn > 0) rows.description += fmt::format(", tags in column {}", tagColumn);
  Brackets brackets(reader);
  std::vector<std::string_view> fields;
  for (std::string_view line; reader.next(line);) {
    splitAtBlanks(line, fields);
    if (fields.empty() || fields[0][0] == '#') {
      brackets.checkClosed();
      rows.text.endSentence();
      if (const auto id = documentMarkIn(fields)) rows.startDocument(*id);
      continue;
    }
    if (const int needed = std::max({kOntoEntityColumn, wordColumn, tagColumn}); std::ssize(fields) < needed)
      reader.fail(fmt::format("found {} in {}, but expected at least {}", counted(std::ssize(fields), "column"),
                              inQuotes(line), needed));
    if (fields[wordColumn - 1] == "[WORD]")
      reader.fail(
          "found \"[WORD]\", so this is a skeleton without its text; use the .gold_conll files that skeleton2conll "
          "makes");
    rows.enterDocument(fields[0]);
    const std::string tag = tagColumn == 0      ? ""
                            : task == Task::Pos ? std::string(fields[tagColumn - 1])
                                                : brackets.tagFor(fields[tagColumn - 1]);
    const std::string_view view = tag;
    rows.add(reader, fields[wordColumn - 1], {&view, tagColumn > 0 ? 1UL : 0UL}, request.options);
    rows.addAttributes(reader, fields, request.options);
  }
  brackets.checkClosed();
  return rows;
}

}  // namespace

Format ontoNotesFormat() {
  return {.name = "ontonotes",
          .recognises = looksLikeOntoNotes,
          .propose = proposeOntoNotesLayout,
          .read = readOntoNotes,
          .hasColumns = true};
}

}  // namespace tagscope
