#include "corpus/overlap.h"

#include <algorithm>

#include "base/errors.h"
#include "base/strings.h"

namespace tagscope {

SentenceSet::SentenceSet(const Text& text, int shortest) {
  Vocabulary folded;
  const std::vector<int> words = foldedWords(text, folded);
  for (int sentence = 0; sentence < text.sentenceCount(); ++sentence) {
    const Range tokens = text.tokensOf(sentence);
    if (tokens.size() < shortest) continue;
    std::string letters;
    for (int token = tokens.begin; token < tokens.end; ++token) letters += folded[words[token]];
    sentences_.push_back({.hash = std::hash<std::string>()(letters), .tokens = tokens.size()});
  }
  std::ranges::sort(sentences_, {}, &Sentence::hash);
}

double SentenceSet::shareIn(const std::vector<const SentenceSet*>& others) const {
  double all = 0, shared = 0;
  for (const Sentence& sentence : sentences_) {
    const auto hasIt = [&](const SentenceSet* other) {
      return std::ranges::binary_search(other->sentences_, sentence.hash, {}, &Sentence::hash);
    };
    all += sentence.tokens;
    shared += std::ranges::any_of(others, hasIt) ? sentence.tokens : 0;
  }
  return all == 0 ? 0 : shared / all;
}

void checkApart(const NamedText& held, const std::vector<NamedText>& others) {
  constexpr int kShortestSentence = 5;
  const SentenceSet own(*held.text, kShortestSentence);
  std::vector<SentenceSet> sets;
  sets.reserve(others.size());
  std::vector<const SentenceSet*> sharing;
  std::vector<std::string> names;
  for (const NamedText& other : others) {
    if (own.shareIn({&sets.emplace_back(*other.text)}) == 0) continue;
    sharing.push_back(&sets.back());
    names.push_back(other.name);
  }

  const double share = own.shareIn(sharing);
  if (share <= kLargestOverlap) return;
  throw InputError(fmt::format("{:.0f}% of {} is also in {}, so scores on it would be too high; keep them apart",
                               100 * share, held.name, listed(names, "or")),
                   {{"if you mean it, use", "allow-overlap"}});
}

void checkSplitsApart(const Corpus& corpus) {
  const NamedText train{"the train split", &corpus.train.text}, dev{"the dev split", &corpus.dev.text},
      test{"the test split", &corpus.test.text};
  checkApart(test, {train, dev});
  checkApart(dev, {train, test});
}

}  // namespace tagscope
