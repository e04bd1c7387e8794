#include "corpus/tokenising.h"

#include <unicode/uchar.h>

#include <algorithm>

#include "base/strings.h"
#include "corpus/breaks.h"
#include "corpus/flowing_text.h"
#include "corpus/offsets.h"

namespace tagscope {
namespace {

/// The bytes of "'s" at the end of a word, or 0.
int possessiveOf(std::string_view word) {
  for (const std::string_view ending : {"'s", "’s"}) {
    if (word.ends_with(ending) && word != ending) return static_cast<int>(ending.size());
  }
  return 0;
}

/// A line break before a small letter only wraps a sentence; any other ends one, as after a headline.
std::string unwrapped(std::string_view text) {
  std::string result(text);
  for (std::size_t i = 1; i < text.size(); ++i) {
    const std::size_t begin = text[i - 1] == '\r' ? i - 1 : i;
    if (text[i] == '\n' && begin > 0 && text[begin - 1] != '\n' &&
        u_islower(firstCodePoint(std::string_view(text).substr(i + 1))))
      result[begin] = result[i] = ' ';
  }
  return result;
}

std::string_view finalWordOf(std::string_view sentence) {
  sentence = trimBlanks(sentence);  // A line break stays, and so still ends it.
  return sentence.substr(sentence.find_last_of(" \t\n([\"") + 1);
}

/// Unicode's rules see no end of a sentence before a small letter.
void addBreaksBeforeSmallLetters(std::string_view text, std::vector<int>& breaks) {
  const std::vector<Range> words = wordsBetweenBlanks(text);
  for (std::size_t i = 1; i < words.size(); ++i) {
    const std::string_view before = finalWordOf(partOf(text, words[i - 1]));
    const std::string_view whole = partOf(text, words[i - 1]);
    const bool ends = before.empty() ? whole.ends_with(".\"") : before.ends_with('.') && !endsNoSentence(before);
    if (ends || partOf(text, {words[i - 1].end, words[i].begin}).find('\n') != std::string_view::npos)
      breaks.push_back(words[i].begin);
  }
  std::ranges::sort(breaks);
}

/// A corpus is cut without these further rules, so that its files give the sentences that its runs were made with.
std::vector<int> sentenceBreaksToTag(const FlowingText& flowing) {
  const std::string_view text = flowing.text();
  std::vector<int> breaks;
  for (int previous = 0; const int byte : sentenceBreaksIn(text)) {
    if (!isAbbreviationOrTitle(finalWordOf(partOf(text, {previous, byte})))) breaks.push_back(byte);
    previous = byte;
  }
  if (flowing.isLowerCase()) addBreaksBeforeSmallLetters(text, breaks);
  return breaks;
}

/// Each line is a sentence, unless it is as long as a paragraph.
std::vector<int> lineBreaksIn(std::string_view text) {
  constexpr std::size_t kLongestLine = 1'000;
  std::vector<int> breaks;
  for (const std::string_view line : splitAt(text, '\n')) {
    const auto start = static_cast<int>(line.data() - text.data());
    breaks.push_back(start);
    for (const int inner : line.size() > kLongestLine ? sentenceBreaksIn(line) : std::vector<int>())
      breaks.push_back(start + inner);
  }
  return breaks;
}

}  // namespace

bool isIdeograph(int character) {
  return u_isalpha(character) && u_getIntPropertyValue(character, UCHAR_EAST_ASIAN_WIDTH) == U_EA_WIDE &&
         u_getIntPropertyValue(character, UCHAR_HANGUL_SYLLABLE_TYPE) == 0;
}

std::vector<Range> wordsBetweenBlanks(std::string_view text) {
  std::vector<Range> words;
  for (std::size_t at = 0; at < text.size();) {
    const auto begin = static_cast<int>(at);
    if (isBlank(nextCodePoint(text, at))) continue;
    if (words.empty() || words.back().end < begin) words.push_back({begin, begin});
    words.back().end = static_cast<int>(at);
  }
  return words;
}

std::int64_t evidenceOfTokenising(std::string_view text) {
  std::int64_t evidence = 0;
  for (std::size_t i = 1; i < text.size(); ++i) {
    if ((text[i] == ',' || text[i] == '.') && (i + 1 == text.size() || static_cast<unsigned char>(text[i + 1]) <= ' '))
      evidence += text[i - 1] == ' ' ? 1 : -2;
  }
  return evidence;
}

std::vector<Range> unicodeTokensIn(std::string_view text, const TokenHabits& habits) {
  std::vector<Range> tokens;
  const std::vector<int> breaks = breaksIn(text, Break::Word);
  for (std::size_t i = 1; i < breaks.size(); ++i) {
    const Range piece = withoutBlankEnds(text, {breaks[i - 1], breaks[i]});
    const std::string_view word = partOf(text, piece);
    if (word.empty() || u_iscntrl(firstCodePoint(word))) continue;
    if (habits.splitsCharacters || (habits.splitsIdeographs && isIdeograph(firstCodePoint(word)))) {
      int begin = piece.begin;
      for (const std::string_view character : characters(word)) {
        tokens.push_back({begin, begin + static_cast<int>(character.size())});
        begin = tokens.back().end;
      }
      continue;
    }
    const int stem = piece.end - possessiveOf(word);
    tokens.push_back({piece.begin, stem});
    if (stem < piece.end) tokens.push_back({stem, piece.end});
  }
  return tokens;
}

std::vector<int> sentenceBreaksIn(std::string_view text) {
  const std::string flowing = unwrapped(text);
  const std::vector<int> all = breaksIn(flowing, Break::Sentence);
  std::vector<int> kept;
  for (std::size_t i = 1; i + 1 < all.size(); ++i) {
    if (!isAbbreviation(finalWordOf(partOf(flowing, {all[i - 1], all[i]})))) kept.push_back(all[i]);
  }
  return kept;
}

Text tokenise(std::string_view written, const TokenHabits& habits) {
  constexpr int kLongestSentence = 1'000;
  constexpr std::int64_t kEnoughEvidence = 3;
  const bool isTokenised = !habits.splitsCharacters && evidenceOfTokenising(written) >= kEnoughEvidence;
  const Range filled = withoutBlankEnds(written, {0, static_cast<int>(written.size())});
  const bool hasSentenceLines = isTokenised && partOf(written, filled).find('\n') != std::string_view::npos;
  const FlowingText flowing(written, habits.keepsLines || hasSentenceLines);
  const std::string_view text = flowing.text();
  const std::vector<int> breaks = habits.keepsLines || (hasSentenceLines && !flowing.wasWrapped())
                                      ? lineBreaksIn(text)
                                      : sentenceBreaksToTag(flowing);
  std::vector<Range> tokens;
  const std::vector<Range> words = wordsBetweenBlanks(text);
  for (std::size_t i = 0; i < words.size(); ++i) {
    const auto end = std::ranges::lower_bound(breaks, words[i].end);
    const bool goesOn = i + 1 < words.size() && (end == breaks.end() || *end > words[i + 1].begin);
    const std::string_view next = goesOn ? partOf(text, words[i + 1]) : "";
    isTokenised ? tokens.push_back(words[i]) : habits.cut(text, words[i], next, tokens);
  }
  Text result;
  auto next = breaks.begin();
  for (int end = 0; const Range token : withParticlesApart(text, std::move(tokens), habits.particles)) {
    // One within a token, such as an address, does not count.
    for (; next != breaks.end() && *next <= token.begin; ++next) {
      if (*next >= end) result.endSentence();
    }
    if (result.openTokenCount() == kLongestSentence) result.endSentence();
    result.addToken(partOf(text, token), flowing.originOf(token));
    end = token.end;
  }
  result.openDocument().text = written;
  result.endDocument();
  return result;
}

void splitSentences(Split& split, Task task) {
  std::vector<int> starts;
  const Text& text = split.text;
  for (int sentence = 0; sentence < text.sentenceCount(); ++sentence) {
    const Passage passage = passageOf(text, {sentence}, task, ' ');
    const Range tokens = text.tokensOf(sentence);
    int start = tokens.begin;
    for (const int byte : sentenceBreaksIn(passage.text)) {
      int token = tokens.begin + static_cast<int>(std::ranges::lower_bound(passage.tokens, byte, {}, &Range::begin) -
                                                  passage.tokens.begin());
      // With a space before it, a closing quote or bracket looks like the start of the next sentence.
      const auto closes = [&](const std::string& mark) {
        if (mark != "\"") return mark == ")" || mark == "''" || mark == "”";
        int quotes = 0;
        for (int i = start; i < token; ++i) quotes += text.token(i) == mark ? 1 : 0;
        return quotes % 2 == 1;
      };
      while (token < tokens.end && closes(text.token(token))) ++token;
      if (token <= start || token == tokens.end || !overlapping(text, split.gold.spans, {token, token}).empty())
        continue;
      starts.push_back(start = token);
    }
  }
  split.text.startSentencesAt(starts);
}

}  // namespace tagscope
