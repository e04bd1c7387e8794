#pragma once

#include <memory>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "analysis/jackknife.h"
#include "analysis/training_counts.h"
#include "context/window_rules.h"
#include "corpus/corpus.h"
#include "corpus/overlap.h"

namespace tagscope {

struct SentenceFacts {
  int length = 0;
  double density = 0;
  double unknownShare = 0;
  int fold = 0;  ///< From 0, and 0 without folds.
};

/// All that attributes need to know about a corpus's test split, worked out once.
class Profile {
 public:
  /// For a system that learnt from this share of train.
  explicit Profile(std::shared_ptr<const Corpus> corpus, SplitName split = SplitName::Test, double trainShare = 1);

  const Corpus& corpus() const { return *corpus_; }
  Task task() const { return corpus_->task; }
  const Text& text() const { return corpus_->split(split_).text; }
  /// Sorted. They number the labels of `gold()` and of `trainingAt`.
  const Vocabulary& labels() const { return labels_; }
  const Spans& gold() const { return gold_; }
  const SentenceSet& testSentences() const { return testSentences_; }
  const EvidenceUnits& evidence() const { return evidence_; }

  bool hasTraining() const { return !corpus_->train.empty() || !ownTrains_.empty(); }
  /// What the model that tests this token was trained on, which with folds is not the same for all.
  const Split& trainSplitAt(int token) const {
    return ownTrains_.empty() ? corpus_->train : ownTrains_[factsAt(token).fold];
  }
  const TrainingCounts& trainingAt(int token) const { return training_[factsAt(token).fold]; }

  /// After case folding, numbered as in `trainingAt`.
  std::span<const int> wordsOf(Range tokens) const { return std::span(words_).subspan(tokens.begin, tokens.size()); }
  int sentenceOf(int token) const { return sentenceOfToken_[token]; }
  const SentenceFacts& factsAt(int token) const { return sentences_[sentenceOfToken_[token]]; }

  /// Other occurrences of the same words in the document, in text order, no further than `reach` sentences away.
  std::vector<Range> otherMentions(Range tokens, int reach) const;

 private:
  std::shared_ptr<const Corpus> corpus_;
  SplitName split_;
  Vocabulary folded_;
  Vocabulary labels_;
  std::vector<Split> ownTrains_;  ///< By fold. Empty if it is the corpus's train split.
  std::vector<TrainingCounts> training_;
  Spans gold_;
  std::vector<int> words_;
  std::vector<int> sentenceOfToken_;
  std::vector<SentenceFacts> sentences_;
  std::vector<std::vector<int>> positionsOfWord_;
  SentenceSet testSentences_;
  EvidenceUnits evidence_;
};

/// Two systems' test predictions on one corpus, one entry a seed, with all labels numbered alike.
struct Pairing {
  Pairing(std::shared_ptr<const Profile> corpusProfile, const std::vector<Tagging>& baselineSeeds,
          const std::vector<Tagging>& candidateSeeds);

  std::shared_ptr<const Profile> profile;
  Vocabulary labels;  ///< The profile's, then any that only a system uses.
  std::vector<Spans> baseline;
  std::vector<Spans> candidate;
  /// One for each of those spans, or none for a seed that has none.
  std::vector<std::vector<float>> baselineProbabilities;
  std::vector<std::vector<float>> candidateProbabilities;
  /// What stands for the trained models behind the runs. Empty if that is not known.
  std::set<std::string> baselineModels;
  std::set<std::string> candidateModels;

  /// Of a tagger that was not trained here. They make a span's place in its window an attribute.
  std::optional<WindowRule> windows;

  bool hasSameWeights() const { return !baselineModels.empty() && baselineModels == candidateModels; }
  bool sharesWeightsWith(const Pairing& other) const;
};

}  // namespace tagscope
