#include "corpus/tokenising.h"

#include <unicode/uchar.h>

#include <algorithm>

#include "base/errors.h"
#include "base/strings.h"
#include "corpus/breaks.h"
#include "corpus/offsets.h"

namespace tagscope {
namespace {

bool startsWord(std::string_view token) { return u_isalnum(firstCodePoint(token)); }
bool startsIdeograph(std::string_view token) {
  const int first = firstCodePoint(token), width = u_getIntPropertyValue(first, UCHAR_EAST_ASIAN_WIDTH);
  return u_isalpha(first) && width == U_EA_WIDE && u_getIntPropertyValue(first, UCHAR_HANGUL_SYLLABLE_TYPE) == 0;
}

/// The bytes of "'s" or "n't" at the end of a word, or 0.
int endingOf(std::string_view word, std::string_view straight, std::string_view curly) {
  return static_cast<int>(word.ends_with(straight) ? straight.size() : word.ends_with(curly) ? curly.size() : 0);
}
int possessiveOf(std::string_view word) { return endingOf(word, "'s", "’s"); }
int negationOf(std::string_view word) { return endingOf(word, "n't", "n’t"); }

/// Joins the newest tokens if they touch, and make one word by these habits.
void joinLast(std::vector<Range>& tokens, std::string_view text, const TokenHabits& habits) {
  const auto back = [&](std::size_t steps) { return partOf(text, tokens[tokens.size() - steps]); };
  const auto touches = [&](std::size_t steps) {
    return tokens.size() > steps && tokens[tokens.size() - steps - 1].end == tokens[tokens.size() - steps].begin;
  };
  if (!touches(1)) return;
  const int end = tokens.back().end;
  if (habits.joinsHyphens && touches(2) && back(2) == "-" && startsWord(back(1)) && startsWord(back(3))) {
    tokens.resize(tokens.size() - 2);
  } else if (habits.joinsAbbreviations && back(1) == "." && isAbbreviation(std::string(back(2)) + '.')) {
    tokens.pop_back();
  }
  tokens.back().end = end;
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

bool endsInAbbreviation(std::string_view sentence) {
  sentence = trimBlanks(sentence);  // A line break stays, and so still ends it.
  const std::size_t before = sentence.find_last_of(" \t\n([\"");
  return isAbbreviation(sentence.substr(before + 1));
}

}  // namespace

TokenHabits TokenHabits::of(const Corpus& corpus) {
  if (corpus.task == Task::Cws) return {.splitsCharacters = true};
  const Text& text = (corpus.train.empty() ? corpus.test : corpus.train).text;
  // Each is the tokens that have the habit, less those that go against it.
  int hyphens = 0, abbreviations = 0, possessives = 0, negations = 0, ideographWords = 0;
  const auto vote = [](int& balance, bool has, bool lacks) { balance += (has ? 1 : 0) - (lacks ? 1 : 0); };
  for (int i = 0; i + 1 < text.tokenCount(); ++i) {
    const std::string &token = text.token(i), &next = text.token(i + 1);
    const bool isWord = startsWord(token);
    vote(hyphens, isWord && token.find('-') < token.size() - 1, isWord && next == "-");
    vote(abbreviations, token.ends_with('.') && isAbbreviation(token), next == "." && isAbbreviation(token + '.'));
    vote(possessives, !isWord && possessiveOf(token) > 0, isWord && possessiveOf(token) > 0);
    vote(negations, negationOf(token) == std::ssize(token),
         negationOf(token) > 0 && negationOf(token) < std::ssize(token));
    ideographWords += startsIdeograph(token) && characters(token).size() > 1 ? 1 : 0;
  }
  return {.joinsHyphens = hyphens > 0,
          .joinsAbbreviations = abbreviations > 0,
          .splitsPossessives = possessives >= 0,
          .splitsNegations = negations > 0,
          .splitsIdeographs = ideographWords * 20 < text.tokenCount(),
          .curlsApostrophes = text.types().contains("’s")};
}

std::vector<Range> tokensIn(std::string_view text, const TokenHabits& habits) {
  std::vector<Range> tokens;
  const std::vector<int> breaks = breaksIn(text, Break::Word);
  for (std::size_t i = 1; i < breaks.size(); ++i) {
    const Range piece = withoutBlankEnds(text, {breaks[i - 1], breaks[i]});
    const std::string_view word = partOf(text, piece);
    if (word.empty() || u_iscntrl(firstCodePoint(word))) continue;
    if (habits.splitsCharacters || (habits.splitsIdeographs && startsIdeograph(word))) {
      int begin = piece.begin;
      for (const std::string_view character : characters(word)) {
        tokens.push_back({begin, begin + static_cast<int>(character.size())});
        begin = tokens.back().end;
      }
      continue;
    }
    const int clitic =
        (habits.splitsPossessives ? possessiveOf(word) : 0) + (habits.splitsNegations ? negationOf(word) : 0);
    const int stem = clitic < piece.size() ? piece.end - clitic : piece.end;
    tokens.push_back({piece.begin, stem});
    joinLast(tokens, text, habits);
    if (stem < piece.end) tokens.push_back({stem, piece.end});
  }
  return tokens;
}

std::vector<int> sentenceBreaksIn(std::string_view text) {
  const std::string flowing = unwrapped(text);
  const std::vector<int> all = breaksIn(flowing, Break::Sentence);
  std::vector<int> kept;
  for (std::size_t i = 1; i + 1 < all.size(); ++i) {
    if (!endsInAbbreviation(partOf(flowing, {all[i - 1], all[i]}))) kept.push_back(all[i]);
  }
  return kept;
}

Text tokenise(std::string_view text, const TokenHabits& habits) {
  Text result;
  const std::vector<int> breaks = sentenceBreaksIn(text);
  auto next = breaks.begin();
  for (const Range token : tokensIn(text, habits)) {
    for (; next != breaks.end() && *next <= token.begin; ++next) result.endSentence();
    if (result.openTokenCount() == Text::kLongestSentence) {
      throw InputError("sentence " + withCommas(result.sentenceCount() + 1) +
                       " has more than 10,000 tokens; break it with full stops or empty lines");
    }
    const std::string_view word = partOf(text, token);
    result.addToken(word == "’s" && !habits.curlsApostrophes ? "'s" : word, token);
  }
  result.openDocument().text = text;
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
