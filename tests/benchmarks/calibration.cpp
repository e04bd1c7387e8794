#include <iostream>

#include "analysis/significance.h"
#include "base/strings.h"
#include "report/table.h"
#include "study/compare/comparing.h"
#include "study/runs/editing.h"
#include "tests/benchmarks/benchmarks.h"
#include "tests/support/simulation.h"

namespace tagscope::benchmarks {
namespace {

constexpr int kTrials = 400, kTrialsWithoutBuckets = 2000;

void addRow(Table& table, const std::string& name, const Rates& rates) {
  Table::Row& row = table.rows.emplace_back(1, name);
  for (const double share : {rates.starred, rates.claimed, rates.covers, rates.excludesZero, rates.overallStarred,
                             rates.standsOut, rates.lengthStandsOut, rates.meanStandsOut, rates.meansHoldZero})
    row.push_back(Table::Entry::number(100 * share, 1));
  row.push_back(Table::Entry::number(rates.detectable));
  std::cerr << name << '\n';
}

Table ratesTable() {
  return {"Per cent of the trials",
          {"Case", "Anything", "Claim", "Covers", "Not zero", "Overall star", "Stands out", "sLen", "A mean stands out",
           "Means hold 0", "Detectable"}};
}

}  // namespace

void calibration(const Setup&) {
  Table table = ratesTable();
  std::uint64_t seed = 0;
  const auto add = [&](const std::string& what, const Scenario& scenario, int trials,
                       const CompareOptions& options = {}) {
    const Rates rates = simulate(scenario, trials, options, ++seed);
    addRow(
        table,
        fmt::format("{}: {} × {} documents, {} × {}, spread {}, interaction {}", what, scenario.corpora,
                    scenario.documents, scenario.seeds, nameOf(scenario.basis), scenario.spread, scenario.interaction),
        rates);
    return rates;
  };
  // Buckets are tested only after an overall star, so they add no trial to the false alarms.
  const CompareOptions overall = CompareOptions().overallOnly();
  for (const int corpora : {1, 6}) {
    for (const int documents : {5, 10, 40, 231}) {
      for (const auto& [basis, seeds, spread] : {std::tuple(Basis::Seeds, 2, 1.0),
                                                 {Basis::Seeds, 3, 0.0},
                                                 {Basis::Seeds, 3, 1.0},
                                                 {Basis::Fixed, 1, 0.0},
                                                 {Basis::SameWeights, 3, 0.0}}) {
        add("no difference",
            {.documents = documents,
             .seeds = seeds,
             .spread = spread,
             .corpora = corpora,
             .interaction = 2,
             .basis = basis},
            kTrialsWithoutBuckets, overall);
      }
    }
  }
  for (const double interaction : {0.0, 2.0})
    add("gain of 2", {.gain = 2, .interaction = interaction}, kTrialsWithoutBuckets, overall);
  for (const int documents : {10, 40, 231}) {
    Scenario scenario{.documents = documents, .interaction = 2};
    scenario.gain = simulate(scenario, kTrials, overall).detectable;
    add("detectable", scenario, kTrials, overall);
  }
  add("8 in every bucket", {.dropped = 0.16}, kTrials);
  for (const double spread : {0.5, 1.0})
    add("10 in short sentences", {.spread = spread, .dropped = 0.185, .droppedUpToLength = 9, .interaction = 2},
        kTrials);
  for (const int documents : {10, 40}) {
    const Scenario equal{.documents = documents, .corpora = 4, .interaction = 2};
    add("no difference, with means", equal, kTrials);
    const Scenario even{.documents = documents, .dropped = 0.16, .corpora = 4};
    add("8 in every bucket, with means", even, kTrials);
  }
  std::cout << table.toText();
}

namespace {

void seedsWithFolds(const Setup& setup, int folds) {
  ReadReport report;
  const std::shared_ptr<Study> study = Study::openOrCreate(setup.scratch / fmt::format("seeds-{}.tagscope", folds));
  addCorpus(
      *study,
      readCorpus({.name = "wikigold", .train = setup.data / "wikigold/wikigold.conll.txt", .folds = folds}, report));
  runTagscope({"train", study->path(), "--corpus", "wikigold", "--name", "a", "--seeds", "1-10", "--hidden", "32",
               "--chars", "none", "--epochs", "12", "--lr", "0.01", "--vectors",
               setup.data / "vectors/en-100d.txt.gz"});
  const Contents contents = study->contents();
  std::vector<Tagging> runs = study->testTaggings(contents, "wikigold", "a");

  Table table = ratesTable();
  Random random(1);
  for (const int each : {1, 2, 3, 5}) {
    const auto trial = [&] {
      random.shuffle(runs);
      const auto middle = runs.begin() + each;
      const auto pairing =
          std::make_shared<Pairing>(study->profile(contents.corpora.front()), std::vector(runs.begin(), middle),
                                    std::vector(middle, middle + each));
      Comparison comparison{.corpora = {compareOnCorpus(pairing, {})}};
      judge(comparison, {});
      return comparison;
    };
    addRow(table, fmt::format("WikiGold, {} folds, {} real seeds each", folds, each), ratesOf(kTrials, trial, 0));
  }
  std::cout << table.toText();
}

}  // namespace

void seeds(const Setup& setup) {
  for (const int folds : {0, 5}) seedsWithFolds(setup, folds);
}

}  // namespace tagscope::benchmarks
