#pragma once

// What the formats with one sentence a line share.

#include <algorithm>

#include "base/strings.h"
#include "corpus/io/tagged_rows.h"

namespace tagscope {

/// At blanks and at U+3000.
inline std::vector<std::string_view> wordsOfLine(std::string_view line) {
  constexpr std::string_view kWideSpace = "\u3000";
  std::vector<std::string_view> words, some;
  for (std::size_t begin = 0, end = 0; begin < line.size(); begin = end + kWideSpace.size()) {
    end = std::min(line.find(kWideSpace, begin), line.size());
    splitAtBlanks(line.substr(begin, end - begin), some);
    words.insert(words.end(), some.begin(), some.end());
  }
  return words;
}

/// Whether a file has one word on each line after all, with empty lines between its sentences.
inline bool hasOneWordALine(const std::deque<std::string>& sample) {
  int single = 0;
  for (const std::string& line : sample) {
    const std::vector<std::string_view> words = wordsOfLine(line);
    if (words.size() > 1 && !documentMarkIn(words)) return false;
    single += words.size() == 1 ? 1 : 0;
  }
  return single > 2;
}

/// The "/" or "|" that stands between the words of segmented text, or zero.
inline char wordJoinerOf(const std::deque<std::string>& sample) {
  for (const char joiner : {'/', '|'}) {
    std::ptrdiff_t joins = 0, spaces = 0;
    for (const std::string& line : sample) {
      const auto own = std::ranges::count(line, ' ');
      spaces += own;
      for (std::size_t at = 0; (at = line.find(joiner, at + 1)) < line.size();)
        joins += line[at + 1] == ' ' || (own == 0 && static_cast<unsigned char>(line[at + 1]) >= 0x80) ? 1 : 0;
    }
    if (joins > std::ssize(sample) && 3 * joins > spaces) return joiner;
  }
  return '\0';
}

/// Calls `add(rows, word)` for each word, and sees to sentences and documents. If they `wrap`, only an empty line ends
/// a sentence.
template <class Add>
TaggedRows readSentenceLines(LineReader& reader, std::string layout, bool wrap, Add add) {
  TaggedRows rows;
  rows.layout = std::move(layout);
  for (std::string_view line; reader.next(line);) {
    const std::vector<std::string_view> words = wordsOfLine(line);
    if (rows.takesDocumentMark(words)) continue;
    for (const std::string_view word : words) add(rows, word);
    if (!wrap || words.empty()) rows.text.endSentence();
  }
  return rows;
}

}  // namespace tagscope
