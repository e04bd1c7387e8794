#include "analysis/suspects.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/mention_index.h"
#include "base/strings.h"

namespace tagscope {
namespace {

/// For a run that does not say, and for a span's absence, which has no probability.
constexpr double kUsualProbability = 0.9;

struct Votes {
  double weight = 0;
  double weightedProbability = 0;
  double besideGold = 0;  ///< The weight of the runs that have all the gold there too.
};

/// Those of `spans` at these tokens that `other` lacks.
Spans unmatchedAt(const Text& text, const Tagging& spans, Range tokens, const Tagging& other) {
  Spans there = overlapping(text, spans.spans, tokens);
  std::erase_if(there, [&](const Span& span) {
    return containsSpan(other.spans, span.shifted(0, other.labels.find(spans.labels[span.label])));
  });
  return there;
}

void addVotes(const Split& test, const Prediction& run, double weight, std::map<Correction, Votes>& votes) {
  const auto vote = [&](const Correction& correction, double probability) {
    votes[correction].weight += weight;
    votes[correction].weightedProbability += weight * probability;
  };
  const Tagging& found = run.tagging;
  for (std::size_t i = 0; i < found.spans.size(); ++i) {
    const Span& span = found.spans[i];
    const std::string& label = found.labels[span.label];
    if (!span.fitsTokens() || containsSpan(test.gold.spans, {span.begin, span.end, test.gold.labels.find(label)}))
      continue;
    vote({span.begin, span.end, label}, run.probabilities.empty() ? kUsualProbability : run.probabilities[i]);
    if (unmatchedAt(test.text, test.gold, span.tokens(), found).empty())
      votes[{span.begin, span.end, label}].besideGold += weight;
  }
  const bool nests = isNested(found.spans);
  for (const Span& span : test.gold.spans) {
    // No flat tagger speaks against a mention that it could not have found.
    const bool isPassedOver = nests ? spansAt(found.spans, span.tokens()).empty() &&
                                          unmatchedAt(test.text, found, span.tokens(), test.gold).empty()
                                    : overlapping(test.text, found.spans, span.tokens()).empty();
    if (span.fitsTokens() && isPassedOver) vote({span.begin, span.end, "O"}, kUsualProbability);
  }
}

Suspect::Kind kindOf(const Correction& correction, const Votes& votes, const Split& test) {
  using enum Suspect::Kind;
  if (correction.label == "O") return Spurious;
  if (!spansAt(test.gold.spans, correction.tokens()).empty()) return Label;
  return 2 * votes.besideGold > votes.weight ? Missing : Boundary;
}

/// Roughly the chance that the gold is wrong. How train labels the string plays no part, since taggers that only repeat
/// their training agree for no good reason.
double scoreOf(const Suspect& suspect) {
  // Annotators overlook names far more often than they invent them.
  constexpr std::array kChanceByKind{0.4, 0.65, 0.3, 0.2};
  // Nearly all probabilities are above 0.9, so they count on a logarithmic scale, up to 0.999.
  const double sureness = std::min(-std::log10(std::max(1 - suspect.probability, 1e-9)), 3.0) / 3;
  const double chance = kChanceByKind[static_cast<std::size_t>(suspect.kind)];
  // A document that contradicts itself triples the odds.
  const double odds = chance / (1 - chance) * (suspect.suggestedInDocument ? 3 : 1) * 3 * sureness;
  return std::pow(suspect.agreement, 2) * odds / (1 + odds);
}

/// How the corpus labels a suspect's string elsewhere. It reads the places of each string once, since a frequent word
/// has as many suspects as places.
class Elsewhere {
 public:
  explicit Elsewhere(const Corpus& corpus)
      : test_(corpus.test), indexes_{MentionIndex(corpus.train), MentionIndex(corpus.dev), MentionIndex(corpus.test)} {}

  void addEvidence(Suspect& suspect) {
    const Range tokens = suspect.suggestion.tokens();
    const auto [entry, isNew] = known_.try_emplace(foldCase(test_.text.joined(tokens, "\t")));
    if (isNew) entry->second = read(tokens);
    const auto& [counts, inDocuments] = entry->second;
    const auto count = [&](const std::string& label, int times) {
      (label == suspect.suggestion.label ? suspect.suggestedElsewhere : suspect.otherwiseElsewhere) += times;
    };
    for (const auto& [label, times] : counts) count(label, times);
    for (const std::string& label : indexes_.back().labelsAt(tokens)) count(label, -1);
    suspect.suggestedInDocument = inDocuments.contains({documentOf(tokens), suspect.suggestion.label});
  }

 private:
  struct Labels {
    std::map<std::string, int> counts;
    std::set<std::pair<int, std::string>> inDocuments;  ///< Of the test split.
  };

  int documentOf(Range tokens) const { return test_.text.documentOf(test_.text.sentenceOf(tokens.begin)); }

  Labels read(Range tokens) const {
    Labels found;
    for (const MentionIndex& index : indexes_) {
      for (const Range place : index.placesOf(test_.text, tokens)) {
        for (const std::string& label : index.labelsAt(place)) {
          ++found.counts[label];
          if (&index == &indexes_.back()) found.inDocuments.emplace(documentOf(place), label);
        }
      }
    }
    return found;
  }

  const Split& test_;
  std::array<MentionIndex, kSplitNames.size()> indexes_;
  std::map<std::string, Labels> known_;
};

}  // namespace

bool suggests(const Text& text, const Tagging& run, const Correction& correction) {
  if (correction.label == "O")
    return overlapping(text, run.spans, correction.tokens()).empty() ||
           (spansAt(run.spans, correction.tokens()).empty() && isNested(run.spans));
  return containsSpan(run.spans, {correction.begin, correction.end, run.labels.find(correction.label)});
}

std::vector<Suspect> findSuspects(const Corpus& corpus, const std::vector<std::vector<Prediction>>& systems) {
  std::map<Correction, Votes> votes;
  for (const std::vector<Prediction>& runs : systems) {
    for (const Prediction& run : runs)
      addVotes(corpus.test, run, 1.0 / static_cast<double>(systems.size() * runs.size()), votes);
  }
  Elsewhere elsewhere(corpus);
  const Vocabulary labels(corpus.labels());
  std::vector<Suspect> suspects;
  for (const auto& [correction, vote] : votes) {
    const bool isCorpusLabel = correction.label == "O" || correction.label.empty() || labels.contains(correction.label);
    if (vote.weight <= 0.5 + 1e-9 || !isCorpusLabel) continue;
    Suspect& suspect = suspects.emplace_back(correction, kindOf(correction, vote, corpus.test),
                                             std::min(vote.weight, 1.0), vote.weightedProbability / vote.weight);
    elsewhere.addEvidence(suspect);
    suspect.score = scoreOf(suspect);
  }
  std::ranges::stable_sort(suspects, std::greater(), &Suspect::score);
  return suspects;
}

}  // namespace tagscope
