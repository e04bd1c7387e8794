#include "corpus/search.h"

#include <unicode/regex.h>
#include <unicode/uchar.h>

#include <algorithm>

#include "base/errors.h"
#include "base/strings.h"

namespace tagscope {
namespace {

std::string foldedWithoutSpaces(std::string_view text) {
  std::string folded = foldCase(text);
  std::erase(folded, ' ');
  return folded;
}

/// Whether it belongs to a script that puts spaces between its words, as those with capitals do.
bool isOfSpacedWord(std::string_view character) {
  const int code = firstCodePoint(character);
  return u_hasBinaryProperty(code, UCHAR_CASED) != 0 || u_isdigit(code) != 0;
}

/// The bytes of its folded letters before which a space parts two words. "do n't" is one, and "I ran" two.
std::vector<std::size_t> wordStartsIn(std::string_view text) {
  std::vector<std::string_view> parts;
  const std::string folded = foldCase(text);
  splitAtBlanks(folded, parts);
  std::vector<std::size_t> starts;
  for (std::size_t i = 1, at = 0; i < parts.size(); ++i) {
    at += parts[i - 1].size();
    const bool isClitic = parts[i] == "n't" || parts[i] == "n’t";
    if (!isClitic && isOfSpacedWord(characters(parts[i - 1]).back()) && isOfSpacedWord(parts[i])) starts.push_back(at);
  }
  return starts;
}

/// With spaces between them, but for those that were written together.
std::string asWritten(const Text& text, Range tokens) {
  std::string written = text.token(tokens.begin);
  for (int i = tokens.begin + 1; i < tokens.end; ++i) {
    const bool isJoined = text.offsetsOf(i).size() > 0 && text.offsetsOf(i).begin == text.offsetsOf(i - 1).end;
    (written += isJoined ? "" : " ") += text.token(i);
  }
  return written;
}

std::vector<Range> findPhrase(const Text& text, std::string_view phrase, bool isSpaced) {
  const std::string wanted = foldedWithoutSpaces(phrase);
  const auto types = mapped<std::string>(text.types().strings(), foldedWithoutSpaces);
  const auto hasItsWords = [&, starts = wordStartsIn(phrase)](Range tokens) {
    return !isSpaced || wordStartsIn(text.joined(tokens)) == starts || wordStartsIn(asWritten(text, tokens)) == starts;
  };
  std::vector<Range> found;
  for (int sentence = 0; sentence < text.sentenceCount() && !wanted.empty(); ++sentence) {
    const Range tokens = text.tokensOf(sentence);
    for (int begin = tokens.begin; begin < tokens.end; ++begin) {
      std::string_view rest = wanted;
      int end = begin;
      while (end < tokens.end && !rest.empty() && rest.starts_with(types[text.typeOf(end)]))
        rest.remove_prefix(types[text.typeOf(end++)].size());
      if (rest.empty() && hasItsWords({begin, end})) found.push_back({begin, end});
    }
  }
  return found;
}

std::vector<Range> findPattern(const Text& text, const std::string& pattern, bool isSpaced, const Progress& progress) {
  constexpr int kMostSteps = 1000;
  UErrorCode status = U_ZERO_ERROR;
  icu::RegexMatcher matcher(icu::UnicodeString::fromUTF8(pattern), UREGEX_CASE_INSENSITIVE, status);
  if (U_FAILURE(status))
    throw InputError(
        fmt::format("found {}, but expected a regular expression ({})", inQuotes(pattern), u_errorName(status)),
        {{"to find it as it is written, leave out", "pattern"}});
  matcher.setTimeLimit(kMostSteps, status);
  const auto types = mapped<icu::UnicodeString>(
      text.types().strings(), [](const std::string& type) { return icu::UnicodeString::fromUTF8(type); });
  std::vector<Range> found;
  for (int sentence = 0; sentence < text.sentenceCount(); ++sentence) {
    progress.throwIfStopped();
    const Range tokens = text.tokensOf(sentence);
    icu::UnicodeString joined;
    std::vector<Range> places;
    for (int i = tokens.begin; i < tokens.end; ++i) {
      const int begin = (isSpaced && i > tokens.begin ? joined.append(u' ') : joined).length();
      places.push_back({begin, joined.append(types[text.typeOf(i)]).length()});
    }
    for (matcher.reset(joined); matcher.find(status);) {
      const auto first = std::ranges::upper_bound(places, matcher.start(status), {}, &Range::end),
                 after = std::ranges::lower_bound(places, matcher.end(status), {}, &Range::begin);
      const Range hit{tokens.begin + static_cast<int>(first - places.begin()),
                      tokens.begin + static_cast<int>(after - places.begin())};
      if (hit.size() > 0 && matcher.start(status) < matcher.end(status) && (found.empty() || found.back() != hit))
        found.push_back(hit);
    }
    if (U_FAILURE(status))
      throw InputError(fmt::format("the pattern takes too long on sentence {}; simplify it", sentence + 1));
  }
  return found;
}

}  // namespace

std::vector<Hit> findInCorpus(const Corpus& corpus, const Query& query, const Progress& progress) {
  std::vector<Hit> hits;
  for (const SplitName name : kSplitNames) {
    const Split& split = corpus.split(name);
    for (const Range tokens : query.isPattern && !query.text.empty()
                                  ? findPattern(split.text, query.text, corpus.task != Task::Cws, progress)
                                  : findPhrase(split.text, query.text, corpus.task != Task::Cws))
      hits.push_back({.split = name, .tokens = tokens, .label = goldLabelAt(split, tokens)});
  }
  return hits;
}

std::string goldLabelAt(const Split& split, Range tokens) {
  const auto nameOf = [&](const Span& span) {
    return split.gold.labels[span.label].empty() ? "a word" : split.gold.labels[span.label];
  };
  if (const std::span<const Span> same = spansAt(split.gold.spans, tokens); !same.empty()) return nameOf(same.front());
  const Spans there = overlapping(split.text, split.gold.spans, tokens);
  if (there.empty()) return "O";
  const auto around = std::ranges::find_if(
      there, [&](const Span& span) { return span.begin <= tokens.begin && span.end >= tokens.end; });
  return around != there.end() ? "part of " + nameOf(*around) : "other bounds";
}

std::vector<std::pair<std::string, int>> countsByLabel(const std::vector<Hit>& hits) {
  std::map<std::string, int> counts;
  for (const Hit& hit : hits) ++counts[hit.label];
  std::vector<std::pair<std::string, int>> sorted(counts.begin(), counts.end());
  std::ranges::stable_sort(sorted, std::greater(), &std::pair<std::string, int>::second);
  return sorted;
}

}  // namespace tagscope
