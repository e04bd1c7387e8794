#include "corpus/io/markup.h"

#include <unicode/unistr.h>

#include <algorithm>
#include <cctype>

#include "base/strings.h"
#include "corpus/io/records/field_names.h"

namespace tagscope {
namespace {

constexpr std::string_view kSentenceTags = "s sent sentence p", kDocumentTags = "text doc document article";

constexpr std::string_view kMarkupBlanks = " \t\r\n";

/// Zero if it names no character.
int characterOfEntity(std::string_view name) {
  static const std::map<std::string_view, char> named{{"amp", '&'}, {"AMP", '&'},  {"lt", '<'},
                                                      {"gt", '>'},  {"quot", '"'}, {"apos", '\''}};
  if (!name.starts_with('#')) return named.contains(name) ? named.at(name) : 0;
  constexpr int kDecimal = 10, kHexadecimal = 16;
  const bool isHex = name.starts_with("#x");
  int number = 0;
  const auto [end, error] = std::from_chars(name.data() + (isHex ? 2 : 1), name.data() + name.size(), number,
                                            isHex ? kHexadecimal : kDecimal);
  return end == name.data() + name.size() && U_IS_UNICODE_CHAR(number) ? number : 0;
}

std::string withoutEntities(std::string_view text) {
  constexpr std::size_t kLongestName = 10;
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::size_t length = text[i] == '&' ? text.substr(i + 1, kLongestName).find(';') : std::string_view::npos;
    const int character = length == std::string_view::npos ? 0 : characterOfEntity(text.substr(i + 1, length));
    if (character <= 0) {
      plain += text[i];
      continue;
    }
    icu::UnicodeString(character).toUTF8String(plain);
    i += length + 1;
  }
  return plain;
}

/// Takes it off the front of the text, up to one of these characters or within its quotes.
std::string_view popWord(std::string_view& text, std::string_view ends) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n="), text.size()));
  const bool isQuoted = text.starts_with('"') || text.starts_with('\'');
  const std::string_view word =
      isQuoted ? text.substr(1, text.find(text[0], 1) - 1) : text.substr(0, text.find_first_of(ends));
  text.remove_prefix(std::min(word.size() + (isQuoted ? 2 : 0), text.size()));
  return word;
}

bool startsTag(std::string_view text) {
  const std::size_t name = text.starts_with("</") ? 2 : 1;
  return text.size() > name && text[0] == '<' &&
         (std::isalpha(static_cast<unsigned char>(text[name])) != 0 || text[1] == '?' || text[1] == '!');
}

/// Adds lines to the text until it has the `closer` or, if that is empty, the next angle bracket.
std::size_t endOfTag(std::string& text, std::size_t start, std::string_view closer, LineReader* reader) {
  const auto endFrom = [&](std::size_t from) {
    return closer.empty() ? text.find_first_of("<>", from) : text.find(closer, from);
  };
  std::size_t end = endFrom(start + 1);
  for (std::string more;
       end == std::string::npos && reader && text.size() < LineReader::kLongestRecord && reader->nextWhole(more);) {
    (text += more) += '\n';
    end = endFrom(text.size() - more.size() - 1);
  }
  if (end == std::string::npos && !closer.empty() && reader)
    reader->fail(fmt::format("found no {} for what was opened", closer));
  return end;
}

}  // namespace

std::optional<MarkupTag> parseMarkupTag(std::string_view text) {
  if (!startsTag(text) || !text.ends_with('>') || text.find_first_of("<>", 1) + 1 != text.size()) return std::nullopt;
  if (text[1] == '?' || text[1] == '!') return MarkupTag();
  MarkupTag tag{.opens = text[1] != '/', .closes = text[1] == '/' || text.ends_with("/>")};
  std::string spaced(text);  // Word processors put in no-break spaces.
  for (std::size_t at = 0; (at = spaced.find("\u00A0", at)) != std::string::npos;) spaced.replace(at, 2, " ");
  text = std::string_view(spaced).substr(tag.opens ? 1 : 2);
  text.remove_suffix(text.ends_with("/>") ? 2 : 1);
  tag.name = popWord(text, kMarkupBlanks);
  while (text.find_first_not_of(kMarkupBlanks) != std::string_view::npos) {
    const std::string name = lowerCase(popWord(text, " \t\r\n="));
    if (!trimBlanks(text).starts_with('=')) return std::nullopt;
    tag.attributes[name] = withoutEntities(popWord(text, kMarkupBlanks));
  }
  return tag;
}

bool sampleHas(const LineSample& sample, std::string_view text) {
  return std::ranges::any_of(sample, [&](const std::string& line) { return line.find(text) != std::string::npos; });
}

bool startsWithMarkup(const LineSample& sample) {
  const auto first = std::ranges::find_if(sample, [](const std::string& line) { return !trimBlanks(line).empty(); });
  return first != sample.end() && startsTag(trimBlanks(*first));
}

void scanMarkup(std::string text, const TextTaker& takeText, const TagTaker& takeTag, LineReader* reader) {
  std::size_t given = 0;
  for (std::size_t at = 0; (at = text.find('<', at)) != std::string::npos; ++at) {
    const std::string_view start = std::string_view(text).substr(at);
    if (!startsTag(start)) continue;
    const bool isData = start.starts_with("<![CDATA[");
    const std::string_view closer = isData ? "]]>" : start.starts_with("<!--") ? "-->" : "";
    const std::size_t end = endOfTag(text, at, closer, reader);
    if (end == std::string::npos) break;
    const std::optional<MarkupTag> tag =
        closer.empty() ? parseMarkupTag(std::string_view(text).substr(at, end + 1 - at)) : MarkupTag();
    if (!tag) continue;
    takeText(withoutEntities(std::string_view(text).substr(given, at - given)));
    constexpr std::size_t kDataStart = 9;
    if (isData) takeText(std::string_view(text).substr(at + kDataStart, end - at - kDataStart));
    takeTag(*tag);
    given = end + std::max<std::size_t>(closer.size(), 1);
    at = given - 1;
  }
  takeText(withoutEntities(std::string_view(text).substr(given)));
}

void scanMarkup(LineReader& reader, const TextTaker& takeText, const TagTaker& takeTag) {
  reader.allowLongLines();
  for (std::string line; reader.nextWhole(line);) scanMarkup(line + '\n', takeText, takeTag, &reader);
}

bool marksStructure(const MarkupTag& tag) { return isAmong(tag.name, {kSentenceTags, kDocumentTags}); }

void takeStructure(const MarkupTag& tag, TaggedRows& rows) {
  if (isAmong(tag.name, {kSentenceTags})) rows.text.endSentence();
  if (!tag.opens || !isAmong(tag.name, {kDocumentTags})) return;
  rows.startDocument();
  for (const auto& [name, value] : tag.attributes)
    (name == "id" ? rows.text.openDocument().id : rows.text.openDocument().metadata[name]) = value;
}

}  // namespace tagscope
