#pragma once

#include <map>
#include <string_view>

#include "settings/system.h"
#include "store/records.h"

namespace tagscope {

/// Systems that differ in k alone, taken as one: on each corpus, the k above 1 with the best mean dev score.
struct Sweep {
  struct Choice {
    std::string system;
    int k = 0;
    bool operator==(const Choice&) const = default;
  };

  std::string name;
  std::map<std::string, Choice, std::less<>> choices;  ///< By corpus.

  bool operator==(const Sweep&) const = default;
};

/// The study's records, with its systems parsed, its outdated runs marked and its sweeps found.
struct Contents {
  std::vector<CorpusRecord> corpora;
  std::vector<System> systems;
  std::vector<RunRecord> runs;
  std::vector<Sweep> sweeps;

  static Contents of(Records records);

  /// Null if there is none.
  const CorpusRecord* findCorpus(std::string_view name) const;
  const System* findSystem(std::string_view name) const;
  const Sweep* findSweep(std::string_view name) const;
  const RunRecord* findRun(std::string_view corpus, std::string_view system, int seed) const;
  const RunRecord* findRun(std::optional<std::int64_t> id) const;
  /// In any state.
  std::vector<const RunRecord*> runsOf(const SystemOnCorpus& place) const;
  /// The run whose predictions a copy has, or else the run itself.
  const RunRecord& originalOf(const RunRecord& run) const;
  /// Whether its model learnt from its own corpus, or from the one that that is a corrected copy of.
  bool wasTrainedThere(const RunRecord& run) const { return originalOf(run).origin == Origin::Trained; }
  /// How much of its corpus's train split the model behind it learnt from. 1 for one from elsewhere.
  double trainShareOf(const RunRecord& run) const;
  /// These throw an InputError that lists the names there are.
  const CorpusRecord& corpus(std::string_view name) const;
  const System& system(std::string_view name) const;

  /// The names of the systems, and then of the sweeps. The functions below take either.
  std::vector<std::string> comparables() const;
  void checkComparable(std::string_view name) const;
  /// Its place among the comparables, by which every chart gives it the same colour.
  int numberOf(std::string_view name) const;
  /// The system that a name stands for on a corpus. Null if there is none.
  const System* systemOn(std::string_view corpus, std::string_view name) const;
  /// The name as it is shown, with a control marked as one.
  std::string titleOf(const std::string& name) const;
  bool isControl(std::string_view name) const;
  bool hasResults(std::string_view system) const;
  std::vector<const RunRecord*> finishedRuns(std::string_view corpus, std::string_view system) const;
  /// Without a seed, the run with the best dev score. Throws an InputError if there is no such finished run.
  const RunRecord& chosenRun(std::string_view corpusName, std::string_view systemName,
                             std::optional<int> seed = {}) const;

  /// It takes a name to stand for one system.
  bool operator==(const Contents& other) const { return corpora == other.corpora && runs == other.runs; }
};

}  // namespace tagscope
