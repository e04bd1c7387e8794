#include "corpus/flowing_text.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <map>
#include <span>

#include "base/strings.h"
#include "corpus/breaks.h"
#include "corpus/offsets.h"
#include "corpus/tokenising.h"

namespace tagscope {
namespace {

constexpr int kSoftHyphen = 0xAD, kZeroWidthSpace = 0x200B;

/// Joiners and variation selectors are part of the spelling of some words and emoji.
bool isInvisible(int character) {
  return character >= kSoftHyphen && u_hasBinaryProperty(character, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) &&
         !u_hasBinaryProperty(character, UCHAR_JOIN_CONTROL) && !u_hasBinaryProperty(character, UCHAR_GRAPHEME_EXTEND);
}

struct WrittenLine {
  Range body;      ///< Without its blank ends, and without the marks of a quoted mail.
  int quotes = 0;  ///< How many of those marks it has.
  int width = 0;
  bool isFull = false;  ///< The next line's first word would not have had room in it.
};

std::vector<WrittenLine> linesOfText(std::string_view text) {
  std::vector<WrittenLine> lines;
  for (const std::string_view line : splitAt(text, '\n')) {
    const auto begin = static_cast<int>(line.data() - text.data());
    const std::string_view margin = line.substr(0, line.find_first_not_of("> \t"));
    const Range body =
        withoutBlankEnds(text, {begin + static_cast<int>(margin.size()), begin + static_cast<int>(line.size())});
    lines.push_back({.body = body, .quotes = static_cast<int>(std::ranges::count(margin, '>'))});
  }
  return lines;
}

std::string_view firstWordOf(std::string_view line) {
  std::size_t end = 0;
  for (std::size_t next = 0; next < line.size() && !isBlank(nextCodePoint(line, next));) end = next;
  return line.substr(0, end);
}

std::string_view lastWordOf(std::string_view line) { return partOf(line, wordsBetweenBlanks(line).back()); }

bool startsItem(std::string_view line) {
  const std::string_view word = firstWordOf(line);
  const bool isNumbered =
      word.size() > 1 && word.size() <= 3 && word.find_first_not_of("0123456789") == word.size() - 1;
  return word == "-" || word == "*" || word == "•" || (isNumbered && (word.back() == '.' || word.back() == ')'));
}

/// Lists and tables have none.
bool hasSentenceEnd(std::string_view line) {
  const auto endsClause = [&](Range word) {
    const int last = lastCodePoint(partOf(line, word));
    return last == ',' || u_hasBinaryProperty(last, UCHAR_S_TERM);
  };
  return std::ranges::any_of(wordsBetweenBlanks(line), endsClause) || line.find("。") != std::string_view::npos;
}

void markFullLines(std::string_view text, std::span<WrittenLine> paragraph, bool linesAreSentences) {
  constexpr int kNarrowest = 35, kWidest = 200, kLongestWord = 25;
  constexpr double kSlack = 0.9;  // Lines in a proportional font hold different numbers of letters.
  const auto bodyOf = [&](const WrittenLine& line) { return partOf(text, line.body); };
  if (paragraph.size() < 2 || std::ranges::none_of(paragraph, hasSentenceEnd, bodyOf)) return;
  int width = 0;
  for (WrittenLine& line : paragraph) {
    line.width = displayWidth(bodyOf(line));
    // An address may stick out.
    if (firstWordOf(bodyOf(line)) != bodyOf(line) || isIdeograph(firstCodePoint(bodyOf(line))))
      width = std::max(width, line.width);
  }
  if (width < kNarrowest || width > kWidest) return;
  std::size_t unfinished = 0;
  for (std::size_t i = 0; i + 1 < paragraph.size(); ++i) {
    const std::string_view next = bodyOf(paragraph[i + 1]);
    const int word = isIdeograph(firstCodePoint(next)) ? 1 : std::min(displayWidth(firstWordOf(next)), kLongestWord);
    paragraph[i].isFull = paragraph[i].width + 1 + word > kSlack * width && !startsItem(next);
    unfinished += paragraph[i].isFull && u_isalnum(lastCodePoint(bodyOf(paragraph[i]))) ? 1 : 0;
  }
  if (linesAreSentences && (unfinished < 3 || 2 * unfinished < paragraph.size() - 1)) {
    for (WrittenLine& line : paragraph) line.isFull = false;
  }
}

/// Tells a hyphen that breaks a word from one that belongs to it, by how the text spells its words elsewhere.
class LineEndHyphens {
 public:
  explicit LineEndHyphens(std::string_view text) : text_(text) {}

  /// `before` ends with the hyphen.
  bool belongsToWord(std::string_view before, std::string_view after) {
    static const Vocabulary endings({"backed", "based", "born", "held", "known", "old", "owned", "speaking"});
    const std::string_view left = lettersAtEnd(before.substr(0, before.size() - characters(before).back().size())),
                           right = lettersAtStart(after);
    if (left.empty() || right.empty() || before.find('-') < before.size() - 1 ||
        after.substr(right.size()).starts_with('-'))
      return true;
    if (u_isupper(firstCodePoint(right)) && !(u_isupper(lastCodePoint(left)) && u_isupper(lastCodePoint(right))))
      return true;
    const std::string first = foldCase(left), second = foldCase(right);
    if (countOf(first + second) > 0) return false;
    return countOf(first + "-" + second) > 0 || endings.contains(second) ||
           (std::min(first.size(), second.size()) > 3 && countOf(first) > 1 && countOf(second) > 1);
  }

