#include "corpus/breaks.h"

#include <unicode/brkiter.h>
#include <unicode/resbund.h>
#include <unicode/uchar.h>
#include <unicode/utext.h>

#include <algorithm>
#include <array>
#include <memory>
#include <stdexcept>

#include "base/strings.h"
#include "base/vocabulary.h"

namespace tagscope {
namespace {

void checkIcu(UErrorCode status) {
  if (U_FAILURE(status)) throw std::runtime_error(std::string("ICU cannot split text: ") + u_errorName(status));
}

/// All of the English list, which lacks even "Dr." and "St.". Of the others, those that no plain word could be: short
/// titles, and words with a full stop within.
Vocabulary readAbbreviations() {
  // The lists have these too, though they far more often end an English sentence.
  const std::vector<std::string_view> words = splitAt(
      "Act. All. Ant. App. As. Bed. Ben. By. Cap. Card. DC. Do. Ed. Go. Hat. In. Is. Jam. Job. Joe. Kit. Link. Liv. "
      "Long. Mart. Max. OK. Ok. On. Or. PC. Pro. So. Sol. To. Up.",
      ' ');
  Vocabulary all;
  for (const std::string language : {"en", "de", "es", "fr", "it", "pt", "ru"}) {
    UErrorCode status = U_ZERO_ERROR;
    icu::ResourceBundle list = icu::ResourceBundle("ICUDATA-brkitr", language.c_str(), status)
                                   .get("exceptions", status)
                                   .get("SentenceBreak", status);
    checkIcu(status);
    while (list.hasNext()) {
      const icu::UnicodeString word = list.getNextString(status);
      const bool isTitle = word.length() <= 4 && u_isupper(word[0]) && !u_isupper(word[1]);
      std::string text;
      if (std::ranges::count(words, word.toUTF8String(text)) > 0) continue;
      if (language == "en" || language == "ru" || isTitle || word.indexOf(u'.') < word.length() - 1) all.add(text);
    }
  }
  return all;
}

/// Two or more, as in "J.M.".
bool areInitials(std::string_view word) {
  int count = 0;
  for (std::size_t at = 0; at < word.size(); ++at, ++count) {
    if (!u_isupper(nextCodePoint(word, at)) || !word.substr(at).starts_with('.')) return false;
  }
  return count > 1;
}

}  // namespace

std::vector<int> breaksIn(std::string_view text, Break kind) {
  constexpr std::array kMakers{icu::BreakIterator::createCharacterInstance, icu::BreakIterator::createWordInstance,
                               icu::BreakIterator::createSentenceInstance};
  thread_local std::array<std::unique_ptr<icu::BreakIterator>, kMakers.size()> iterators;
  UErrorCode status = U_ZERO_ERROR;
  std::unique_ptr<icu::BreakIterator>& iterator = iterators[static_cast<std::size_t>(kind)];
  if (!iterator) iterator.reset(kMakers[static_cast<std::size_t>(kind)](icu::Locale::getRoot(), status));
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): it is given the size.
  const icu::LocalUTextPointer view(utext_openUTF8(nullptr, text.data(), std::ssize(text), &status));
  checkIcu(status);
  iterator->setText(view.getAlias(), status);
  std::vector<int> breaks;
  for (int at = iterator->first(); at != icu::BreakIterator::DONE; at = iterator->next()) breaks.push_back(at);
  return breaks;
}

bool isAbbreviation(std::string_view word) {
  // ICU's own filter matches the end of a word, so that "DNA." would pass for "A.".
  static const Vocabulary known = readAbbreviations();
  return known.contains(word) || areInitials(word);
}

bool isAbbreviationOrTitle(std::string_view word) {
  static const std::vector<std::string_view> titles = splitAt(
      "Adm. Amb. Atty. Brig. Capt. Cmdr. Col. Cpl. Det. Eq. Fig. Figs. Ft. Gen. Gov. Hon. Insp. Lt. Maj. Messrs. Mt. "
      "Pres. Pvt. Rep. Reps. Rev. Sen. Sens. Sgt. Supt. Vol. vs.",
      ' ');
  return isAbbreviation(word) || std::ranges::count(titles, word) > 0;
}

bool endsNoSentence(std::string_view word) {
  const bool hasInnerStop = word.size() > 1 && word.size() <= 8 && word[1] == '.' && u_isalpha(firstCodePoint(word));
  return hasInnerStop || word == "al." || word == "etc." || word.ends_with("..") || isAbbreviationOrTitle(word) ||
         isAbbreviationOrTitle(capitalised(word));
}

}  // namespace tagscope
