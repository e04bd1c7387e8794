// CoNLL-U, the format of Universal Dependencies.

#include <algorithm>
#include <map>

#include "base/strings.h"
#include "corpus/io/entity_brackets.h"
#include "corpus/io/format.h"
#include "corpus/io/proposal/roles.h"
#include "corpus/io/tag_spelling.h"

namespace tagscope {
namespace {

constexpr int kConlluWidth = 10;
constexpr int kFormColumn = 2;
constexpr int kUposColumn = 4;
constexpr int kXposColumn = 5;
constexpr std::string_view kBrackets = "Entity=(";

std::vector<std::string_view> conlluFields(std::string_view line) {
  std::vector<std::string_view> fields = splitAt(trimBlanks(line), '\t');
  if (fields.size() == 1) splitAtBlanks(line, fields);  // An editor has turned the tabs into spaces.
  for (std::string_view& field : fields) field = trimBlanks(field);
  return fields;
}

/// Ranges such as 3-4 and empty nodes such as 8.1.
bool isNoToken(std::string_view id) {
  const std::size_t split = id.find_first_of("-.");
  return split != std::string_view::npos && parseNumber<int>(id.substr(0, split)) &&
         parseNumber<int>(id.substr(split + 1));
}

bool looksLikeConllu(const LineSample& sample, const ReadRequest& /*request*/) {
  Tally rows;
  for (auto line = sample.begin(); line != sample.end() && !rows.isHopeless(); ++line) {
    const std::vector<std::string_view> fields = conlluFields(*line);
    if (fields.empty() || fields[0].starts_with('#')) continue;
    rows.add(fields.size() == kConlluWidth && (parseNumber<int>(fields[0]) || isNoToken(fields[0])));
  }
  return rows.most();
}

/// The value of a feature, among those that MISC has between bars. The key ends in "=", or is empty for a bare value.
std::optional<std::string_view> featureIn(std::string_view misc, std::string_view key) {
  for (const std::string_view feature : splitAt(misc, '|')) {
    if (feature.substr(0, feature.find('=') + 1) == key && feature != "_") return feature.substr(key.size());
  }
  return std::nullopt;
}

std::vector<std::vector<std::string_view>> wordRowsIn(const LineSample& sample) {
  auto rows = mapped<std::vector<std::string_view>>(sample, conlluFields);
  std::erase_if(rows, [](const auto& fields) { return fields.size() != kConlluWidth || !parseNumber<int>(fields[0]); });
  return rows;
}

/// The key of the feature in MISC that holds span tags, or else that of brackets. A stray value of another, as in
/// MSeg=Australi-an, only looks like a tag.
std::optional<std::string> spanFeatureIn(const LineSample& sample) {
  std::map<std::string_view, Tally> tags;
  for (const std::vector<std::string_view>& fields : wordRowsIn(sample)) {
    for (const std::string_view feature : splitAt(fields.back(), '|')) {
      const std::string_view key = feature.substr(0, feature.find('=') + 1), value = feature.substr(key.size());
      if (value != "O" && value != "_") tags[key].add(isLabelledTag(value));
    }
  }
  std::erase_if(tags, [](const auto& entry) { return !entry.second.most(); });
  if (!tags.empty())
    return std::string(
        std::ranges::max_element(tags, {}, [](const auto& entry) { return entry.second.fitting; })->first);
  const auto hasBrackets = [](const std::string& line) {
    return line.starts_with("# global.Entity") || line.find(kBrackets) != std::string::npos;
  };
  return std::ranges::any_of(sample, hasBrackets) ? std::optional(std::string(kBrackets)) : std::nullopt;
}

/// UPOS, unless XPOS has twice as many tags that are of use.
int partOfSpeechColumn(const LineSample& sample, const Vocabulary& labels) {
  const auto rows = wordRowsIn(sample);
  const auto usableIn = [&](int column) {
    return std::ranges::count_if(rows, [&](const auto& fields) {
      return fields[column - 1] != "_" && (labels.size() == 0 || labels.contains(fields[column - 1]));
    });
  };
  return 2 * usableIn(kUposColumn) >= usableIn(kXposColumn) ? kUposColumn : kXposColumn;
}

void proposeConlluLayout(LineReader& reader, ReadRequest& request) {
  Layout& layout = request.layout;
  const Task task = request.options.task;
  if (std::max(columnOf(*layout.tags), columnOf(*layout.tokens)) > kConlluWidth)
    throw InputError({reader.name()}, "CoNLL-U has only 10 columns");
  atPlace({reader.name(), 1}, [&] { numberColumns(request, kConlluWidth); });
  if (layout.tokens->empty()) layout.tokens = columnName(kFormColumn);
  if (!request.wantsTags() || request.purpose == Purpose::GoldAndPredicted) return;
  if (task == Task::Cws) layout.tags.propose("");
  if (task == Task::Pos)
    layout.tags.proposeBy([&] { return columnName(partOfSpeechColumn(reader.sample(), request.labels)); });
  if (layout.feature.isOpen() && (layout.tags.isOpen() || columnOf(*layout.tags) == kConlluWidth)) {
    if (const std::optional<std::string> feature = spanFeatureIn(reader.sample())) layout.feature = *feature;
  }
  if (layout.tags.isOpen() && layout.feature.isOpen())
    throw InputError({reader.name()}, "CoNLL-U has no column of spans",
                     {{"use", "task", "pos or cws"}, {"name one with", "tag-column"}});
  layout.tags.propose(columnName(kConlluWidth));
}

/// Stanza tags a token such as "del", and not its words "de" and "el".
struct RangeTag {
  std::string tag;
  int first = 0;
  int last = 0;

