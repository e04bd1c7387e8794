#include "tests/support/simulation.h"

#include <algorithm>
#include <cmath>

#include "analysis/scores.h"
#include "analysis/significance.h"
#include "analysis/statistics.h"
#include "base/strings.h"
#include "wording/verdict.h"

namespace tagscope {
namespace {

constexpr int kLabels = 4, kStrings = 12'000;

/// What all runs of one system have in common.
struct SimulatedSystem {
  double level = 0;
  double dropped = 0;
  std::uint64_t ofDocuments = 0;
};

/// Low numbers are drawn most, about as words are.
int zipf(Random& random, int count, double offset) {
  return std::min(count - 1, static_cast<int>(offset * (std::pow(1 + count / offset, random.uniform()) - 1)));
}

class SimulatedCorpus {
 public:
  SimulatedCorpus(int documents, Random& random) {
    std::vector<double> ofString(kStrings);
    for (int string = 0; string < kStrings; ++string)
      ofString[string] = 0.8 * random.normal() + 0.12 * (std::log(string + 8) - 6.5);
    auto corpus = std::make_shared<Corpus>();
    corpus->name = fmt::format("c{}", random.next());
    corpus->train = writeSplit(150, random);
    strings_.clear();
    corpus->test = writeSplit(documents, random);
    profile_ = std::make_shared<Profile>(corpus);

    std::vector<double> ofDocument(documents);
    for (double& term : ofDocument) term = 0.35 * random.normal();
    for (std::size_t i = 0; i < strings_.size(); ++i)
      hardness_.push_back(ofString[strings_[i]] + ofDocument[documentOf(i)] + 0.45 * random.normal());
  }

  const std::shared_ptr<const Profile>& profile() const { return profile_; }

  /// How far below the candidate's level the baseline's must lie, for the true gain to be this many points.
  double levelsApart(double gain) const {
    constexpr int kRuns = 40, kRounds = 4;
    const auto meanScore = [&](double level) {
      Random random(1);
      double sum = 0;
      for (int i = 0; i < kRuns; ++i)
        sum += score(profile_->corpus().test.gold, run({.spread = 0}, {level}, random)).overall.f1();
      return sum / kRuns;
    };
    double apart = gain;
    for (int round = 0; round < kRounds && gain != 0; ++round)
      apart *= gain / (meanScore(apart / 2) - meanScore(-apart / 2));
    return apart;
  }

  Tagging run(const Scenario& scenario, const SimulatedSystem& system, Random& random) const {
    constexpr double kThreshold = 1.45, kPointsPerUnit = 13;
    const Tagging& gold = profile_->corpus().test.gold;
    const double points = system.level + scenario.spread * random.normal(),
                 quirks = scenario.basis == Basis::Seeds ? 0.25 : 0;
    const std::uint64_t ofStrings = random.next(), ofDocuments = random.next();
    Tagging found{gold.labels};
    for (std::size_t i = 0; i < gold.spans.size(); ++i) {
      const Span& span = gold.spans[i];
      const double ofDocument =
          scenario.interaction == 0 ? 0 : scenario.interaction * Random(system.ofDocuments + documentOf(i)).normal();
      const double margin = kThreshold + (points + ofDocument) / kPointsPerUnit - hardness_[i];
      const bool errs = margin < 1.5 && margin < quirks * Random(ofStrings + strings_[i]).normal() +
                                                     0.08 * Random(ofDocuments + documentOf(i)).normal() +
                                                     0.25 * random.normal();
      if (!errs) {
        if (system.dropped == 0 || profile_->factsAt(span.begin).length > scenario.droppedUpToLength ||
            !random.chance(system.dropped))
          found.spans.push_back(span);
      } else if (const double kind = random.uniform(); kind < 0.55) {
        found.spans.push_back({span.begin, span.end, (span.label + 1) % kLabels});
      } else if (kind < 0.75) {
        found.spans.push_back({span.begin, span.end + 1, span.label});
      } else if (kind >= 0.9) {
        found.spans.insert(found.spans.end(), {span, {span.end, span.end + 1, random.below(kLabels)}});
      }
    }
    return found;
  }

 private:
  int documentOf(std::size_t span) const {
    return profile_->text().documentOf(profile_->sentenceOf(profile_->gold()[span].begin));
  }

  Split writeSplit(int documents, Random& random) {
    Split split{.gold = {Vocabulary({"A", "B", "C", "D"})}};
    const auto addWords = [&](int count) {
      for (int i = 0; i < count; ++i) split.text.addToken(fmt::format("w{}", zipf(random, 8000, 2)));
    };
    for (int document = 0; document < documents; ++document) {
      const std::size_t first = strings_.size();
      for (long sentence = std::max(2L, std::lround(std::exp(2.45 + 0.7 * random.normal()))); sentence > 0;
           --sentence) {
        for (int mention = random.pick(std::array{0, 0, 1, 1, 1, 2, 2, 2, 3, 4}); mention > 0; --mention) {
          const bool repeats = strings_.size() > first && random.chance(0.3);
          const int string =
              repeats ? strings_[first + random.below(strings_.size() - first)] : zipf(random, kStrings, 8);
          strings_.push_back(string);
          Random spelling(string);
          const int begin = split.text.tokenCount(), length = spelling.pick(std::array{1, 1, 1, 1, 1, 1, 2, 2, 2, 3}),
                    label = spelling.below(kLabels);
          for (int i = 0; i < length; ++i) split.text.addToken(fmt::format("N{}-{}", string, i));
          split.gold.spans.push_back({begin, begin + length, random.chance(0.05) ? random.below(kLabels) : label});
          addWords(random.between(1, 2));
        }
        addWords(random.between(1, 7));
        split.text.endSentence();
      }
      split.text.endDocument();
    }
    return split;
  }

