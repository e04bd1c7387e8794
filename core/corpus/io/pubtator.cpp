// PubTator: a title, an abstract, and a line for each mention. Offsets count through both, with one character between.

#include <algorithm>
#include <cctype>

#include "base/strings.h"
#include "corpus/io/annotated.h"

namespace tagscope {
namespace {

struct Section {
  std::string_view id;
  bool isTitle = false;
  std::string_view text;
};

/// From "ID|t|The title" or "ID|a|The abstract".
std::optional<Section> sectionIn(std::string_view line) {
  const std::size_t bar = line.find_first_of("|\t ");
  if (bar == 0 || bar == std::string_view::npos) return std::nullopt;
  const std::string kind = lowerCase(line.substr(bar, 3));
  if (kind != "|t|" && kind != "|a|") return std::nullopt;
  return Section{line.substr(0, bar), kind == "|t|", line.substr(bar + 3)};
}

bool looksLikePubTator(const LineSample& sample, const ReadRequest& /*request*/) {
  const auto first = std::ranges::find_if(sample, [](const std::string& line) { return sectionIn(line).has_value(); });
  if (first == sample.end() || first + 1 == sample.end()) return false;
  // The next line has the same id, as "word|t|TAG" in slashed text would not.
  const Section title = sectionIn(*first).value();
  const auto next =
      std::find_if(first + 1, sample.end(), [](const std::string& line) { return !trimBlanks(line).empty(); });
  return title.isTitle &&
         (parseNumber<std::int64_t>(title.id) || (next != sample.end() && next->starts_with(title.id)));
}

void addPubTatorMention(const LineReader& reader, std::string_view line, AnnotatedDocument& document) {
  const std::vector<std::string_view> fields = splitAt(trimBlanks(line), '\t');
  const auto numberIn = [&](std::size_t field) {
    return field < fields.size() ? parseNumber<std::int64_t>(trimBlanks(fields[field])) : std::nullopt;
  };
  const bool isRelation = fields.size() >= 4 && !numberIn(1) && !fields[1].empty() &&
                          std::isalpha(static_cast<unsigned char>(fields[1][0])) != 0;
  if (!isRelation && (fields.size() < 5 || !numberIn(1) || !numberIn(2)))
    reader.fail(fmt::format("found {}, but expected an id, two offsets, the mention and its label, between tabs",
                            inQuotes(line)));
  if (trimBlanks(fields[0]) != document.about.id)
    reader.fail(fmt::format("found an annotation of {} under the title of {}", inQuotes(fields[0]),
                            inQuotes(document.about.id)));
  if (!isRelation)
    document.mentions.push_back({numberIn(1).value(), numberIn(2).value(), std::string(trimBlanks(fields[4])),
                                 std::string(fields[3]), reader.lineNumber()});
}

/// After a title that ends in spaces, some tools count the character before the abstract and some do not.
AnnotatedDocument withSpacesAsCounted(AnnotatedDocument document) {
  std::string& text = document.about.text;
  if (document.breaks.empty() || document.breaks[0] == 0 || text[document.breaks[0] - 1] != ' ') return document;
  const OffsetMap map(text);
  int& gap = document.breaks[0];
  const int spaces = gap - static_cast<int>(text.find_last_not_of(' ', gap) + 1);
  const auto first =
      std::ranges::find_if(document.mentions, [&](const Mark& mark) { return map.byteAt(mark.end) > gap; });
  for (int uncounted = 0; first != document.mentions.end() && uncounted <= spaces; ++uncounted) {
    const std::optional<int> byte = map.byteAt(std::min<std::int64_t>(first->begin, map.length()) + uncounted);
    if (!byte || !std::string_view(text).substr(*byte).starts_with(first->quote.value_or(""))) continue;
    text.erase(gap - uncounted, uncounted);
    for (int& each : document.breaks) each -= uncounted;
    break;
  }
  return document;
}

TaggedRows readPubTator(LineReader& reader, ReadRequest& request) {
  AnnotatedDocuments documents;
  std::optional<AnnotatedDocument> open;
  for (std::string_view line; reader.next(line);) {
    const std::optional<Section> section = sectionIn(line);
    if (trimBlanks(line).empty() || (!section && line.starts_with('#'))) continue;
    if (section && section->isTitle) {
      if (open) documents.add(withSpacesAsCounted(std::move(*open)));
      open = {{std::string(section->id), std::string(section->text)}, reader.place()};
    } else if (!open || (section && section->id != open->about.id)) {
      reader.fail(fmt::format("found {}, but expected its title before it, as ID|t|TITLE", inQuotes(line)));
    } else if (section) {
      open->breaks.push_back(static_cast<int>(open->about.text.size()));
      (open->about.text += ' ') += section->text;
      if (open->about.text.size() > LineReader::kLongestRecord) reader.fail("this document is longer than 16 MiB");
    } else {
      addPubTatorMention(reader, line, *open);
    }
  }
  if (open) documents.add(withSpacesAsCounted(std::move(*open)));
  TaggedRows rows;
  rows.description = "PubTator";
  return toRows(std::move(documents), {}, request, std::move(rows));
}

}  // namespace

Format pubTatorFormat() {
  return {.name = "pubtator", .recognises = looksLikePubTator, .read = readPubTator, .unit = Format::Unit::Unknown};
}

}  // namespace tagscope
