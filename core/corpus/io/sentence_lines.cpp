#include "corpus/io/sentence_lines.h"

#include <algorithm>

#include "base/strings.h"
#include "corpus/io/markup.h"
#include "corpus/tokenising.h"

namespace tagscope {

namespace {

/// Takes the tags off both ends of a line. Beside words only those of structure count, since "<unk>" may be a word.
struct MarkedLine {
  std::vector<MarkupTag> before;
  std::string_view words;
  std::vector<MarkupTag> after;

  explicit MarkedLine(std::string_view line) : words(trimBlanks(line)) {
    while (words.starts_with('<')) {
      const std::size_t end = words.find('>') + 1;
      const std::optional<MarkupTag> tag = parseMarkupTag(words.substr(0, end));
      const bool isTagged = end < words.size() && std::string_view("/_|").find(words[end]) != std::string_view::npos;
      if (!tag || isTagged || (!marksStructure(*tag) && (end != words.size() || tag->name == "unk"))) break;
      before.push_back(*tag);
      words = trimBlanks(words.substr(end));
    }
    while (words.ends_with('>') && words.rfind("</") != std::string_view::npos) {
      const std::optional<MarkupTag> tag = parseMarkupTag(words.substr(words.rfind("</")));
      if (!tag || !marksStructure(*tag)) break;
      after.push_back(*tag);
      words = trimBlanks(words.substr(0, words.rfind("</")));
    }
  }
};

}  // namespace

std::vector<std::string_view> wordsOfLine(std::string_view line) {
  constexpr std::string_view kWideSpace = "\u3000";
  std::vector<std::string_view> words, some;
  for (std::size_t begin = 0, end = 0; begin < line.size(); begin = end + kWideSpace.size()) {
    end = std::min(line.find(kWideSpace, begin), line.size());
    splitAtBlanks(line.substr(begin, end - begin), some);
    words.insert(words.end(), some.begin(), some.end());
  }
  return words;
}

std::vector<std::string_view> wordsAtAnySpace(std::string_view line) {
  return mapped<std::string_view>(wordsBetweenBlanks(line), [line](Range word) { return partOf(line, word); });
}

std::string_view withoutMarkup(std::string_view line) { return MarkedLine(line).words; }

bool hasOneWordALine(const LineSample& sample) {
  int single = 0;
  for (const std::string& line : sample) {
    const std::vector<std::string_view> words = wordsAtAnySpace(withoutMarkup(line));
    if (words.size() > 1 && !documentMarkIn(words)) return false;
    single += words.size() == 1 ? 1 : 0;
  }
  return single > 2;
}

std::optional<Separator> wordJoinerOf(const LineSample& sample) {
  constexpr int kMostSpacesForOne = 3;
  for (const Separator joiner : {Separator::Slash, Separator::Bar}) {
    std::ptrdiff_t joins = 0, spaces = 0;
    for (const std::string& line : sample) {
      const auto own = std::ranges::count(line, ' ');
      spaces += own;
      for (std::size_t at = 0; (at = line.find(characterOf(joiner), at + 1)) < line.size();)
        joins += line[at + 1] == ' ' || (own == 0 && static_cast<unsigned char>(line[at + 1]) >= 0x80) ? 1 : 0;
    }
    if (joins > std::ssize(sample) && kMostSpacesForOne * joins > spaces) return joiner;
  }
  return std::nullopt;
}

TaggedRows readSentenceLines(LineReader& reader, const Layout& layout, std::string description,
                             const std::function<void(TaggedRows&, std::string_view word)>& add) {
  TaggedRows rows;
  rows.description = std::move(description);
  for (std::string_view line; reader.next(line);) {
    const MarkedLine marked(line);
    const std::vector<std::string_view> words = wordsOfLine(marked.words);
    if (rows.takesDocumentMark(words)) continue;
    for (const MarkupTag& tag : marked.before) takeStructure(tag, rows);
    for (const std::string_view word : words) add(rows, word);
    for (const MarkupTag& tag : marked.after) takeStructure(tag, rows);
    if (!*layout.isWrapped || trimBlanks(line).empty()) rows.text.endSentence();
  }
  return rows;
}

}  // namespace tagscope
