#include "corpus/quotes.h"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>

#include "base/strings.h"
#include "corpus/offsets.h"
#include "corpus/tokenising.h"

namespace tagscope {
namespace {

bool splitsAccent(std::string_view text, std::size_t byte) {
  return byte > 0 && byte < text.size() && u_hasBinaryProperty(nextCodePoint(text, byte), UCHAR_GRAPHEME_EXTEND);
}

/// Between words, or within one of a script without capitals.
bool mayFollowParticle(std::string_view text, int byte) {
  if (!isWithinWord(text, byte)) return true;
  return !splitsAccent(text, byte) && u_charType(lastCodePoint(text.substr(0, byte))) == U_OTHER_LETTER;
}

void appendLoosely(int character, std::string& letters) {
  constexpr std::u32string_view kApostrophes = U"’‘ʼ′`´", kQuotationMarks = U"“”„«»";
  if (isBlank(character) || u_hasBinaryProperty(character, UCHAR_DEFAULT_IGNORABLE_CODE_POINT)) return;
  if (kApostrophes.find(character) != std::u32string_view::npos) character = '\'';
  if (kQuotationMarks.find(character) != std::u32string_view::npos) character = '"';
  if (u_hasBinaryProperty(character, UCHAR_DASH)) character = '-';
  if (character < 0x80) return letters.push_back(static_cast<char>(u_foldCase(character, 0)));
  UErrorCode status = U_ZERO_ERROR;
  icu::Normalizer2::getNFKDInstance(status)
      ->normalize(icu::UnicodeString(character), status)
      .foldCase()
      .toUTF8String(letters);
}

/// Where the words end if they stand at this byte, with any blanks between them. Otherwise 0.
int endOfWords(std::string_view string, const std::vector<Range>& words, std::string_view text, std::size_t at) {
  for (const Range& word : words) {
    const std::size_t before = at;
    for (std::size_t next = at; next < text.size() && isBlank(nextCodePoint(text, next));) at = next;
    if ((at == before && &word != words.data()) || !text.substr(at).starts_with(partOf(string, word))) return 0;
    at += word.size();
  }
  return static_cast<int>(at);
}

}  // namespace

bool isWithinWord(std::string_view text, int byte) {
  if (byte == 0 || byte == std::ssize(text)) return false;
  const auto isLetter = [](int character) {
    return u_isalnum(character) && u_getIntPropertyValue(character, UCHAR_EAST_ASIAN_WIDTH) != U_EA_WIDE &&
           u_getIntPropertyValue(character, UCHAR_LINE_BREAK) != U_LB_COMPLEX_CONTEXT;
  };
  return splitsAccent(text, byte) ||
         (isLetter(firstCodePoint(text.substr(byte))) && isLetter(lastCodePoint(text.substr(0, byte))));
}

LooseText::LooseText(std::string_view text) {
  for (std::size_t position = 0; position < text.size();) {
    const auto begin = static_cast<int>(position);
    appendLoosely(nextCodePoint(text, position), letters_);
    sources_.resize(letters_.size(), {begin, static_cast<int>(position)});
  }
}

std::optional<Range> LooseText::bytesOf(Range letters) const {
  const auto isEdge = [&](int at) { return at == 0 || at == std::ssize(sources_) || sources_[at - 1] != sources_[at]; };
  if (letters.size() == 0 || !isEdge(letters.begin) || !isEdge(letters.end)) return std::nullopt;
  return Range{sources_[letters.begin].begin, sources_[letters.end - 1].end};
}

Range LooseText::lettersOf(Range bytes) const {
  const auto at = [&](int byte) {
    return static_cast<int>(std::ranges::lower_bound(sources_, byte, {}, &Range::begin) - sources_.begin());
  };
  return {at(bytes.begin), at(bytes.end)};
}

const LooseText& QuoteFinder::loose() { return loose_ ? *loose_ : loose_.emplace(text_); }

std::vector<QuoteFinder::Place> QuoteFinder::exactPlaces(std::string_view quote) const {
  const std::vector<Range> words = wordsBetweenBlanks(quote);
  std::vector<Place> found;
  for (std::size_t at = 0; !words.empty() && (at = text_.find(partOf(quote, words[0]), at)) != std::string::npos;
       ++at) {
    const Range place{static_cast<int>(at), endOfWords(quote, words, text_, at)};
    if (place.end == 0 || isWithinWord(text_, place.begin) || isWithinWord(text_, place.end)) continue;
    found.push_back({place});
    at = place.end - 1;
  }
  return found;
}

std::vector<Range> QuoteFinder::loosePlaces(std::string_view quote, Range letters, bool insideWords) {
  const std::string wanted = LooseText(quote).letters();
  const std::string_view searched = std::string_view(loose().letters()).substr(0, letters.end);
  const auto isEdge = [&](int byte) {
    return insideWords ? mayFollowParticle(text_, byte) : !isWithinWord(text_, byte);
  };
  std::vector<Range> found;
  for (std::size_t at = letters.begin; !wanted.empty() && (at = searched.find(wanted, at)) != std::string::npos; ++at) {
    const std::optional<Range> bytes = loose().bytesOf({static_cast<int>(at), static_cast<int>(at + wanted.size())});
    if (!bytes || !isEdge(bytes->begin) || !isEdge(bytes->end)) continue;
    found.push_back(*bytes);
    at += wanted.size() - 1;
  }
  return found;
}

std::vector<QuoteFinder::Place> QuoteFinder::places(std::string_view quote, std::size_t wanted) {
  std::vector<Place> found = exactPlaces(quote);
  for (const bool insideWords : {false, true}) {
    // A string that is only given twice must not reach for "us" beside "US".
    if (found.size() >= (insideWords ? wanted : 1)) continue;
    for (const Range bytes : loosePlaces(quote, {0, static_cast<int>(loose().letters().size())}, insideWords)) {
      const bool isInside = isWithinWord(text_, bytes.begin) || isWithinWord(text_, bytes.end);
      if (isInside == insideWords) found.push_back({bytes, true});
    }
  }
  std::ranges::sort(found, {}, [](const Place& place) { return place.bytes.begin; });
  return found;
}

std::optional<Range> QuoteFinder::nearest(std::string_view quote, Range letters, int expected) {
  const std::vector<Range> found = loosePlaces(quote, letters, /*insideWords=*/true);
  if (found.empty()) return std::nullopt;
  return std::ranges::min(found, {}, [&](Range bytes) { return std::abs(loose().lettersOf(bytes).begin - expected); });
}

}  // namespace tagscope
