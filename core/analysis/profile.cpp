#include "analysis/profile.h"

#include <algorithm>

#include "base/strings.h"
#include "corpus/folds.h"
#include "corpus/train_share.h"

namespace tagscope {

namespace {

/// Short sentences recur by chance, so they show that text is shared only where there are few others.
int shortestTelling(const Text& text) {
  constexpr int kLongEnough = 8;
  const int sentences = std::max(1, text.sentenceCount());
  return std::min(kLongEnough, (text.tokenCount() + sentences - 1) / sentences);
}

}  // namespace

Profile::Profile(std::shared_ptr<const Corpus> corpus, SplitName split, double trainShare)
    : corpus_(std::move(corpus)),
      split_(split),
      labels_(corpus_->labels()),
      gold_(corpus_->split(split).gold.spansIn(labels_)),
      testSentences_(text(), shortestTelling(text())),
      evidence_(text()) {
  for (int fold = 1, folds = text().foldCount(); fold <= folds; ++fold)
    ownTrains_.push_back(shareOf(corpusOfFold(*corpus_, fold).train, trainShare));
  const bool hasFolds = !ownTrains_.empty();
  if (!hasFolds && trainShare < 1) ownTrains_.push_back(shareOf(corpus_->train, trainShare));
  for (const Split& train : ownTrains_.empty() ? std::span(&corpus_->train, 1) : std::span<const Split>(ownTrains_))
    training_.emplace_back(train.text, foldedWords(train.text, folded_), train.gold.spansIn(labels_), task());
  words_ = foldedWords(text(), folded_);
  positionsOfWord_.resize(folded_.size());

  for (int sentence = 0; sentence < text().sentenceCount(); ++sentence) {
    const Range tokens = text().tokensOf(sentence);
    const int fold = hasFolds ? text().foldOf(sentence) - 1 : 0;
    double inSpans = 0, unknown = 0;
    for (int covered = 0; const Span& span : spansWithin(gold_, tokens)) {
      inSpans += std::max(0, span.end - std::max(covered, span.begin));
      covered = std::max(covered, span.end);
    }
    for (int i = tokens.begin; i < tokens.end; ++i) {
      unknown += training_[fold].knows(words_[i]) ? 0 : 1;
      sentenceOfToken_.push_back(sentence);
      positionsOfWord_[words_[i]].push_back(i);
    }
    sentences_.push_back({tokens.size(), inSpans / tokens.size(), unknown / tokens.size(), fold});
  }
}

std::vector<Range> Profile::otherMentions(Range tokens, int reach) const {
  const int sentence = sentenceOf(tokens.begin);
  const Range document = text().sentencesOf(text().documentOf(sentence));
  const int first = text().tokensOf(sentence - std::min(reach, sentence - document.begin)).begin;
  const int last = text().tokensOf(sentence + std::min(reach, document.end - 1 - sentence)).end - tokens.size();

  std::vector<Range> mentions;
  const std::vector<int>& starts = positionsOfWord_[words_[tokens.begin]];
  for (auto start = std::ranges::lower_bound(starts, first); start != starts.end() && *start <= last; ++start) {
    const Range other{*start, *start + tokens.size()};
    const bool apart = other.end <= tokens.begin || other.begin >= tokens.end;
    if (apart && sentenceOf(other.begin) == sentenceOf(other.end - 1) &&
        std::ranges::equal(wordsOf(other), wordsOf(tokens))) {
      mentions.push_back(other);
    }
  }
  return mentions;
}

Pairing::Pairing(std::shared_ptr<const Profile> corpusProfile, const std::vector<Tagging>& baselineSeeds,
                 const std::vector<Tagging>& candidateSeeds)
    : profile(std::move(corpusProfile)), labels(profile->labels()) {
  for (const Tagging& tagging : baselineSeeds) baseline.push_back(tagging.spansIn(labels));
  for (const Tagging& tagging : candidateSeeds) candidate.push_back(tagging.spansIn(labels));
  baselineProbabilities.resize(baseline.size());
  candidateProbabilities.resize(candidate.size());
}

bool Pairing::sharesWeightsWith(const Pairing& other) const {
  const auto hasIt = [&](const std::string& model) {
    return other.baselineModels.contains(model) || other.candidateModels.contains(model);
  };
  return std::ranges::any_of(baselineModels, hasIt) || std::ranges::any_of(candidateModels, hasIt);
}

}  // namespace tagscope
