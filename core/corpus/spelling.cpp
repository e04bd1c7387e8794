#include "corpus/spelling.h"

#include <unicode/uchar.h>
#include <unicode/uscript.h>

#include <algorithm>

#include "base/random.h"
#include "base/strings.h"

namespace tagscope {
namespace {

constexpr std::int64_t kFewestWords = 30;

double shareOf(std::int64_t part, std::int64_t whole) { return static_cast<double>(part) / static_cast<double>(whole); }

std::string unlikeInScript(const Spelling& text, const Spelling& learnt) {
  constexpr double kUnknown = 0.02;
  std::int64_t words = 0, learntWords = 0;
  for (const auto& [script, count] : text.scripts) words += count;
  for (const auto& [script, count] : learnt.scripts) learntWords += count;
  if (words < kFewestWords || learntWords == 0) return {};
  const auto mainOf = [](const Spelling& each) {
    return std::ranges::max_element(each.scripts, {}, [](const auto& entry) { return entry.second; })->first;
  };
  const auto known = learnt.scripts.find(mainOf(text));
  if (known != learnt.scripts.end() && shareOf(known->second, learntWords) >= kUnknown) return {};
  return fmt::format("the text is mostly in the {} script, but the tagger learnt from the {}", mainOf(text),
                     mainOf(learnt));
}

}  // namespace

void Spelling::add(const Text& text) {
  std::vector<int> counts(text.types().size());
  for (int i = 0; i < text.tokenCount(); ++i) ++counts[text.typeOf(i)];
  for (int type = 0; type < text.types().size(); ++type) {
    const std::string& word = text.types()[type];
    if (!u_isalpha(firstCodePoint(word))) continue;
    bool hasCapital = false, hasSmall = false;
    for (std::size_t at = 0; at < word.size();) {
      const int character = nextCodePoint(word, at);
      hasCapital = hasCapital || u_isupper(character);
      hasSmall = hasSmall || u_islower(character);
    }
    casedWords += hasCapital || hasSmall ? counts[type] : 0;
    withCapital += hasCapital ? counts[type] : 0;
    withSmallLetter += hasSmall ? counts[type] : 0;
    UErrorCode status = U_ZERO_ERROR;
    scripts[uscript_getName(uscript_getScript(firstCodePoint(word), &status))] += counts[type];
  }
}

std::string Spelling::unlike(const Spelling& learnt) const {
  constexpr double kHardlyAny = 0.01, kSome = 0.03;
  if (std::string note = unlikeInScript(*this, learnt); !note.empty() || casedWords < kFewestWords) return note;
  const bool isKnown = !learnt.scripts.empty();
  if (isKnown && learnt.casedWords < kFewestWords) return {};
  const auto lacks = [](const Spelling& one, const Spelling& other, std::int64_t Spelling::* words) {
    return shareOf(one.*words, one.casedWords) < kHardlyAny &&
           (other.casedWords == 0 || shareOf(other.*words, other.casedWords) > kSome);
  };
  const char* const tagger = isKnown ? "the tagger learnt from text that has them, and may miss most names"
                                     : "a tagger that learnt from text with them misses most names";
  if (lacks(*this, learnt, &Spelling::withCapital)) return fmt::format("the text has hardly any capitals; {}", tagger);
  if (lacks(*this, learnt, &Spelling::withSmallLetter))
    return fmt::format("the text has hardly any small letters; {}", tagger);
  if (isKnown && lacks(learnt, *this, &Spelling::withCapital))
    return "the text has capitals, but the tagger learnt from text in lower case";
  return {};
}

Split recased(Split split, double share) {
  Text& text = split.text;
  for (int sentence = 0; share > 0 && sentence < text.sentenceCount(); ++sentence) {
    std::uint64_t hash = 0;
    for (const unsigned char byte : text.joined(text.tokensOf(sentence))) hash = Random(hash + byte).next();
    if (const double draw = Random(hash).uniform(); draw < share)
      text.respell(text.tokensOf(sentence), 3 * draw < share ? upperCase : lowerCase);
  }
  return split;
}

}  // namespace tagscope