  std::string ofWord(int index) const {
    if (index < first || index > last || !isLabelledTag(tag)) return "O";
    const Tag whole{tag[0]};
    const char opening = whole.opens() ? 'B' : 'I', ending = whole.mark == 'U' || whole.mark == 'L' ? 'L' : 'E';
    return (index == first ? opening : index == last && whole.closes() ? ending : 'I') + tag.substr(1);
  }
};

void addConlluWord(const LineReader& reader, std::string_view line, int tokenColumn, int tagColumn, RangeTag& range,
                   const std::optional<std::string>& spanKey, const ReadOptions& options, TaggedRows& rows) {
  std::vector<std::string_view> fields = conlluFields(line);
  if (fields.size() != kConlluWidth)
    reader.fail(
        fmt::format("found {} in {}, but CoNLL-U has 10", counted(std::ssize(fields), "column"), inQuotes(line)));
  const int index = rows.text.openTokenCount() + 1;
  if (const std::size_t dash = fields[0].find('-'); spanKey && dash != std::string_view::npos)
    range = {std::string(featureIn(fields.back(), *spanKey).value_or("")), index,
             parseNumber<int>(fields[0].substr(dash + 1)).value_or(0)};
  if (isNoToken(fields[0])) return;
  const std::string shared = range.ofWord(index);
  if (index >= range.last) range = {};
  if (parseNumber<int>(fields[0]) != index) {
    reader.fail(fmt::format("found the word index {}, but expected {}", inQuotes(fields[0]), index));
  }

  if (fields[tokenColumn - 1].empty()) reader.fail(fmt::format("column {} is empty", tokenColumn));
  if (spanKey) fields.back() = featureIn(fields.back(), *spanKey).value_or(shared);
  const auto tags = std::span(fields).subspan(std::max(tagColumn - 1, 0), tagColumn > 0 ? 1 : 0);
  if (!tags.empty() && (tags[0].empty() || tags[0] == "_")) {
    reader.fail(fmt::format("found no tag in column {}", tagColumn),
                {{"for UPOS use", "tag-column", "4"}, {"for XPOS", "tag-column", "5"}});
  }
  rows.add(reader, fields[tokenColumn - 1], tags, options);
  rows.addAttributes(reader, fields, options);
}

TaggedRows readConllu(LineReader& reader, const ReadRequest& request) {
  const Layout& layout = request.layout;
  const int tokenColumn = columnOf(*layout.tokens),
            tagColumn = request.annotations().empty() ? 0 : columnOf(*layout.tags);
  std::optional<std::string> spanKey;
  if (tagColumn == kConlluWidth && !layout.feature.isOpen()) spanKey = *layout.feature;
  std::optional<EntityBrackets> brackets;
  if (spanKey == kBrackets) {
    brackets.emplace();
    spanKey = "|";  // No feature has this key, so every tag is O.
  }
  const char* const known = tagColumn == kUposColumn ? " (UPOS)" : tagColumn == kXposColumn ? " (XPOS)" : "";
  TaggedRows rows;
  rows.description =
      tagColumn == 0 ? "CoNLL-U, word forms" : fmt::format("CoNLL-U, tags in column {}{}", tagColumn, known);
  if (brackets) rows.description = "CoNLL-U, mentions in Entity=";
  std::vector<std::string_view> words;
  RangeTag range;
  for (std::string_view line; reader.next(line);) {
    line = trimBlanks(line);
    if (line.empty()) {
      rows.text.endSentence();
    } else if (line[0] == '#') {
      splitAtBlanks(line, words);
      if (rows.takesDocumentMark(words)) continue;
      if (brackets && line.starts_with("# global.Entity")) {
        brackets->declare(line.substr(line.find('=') + 1));
      } else {
        rows.describeDocument(line);
      }
    } else {
      addConlluWord(reader, line, tokenColumn, tagColumn, range, spanKey, request.options, rows);
      if (brackets && rows.text.tokenCount() > 0)
        brackets->read(featureIn(conlluFields(line).back(), "Entity=").value_or(""), reader, rows);
    }
  }
  if (brackets) brackets->finish(reader);
  return rows;
}

}  // namespace

Format conlluFormat() {
  return {.name = "conllu",
          .recognises = looksLikeConllu,
          .propose = proposeConlluLayout,
          .read = readConllu,
          .hasColumns = true};
}

}  // namespace tagscope
