#include "analysis/suspects.h"

#include <algorithm>
#include <cmath>

#include "analysis/mention_index.h"

namespace tagscope {
namespace {

/// For a run that does not say, and for a span's absence, which has no probability.
constexpr double kUsualProbability = 0.9;

struct Votes {
  double weight = 0;
  double weightedProbability = 0;
};

void addVotes(const Split& test, const Prediction& run, double weight, std::map<Correction, Votes>& votes) {
  const auto vote = [&](const Correction& correction, double probability) {
    votes[correction].weight += weight;
    votes[correction].weightedProbability += weight * probability;
  };
  const Tagging& found = run.tagging;
  for (std::size_t i = 0; i < found.spans.size(); ++i) {
    const Span& span = found.spans[i];
    const std::string& label = found.labels[span.label];
    if (span.fitsTokens() && !containsSpan(test.gold.spans, {span.begin, span.end, test.gold.labels.find(label)}))
      vote({span.begin, span.end, label}, run.probabilities.empty() ? kUsualProbability : run.probabilities[i]);
  }
  for (const Span& span : test.gold.spans) {
    // No flat tagger speaks against a mention that it could not have found.
    if (span.fitsTokens() && overlapping(test.text, found.spans, span.tokens()).empty())
      vote({span.begin, span.end, "O"}, kUsualProbability);
  }
}

Suspect::Kind kindOf(const Correction& correction, const Split& test) {
  using enum Suspect::Kind;
  if (correction.label == "O") return Spurious;
  if (!spansAt(test.gold.spans, correction.tokens()).empty()) return Label;
  return overlapping(test.text, test.gold.spans, correction.tokens()).empty() ? Missing : Boundary;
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

bool isSuggestedInDocument(const Correction& correction, const Split& test, const MentionIndex& index) {
  const auto documentOf = [&](int token) { return test.text.documentOf(test.text.sentenceOf(token)); };
  return std::ranges::any_of(index.placesOf(test.text, correction.tokens()), [&](Range place) {
    if (place == correction.tokens() || documentOf(place.begin) != documentOf(correction.begin)) return false;
    return correction.label == "O"
               ? overlapping(test.text, test.gold.spans, place).empty()
               : containsSpan(test.gold.spans, {place.begin, place.end, test.gold.labels.find(correction.label)});
  });
}

}  // namespace

std::vector<Suspect> findSuspects(const Corpus& corpus, const std::vector<std::vector<Prediction>>& systems) {
  std::map<Correction, Votes> votes;
  for (const std::vector<Prediction>& runs : systems) {
    for (const Prediction& run : runs)
      addVotes(corpus.test, run, 1.0 / static_cast<double>(systems.size() * runs.size()), votes);
  }
  const std::array indexes{MentionIndex(corpus.train), MentionIndex(corpus.dev), MentionIndex(corpus.test)};
  const Vocabulary labels(corpus.labels());
  std::vector<Suspect> suspects;
  for (const auto& [correction, vote] : votes) {
    const bool isCorpusLabel = correction.label == "O" || correction.label.empty() || labels.contains(correction.label);
    if (vote.weight <= 0.5 + 1e-9 || !isCorpusLabel) continue;
    Suspect& suspect = suspects.emplace_back(correction, kindOf(correction, corpus.test), std::min(vote.weight, 1.0),
                                             vote.weightedProbability / vote.weight);
    for (const MentionIndex& index : indexes) {
      for (const auto& [label, count] : index.labelsOf(corpus.test.text, correction.tokens()))
        (label == correction.label ? suspect.suggestedElsewhere : suspect.otherwiseElsewhere) += count;
    }
    suspect.suggestedInDocument = isSuggestedInDocument(correction, corpus.test, indexes.back());
    suspect.score = scoreOf(suspect);
  }
  std::ranges::stable_sort(suspects, std::greater(), &Suspect::score);
  return suspects;
}

}  // namespace tagscope