 private:
  static std::string_view lettersAtStart(std::string_view word) {
    std::size_t end = 0;
    for (std::size_t next = 0; next < word.size() && u_isalpha(nextCodePoint(word, next));) end = next;
    return word.substr(0, end);
  }

  static std::string_view lettersAtEnd(std::string_view word) {
    std::size_t begin = 0;
    for (std::size_t next = 0; next < word.size();) {
      if (!u_isalpha(nextCodePoint(word, next))) begin = next;
    }
    return word.substr(begin);
  }

  int countOf(const std::string& word) {
    if (counts_.empty()) countWords();
    const auto found = counts_.find(word);
    return found == counts_.end() ? 0 : found->second;
  }

  void countWords() {
    std::string previous;
    for (std::size_t at = 0; at < text_.size();) {
      const std::string_view letters = lettersAtStart(text_.substr(at));
      if (letters.empty()) {
        if (nextCodePoint(text_, at) != '-') previous.clear();
        continue;
      }
      at += letters.size();
      const std::string word = foldCase(letters);
      ++counts_[word];
      if (!previous.empty()) ++counts_[fmt::format("{}-{}", previous, word)];
      previous = word;
    }
  }

  std::string_view text_;
  std::map<std::string, int> counts_;
};

/// The bytes of the hyphen at which a word goes on in the next line, or 0.
int breakingHyphenOf(std::string_view word, std::string_view next) {
  // As in "pre- and post-war".
  static const Vocabulary conjunctions({"and", "or", "und", "oder", "bzw."});
  if (!u_isalnum(firstCodePoint(next)) || conjunctions.contains(next)) return 0;
  for (const std::string_view hyphen : {"-", "\u2010", "\u00AD"}) {
    if (word.ends_with(hyphen) && word.size() > hyphen.size() && !word.ends_with("--"))
      return static_cast<int>(hyphen.size());
  }
  return 0;
}

bool startsSentencesSmall(std::string_view text) {
  constexpr int kEnough = 3;
  const std::vector<Range> words = wordsBetweenBlanks(text);
  int small = 0, capital = 0;
  for (std::size_t i = 1; i < words.size(); ++i) {
    const std::string_view before = partOf(text, words[i - 1]);
    if (!before.ends_with('.')) continue;
    const int first = firstCodePoint(partOf(text, words[i]));
    small += u_islower(first) && !endsNoSentence(before) ? 1 : 0;
    capital += u_isupper(first) ? 1 : 0;
  }
  return (small >= kEnough && small > 2 * capital) || (small > 0 && lowerCase(text) == text);
}

}  // namespace

FlowingText::FlowingText(std::string_view given, bool linesAreSentences) : isLowerCase_(startsSentencesSmall(given)) {
  std::string written(given);
  if (written.find('\n') == std::string::npos) std::ranges::replace(written, '\r', '\n');
  text_.reserve(written.size());
  origins_.reserve(written.size());
  std::vector<WrittenLine> lines = linesOfText(written);
  const auto endsParagraph = [](const WrittenLine& line, const WrittenLine& next) {
    return line.body.size() == 0 || next.body.size() == 0 || line.quotes != next.quotes;
  };
  for (auto first = lines.begin(); first != lines.end();) {
    const auto last = std::adjacent_find(first, lines.end(), endsParagraph);
    const auto end = last == lines.end() ? last : last + 1;
    markFullLines(written, {first, end}, linesAreSentences);
    first = end;
  }

  LineEndHyphens hyphens(written);
  int done = 0;
  for (std::size_t i = 0; i + 1 < lines.size(); ++i) {
    const WrittenLine &line = lines[i], &next = lines[i + 1];
    if (endsParagraph(line, next) || (linesAreSentences && !line.isFull)) continue;
    const std::string_view before = lastWordOf(partOf(written, line.body)),
                           after = firstWordOf(partOf(written, next.body));
    const int hyphen = breakingHyphenOf(before, after);
    if (hyphen == 0 && !line.isFull && (isLowerCase_ || !u_islower(firstCodePoint(after)))) continue;
    wasWrapped_ = true;
    copy(written, {done, line.body.end - (hyphen > 0 && !hyphens.belongsToWord(before, after) ? hyphen : 0)});
    if (hyphen == 0 && !isIdeograph(lastCodePoint(before)) && !isIdeograph(firstCodePoint(after))) {
      text_ += ' ';
      origins_.push_back(line.body.end);
    }
    done = next.body.begin;
  }
  copy(written, {done, static_cast<int>(written.size())});
}

void FlowingText::copy(std::string_view written, Range bytes) {
  int previous = 0;
  for (auto at = static_cast<std::size_t>(bytes.begin); at < static_cast<std::size_t>(bytes.end);) {
    const std::size_t begin = at;
    const int character = nextCodePoint(written, at);
    if (!isInvisible(character)) {
      text_ += written.substr(begin, at - begin);
      for (std::size_t byte = begin; byte < at; ++byte) origins_.push_back(static_cast<int>(byte));
      previous = character;
    } else if (character == kZeroWidthSpace &&
               u_getIntPropertyValue(previous, UCHAR_LINE_BREAK) == U_LB_COMPLEX_CONTEXT) {
      text_ += ' ';  // Khmer and Thai part their words with it.
      origins_.push_back(static_cast<int>(begin));
    }
  }
}

}  // namespace tagscope