  std::shared_ptr<const Profile> profile_;
  std::vector<int> strings_;  ///< Of each test span.
  std::vector<double> hardness_;
};

}  // namespace

Rates ratesOf(int trials, const std::function<Comparison()>& trial, std::optional<double> truth) {
  Rates rates;
  std::vector<Cell> means;
  std::vector<double> gains, detectable;
  double bucketMeans = 0, coveringMeans = 0;
  const auto count = [&](double& rate, bool happened) { rate += happened ? 1.0 / trials : 0; };
  for (int i = 0; i < trials; ++i) {
    const Comparison comparison = trial();
    bool starred = false, standsOut = false, lengthStandsOut = false;
    for (const CorpusComparison& row : comparison.corpora) {
      starred = starred || row.overall.significant();
      for (const Panel& panel : row.panels) {
        starred = starred || std::ranges::any_of(panel.cells, &Cell::significant);
        standsOut = standsOut || std::ranges::any_of(panel.cells, &Cell::standsOut);
        lengthStandsOut = lengthStandsOut || (panel.attribute->name == "sLen" && panel.cells.front().standsOut);
      }
    }
    bool meanStandsOut = false;
    for (const Panel& panel : comparison.bucketMeans()) {
      starred = starred || std::ranges::any_of(panel.cells, &Cell::significant);
      meanStandsOut = meanStandsOut || std::ranges::any_of(panel.cells, &Cell::standsOut);
      for (const Cell& cell : panel.cells) {
        ++bucketMeans;
        coveringMeans += cell.low <= 0 && cell.high >= 0 ? 1 : 0;
      }
    }
    count(rates.meanStandsOut, meanStandsOut);
    const Verdict verdict = verdictOf(comparison);
    count(rates.starred, starred || meanStandsOut || standsOut || verdict.claims);
    const Cell& gain = comparison.mean();
    count(rates.overallStarred, gain.significant());
    count(rates.excludesZero, gain.low > 0 || gain.high < 0);
    count(rates.claimed, verdict.claims);
    count(rates.standsOut, standsOut);
    count(rates.lengthStandsOut, lengthStandsOut);
    gains.push_back(means.emplace_back(gain).delta);
    detectable.push_back(gain.detectable());
  }
  const double target = truth.value_or(mean(gains));
  for (const Cell& cell : means) count(rates.covers, cell.low <= target && target <= cell.high);
  if (bucketMeans > 0) rates.meansHoldZero = coveringMeans / bucketMeans;
  rates.detectable = median(detectable);
  return rates;
}

Rates simulate(const Scenario& scenario, int trials, CompareOptions options, std::uint64_t seed) {
  constexpr int kTrialsOnOneDraw = 50;
  options.fixed = scenario.basis == Basis::Fixed;
  Random random(seed);
  std::vector<SimulatedCorpus> corpora;
  std::vector<double> apart;
  int done = 0;
  const auto trial = [&] {
    // With few documents their sizes matter, so the corpora are drawn again. That is too slow with a gain to set.
    if (done++ % (scenario.gain == 0 ? kTrialsOnOneDraw : trials) == 0) {
      corpora.clear();
      apart.clear();
      for (int i = 0; i < scenario.corpora; ++i)
        apart.push_back(corpora.emplace_back(scenario.documents, random).levelsApart(scenario.gain));
    }

    Comparison comparison{"a", "b"};
    for (const SimulatedCorpus& corpus : corpora) {
      const double half = apart[comparison.corpora.size()] / 2;
      const SimulatedSystem worse{-half, scenario.dropped, random.next()}, better{half, 0, random.next()};
      std::vector<Tagging> baseline, candidate;
      for (int i = 0; i < scenario.seeds; ++i) {
        baseline.push_back(corpus.run(scenario, worse, random));
        candidate.push_back(corpus.run(scenario, better, random));
      }
      const auto pairing = std::make_shared<Pairing>(corpus.profile(), baseline, candidate);
      if (scenario.basis == Basis::SameWeights) pairing->baselineModels = pairing->candidateModels = {"one model"};
      comparison.corpora.push_back(compareOnCorpus(pairing, options));
    }
    judge(comparison, options);
    return comparison;
  };
  return ratesOf(trials, trial, scenario.gain == 0 && scenario.dropped == 0 ? std::optional(0.0) : std::nullopt);
}

}  // namespace tagscope
