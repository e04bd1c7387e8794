// CoNLL-U, the format of Universal Dependencies.

#include <algorithm>
#include <map>

#include "base/strings.h"
#include "corpus/io/entity_brackets.h"
#include "corpus/io/format.h"
#include "corpus/io/tag_spelling.h"

namespace tagscope {
namespace {

constexpr int kConlluWidth = 10;
constexpr int kFormColumn = 2;
constexpr int kUposColumn = 4;
constexpr int kXposColumn = 5;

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
  int balance = 0;
  for (const std::string& line : sample) {
    const std::vector<std::string_view> fields = conlluFields(line);
    if (fields.empty() || fields[0].starts_with('#')) continue;
    balance += fields.size() == kConlluWidth && (parseNumber<int>(fields[0]) || isNoToken(fields[0])) ? 1 : -1;
    if (balance < -10) break;
  }
  return balance > 0;
}

/// The value of a feature, among those that MISC has between bars. The key ends in "=", or is empty for a bare value.
std::optional<std::string_view> featureIn(std::string_view misc, std::string_view key) {
  for (const std::string_view feature : splitAt(misc, '|')) {
    if (feature.substr(0, feature.find('=') + 1) == key && feature != "_") return feature.substr(key.size());
  }
  return std::nullopt;
}

/// The key of the feature in MISC that holds span tags. A stray value of another, as in MSeg=Australi-an, only looks
/// so.
std::optional<std::string> spanKeyIn(const LineSample& sample) {
  std::map<std::string_view, int> balances;
  for (const std::string& line : sample) {
    const std::vector<std::string_view> fields = conlluFields(line);
    if (fields.size() != kConlluWidth || !parseNumber<int>(fields[0])) continue;
    for (const std::string_view feature : splitAt(fields.back(), '|')) {
      const std::string_view key = feature.substr(0, feature.find('=') + 1), value = feature.substr(key.size());
      if (value != "O" && value != "_") balances[key] += isLabelledTag(value) ? 1 : -1;
    }
  }
  const auto best = std::ranges::max_element(balances, {}, [](const auto& entry) { return entry.second; });
  return best != balances.end() && best->second > 0 ? std::optional(std::string(best->first)) : std::nullopt;
}

bool hasBrackets(const LineSample& sample) {
  return std::ranges::any_of(sample, [](const std::string& line) {
    return line.starts_with("# global.Entity") || line.find("Entity=(") != std::string::npos;
  });
}

/// Zero if no tags are needed.
int conlluTagColumn(LineReader& reader, const ReadRequest& request) {
  const ReadOptions& options = request.options;
  if (std::max(options.tagColumn, options.tokenColumn) > kConlluWidth)
    throw InputError({reader.name()}, "CoNLL-U has only 10 columns");
  if (request.columns == ReadRequest::Columns::TokensOnly || request.columns == ReadRequest::Columns::GoldAndPredicted)
    return 0;
  if (options.tagColumn > 0 || options.task == Task::Cws) return options.tagColumn;
  if (options.task != Task::Pos) {
    if (spanKeyIn(reader.sample()) || hasBrackets(reader.sample())) return kConlluWidth;
    throw InputError({reader.name()}, "CoNLL-U has no column of spans",
                     {{"use", "task", "pos or cws"}, {"name one with", "tag-column"}});
  }
  int balance = 0;
  for (const std::string& line : reader.sample()) {
    const std::vector<std::string_view> fields = conlluFields(line);
    if (fields.size() != kConlluWidth || !parseNumber<int>(fields[0])) continue;
    const auto usable = [&](int column) {
      return fields[column - 1] != "_" && (request.labels.size() == 0 || request.labels.contains(fields[column - 1]))
                 ? 1
                 : 0;
    };
    balance += 2 * usable(kUposColumn) - usable(kXposColumn);
  }
  return balance >= 0 ? kUposColumn : kXposColumn;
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

void addConlluWord(const LineReader& reader, std::string_view line, int tagColumn, RangeTag& range,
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
  const int tokenColumn = options.tokenColumn > 0 ? options.tokenColumn : kFormColumn;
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
  const int tagColumn = conlluTagColumn(reader, request);
  std::optional<std::string> spanKey = tagColumn == kConlluWidth ? spanKeyIn(reader.sample()) : std::nullopt;
  std::optional<EntityBrackets> brackets;
  if (tagColumn == kConlluWidth && !spanKey && hasBrackets(reader.sample())) {
    brackets.emplace();
    spanKey = "|";  // No feature has this key, so every tag is O.
  }
  const char* const known = tagColumn == kUposColumn ? " (UPOS)" : tagColumn == kXposColumn ? " (XPOS)" : "";
  TaggedRows rows;
  rows.layout = tagColumn == 0 ? "CoNLL-U, word forms" : fmt::format("CoNLL-U, tags in column {}{}", tagColumn, known);
  if (brackets) rows.layout = "CoNLL-U, mentions in Entity=";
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
      addConlluWord(reader, line, tagColumn, range, spanKey, request.options, rows);
      if (brackets && rows.text.tokenCount() > 0)
        brackets->read(featureIn(conlluFields(line).back(), "Entity=").value_or(""), reader, rows);
    }
  }
  if (brackets) brackets->finish(reader);
  return rows;
}

}  // namespace

Format conlluFormat() { return {"conllu", looksLikeConllu, readConllu}; }

}  // namespace tagscope
