#include "corpus/formats/format.h"

#include <algorithm>
#include <utility>

#include "corpus/strings.h"

namespace tagscope {
namespace {

/// In the order in which they are tried.
const std::vector<Format>& formats() {
  static const std::vector<Format> all{conlluFormat(), conllFormat()};
  return all;
}

const Format& formatOf(LineReader& reader, const std::string& chosen) {
  for (const Format& format : formats()) {
    if (chosen.empty() ? format.recognises(reader.sample()) : format.name == chosen) return format;
  }
  throw InputError(unknownName("format", chosen, formatNames()));
}

TaggedRows splitIntoCharacters(TaggedRows words) {
  const Text text = std::exchange(words.text, {});
  const std::vector<int> lines = std::exchange(words.lines, {});
  TagColumn& tags = words.columns.emplace_back();
  for (int sentence = 0; sentence < text.sentenceCount(); ++sentence) {
    if (text.sentencesOf(text.documentOf(sentence)).begin == sentence) words.text.endDocument();
    const Range tokens = text.tokensOf(sentence);
    for (int word = tokens.begin; word < tokens.end; ++word) {
      std::vector<std::string_view> parts = characters(text.token(word));
      std::erase(parts, " ");
      for (std::size_t i = 0; i < parts.size(); ++i) {
        words.text.addToken(parts[i]);
        words.lines.push_back(lines[word]);
        tags.add(parts.size() == 1 ? "S" : i == 0 ? "B" : i + 1 == parts.size() ? "E" : "M");
      }
    }
    words.text.endSentence();
  }
  words.text.endDocument();
  return words;
}

}  // namespace

void TaggedRows::add(const LineReader& reader, std::string_view token, std::span<const std::string_view> tags,
                     Task task) {
  if (text.openTokenCount() == kLongestSentence) {
    reader.fail("this sentence has more than 10,000 tokens; are the empty lines between sentences missing?");
  }
  if (text.tokenCount() == kMostTokens) reader.fail("a split can have at most 100 million tokens");
  columns.resize(tags.size());
  for (std::size_t i = 0; i < tags.size(); ++i) {
    const int known = columns[i].tags.size();
    columns[i].add(tags[i]);
    if (columns[i].tags.size() == known) continue;
    const std::optional<Tag> tag = task == Task::Pos ? std::nullopt : parseTag(tags[i]);
    if (!tag || tag->mark != 'O') labels_.add(tag ? tag->label : tags[i]);
    if (labels_.size() > kMostLabels) {
      reader.fail(
          formatted("{} makes more than 2,000 labels; if this is the wrong column, choose one with --tag-column",
                    inQuotes(tags[i])));
    }
  }
  text.addToken(token);
  lines.push_back(reader.lineNumber());
}

void TaggedRows::startDocument() {
  hasDocumentMarks = true;
  text.endDocument();
}

std::string TaggedRows::placeOf(int token) const { return formatted("{}:{}", file, lines[token]); }

std::vector<std::string> formatNames() {
  std::vector<std::string> names;
  for (const Format& format : formats()) names.push_back(format.name);
  return names;
}

TaggedRows readRows(const std::filesystem::path& path, const ReadRequest& request, const Progress& progress) {
  LineReader reader(path, request.options.encoding, progress);
  return readRows(reader, request);
}

TaggedRows readRows(LineReader& reader, const ReadRequest& request) {
  TaggedRows rows = formatOf(reader, request.options.format).read(reader, request);
  rows.text.endDocument();
  if (rows.text.tokenCount() == 0) throw InputError(reader.name() + ": has no tokens");
  rows.file = reader.name();
  rows.layout += ", " + reader.encoding();
  if (request.options.task == Task::Cws && rows.columns.empty()) return splitIntoCharacters(std::move(rows));
  return rows;
}

Scheme schemeOf(const TaggedRows& rows, const Text& text, const TagColumn& column, const ReadOptions& options) {
  if (options.task == Task::Pos) return Scheme::Plain;
  const bool chosen = !options.scheme.empty();
  const Scheme scheme = chosen ? parseScheme(options.scheme) : detectScheme(text, column);
  if (scheme == Scheme::Io && hasBareLabels(column.tags)) return scheme;
  const auto labelled = [](const std::string& tag) { return tag.size() > 1 && parseTag(tag); };
  const bool hasLabels = std::ranges::any_of(column.tags.strings(), labelled);
  for (int id = 0; id < column.tags.size(); ++id) {
    const std::optional<Tag> tag = parseTag(column.tags[id]);
    std::string expected;
    if (!tag || (hasLabels && tag->mark != 'O' && tag->label.empty())) {
      expected = "a tag such as O, B-PER or I-PER";
    } else if (chosen && !schemeAllows(scheme, tag->mark)) {
      expected = "a tag of the scheme " + nameOf(scheme);
    } else {
      continue;
    }
    const auto token = static_cast<int>(std::ranges::find(column.tokens, id) - column.tokens.begin());
    throw InputError(
        formatted("{}: found {}, but expected {}", rows.placeOf(token), inQuotes(column.tags[id]), expected));
  }
  return scheme;
}

Tagging spansOf(TaggedRows& rows, const Text& text, const TagColumn& column, Scheme scheme, bool strict) {
  DecodedTags decoded = decodeTags(text, column, scheme, strict);
  if (!decoded.invalid.empty()) {
    const int first = decoded.invalid.front();
    rows.warnings.push_back(
        formatted("{}: {} invalid in the scheme {}, the first here ({}); {}", rows.placeOf(first),
                  counted(std::ssize(decoded.invalid), "span is", "spans are"), nameOf(scheme), inQuotes(column[first]),
                  strict ? "dropped, as --strict asks" : "read as conlleval would (--strict drops them)"));
  }
  return std::move(decoded.tagging);
}

}  // namespace tagscope
