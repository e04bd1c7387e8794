#pragma once

// What a study holds, without the texts, predictions and weights.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/scores.h"
#include "base/sha256.h"
#include "corpus/corpus.h"

namespace tagscope {

struct SplitSize {
  int documents = 0;
  int sentences = 0;
  int tokens = 0;
  int spans = 0;

  static SplitSize of(const Split& split);
  bool operator==(const SplitSize&) const = default;
};

struct CorpusRecord {
  std::int64_t id = 0;  ///< Never used again, even after a deletion.
  std::string name;
  Task task = Task::Ner;
  std::string description;
  std::vector<std::string> labels;
  std::vector<std::string> notes;  ///< How its files were read.
  std::array<SplitSize, kSplitNames.size()> sizes;
  Fingerprints fingerprints;  ///< Of each split that it has, by name.

  const SplitSize& size(SplitName split) const { return sizes[static_cast<std::size_t>(split)]; }
  /// Of the task and all splits.
  std::string fingerprint() const;
  bool operator==(const CorpusRecord&) const = default;
};

/// By name, for each split that is not empty.
Fingerprints fingerprintsOf(const Corpus& corpus);

struct SystemRecord {
  std::string name;
  std::string settings;    ///< JSON. Empty for outside predictions.
  std::string voteOver;    ///< For a document vote, the name of its source.
  bool isControl = false;  ///< Not stored, but worked out by the study from the settings.

  bool operator==(const SystemRecord&) const = default;
};

enum class RunState : std::uint8_t { Running, Finished, Interrupted, Failed };
inline constexpr std::array kRunStateNames{"running", "finished", "interrupted", "failed"};
inline std::string nameOf(RunState state) { return kRunStateNames[static_cast<std::size_t>(state)]; }

struct RunRecord {
  std::int64_t id = 0;  ///< Never used again, even after a deletion.
  std::string corpus;
  std::string system;
  int seed = 1;
  RunState state = RunState::Finished;
  std::string note;     ///< Where it came from, or why it failed.
  std::string version;  ///< Of Tagscope.
  std::optional<int> bestEpoch;
  std::optional<double> dev;
  std::optional<double> test;
  std::optional<double> trainTokensPerSecond;
  std::optional<double> tagTokensPerSecond;
  bool hasModel = false;
  bool hasGates = false;
  std::vector<Epoch> curve;
  std::string origin;      ///< Equal for runs that come from the same weights, or from the same imported run.
  bool isControl = false;  ///< As its system is.
  bool hasProbabilities = false;
  std::string device = "cpu";  ///< Where it was last trained, and with how many threads.
  int threads = 1;
  int systemNumber = 0;  ///< See `Contents::numberOf`.
  /// Of its "corpus", of the "train" and "dev" splits of its model, and of the files that its settings name.
  Fingerprints fingerprints;
  std::optional<std::int64_t> source;  ///< The run that it was made from, and goes with.

  std::string systemTitle() const { return tagscope::systemTitle(system, isControl); }

  bool finished() const { return state == RunState::Finished; }
  /// Whether it keeps its corpus, system and seed from being used again.
  bool standing() const { return finished() || state == RunState::Running; }
  bool operator==(const RunRecord&) const = default;
};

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

/// Corpora and systems are in the order in which they were added, and runs by corpus, system and seed.
struct Contents {
  std::vector<CorpusRecord> corpora;
  std::vector<SystemRecord> systems;
  std::vector<RunRecord> runs;
  std::vector<Sweep> sweeps;  ///< Not stored, but worked out by the study.

  /// Null if there is none.
  const CorpusRecord* findCorpus(std::string_view name) const;
  const SystemRecord* findSystem(std::string_view name) const;
  const Sweep* findSweep(std::string_view name) const;
  const RunRecord* findRun(std::string_view corpus, std::string_view system, int seed) const;
  const RunRecord* findRun(std::optional<std::int64_t> id) const;
  /// These throw an InputError that lists the names there are.
  const CorpusRecord& corpus(std::string_view name) const;
  const SystemRecord& system(std::string_view name) const;

  /// The names of the systems, and then of the sweeps. The functions below take either.
  std::vector<std::string> comparables() const;
  void checkComparable(std::string_view name) const;
  /// Its place among the comparables, by which every chart gives it the same colour.
  int numberOf(std::string_view name) const;
  /// The system that a name stands for on a corpus. Null if there is none.
  const SystemRecord* systemOn(std::string_view corpus, std::string_view name) const;
  /// The name as it is shown, with a control marked as one.
  std::string titleOf(const std::string& name) const;
  bool isControl(std::string_view name) const;
  bool hasResults(std::string_view system) const;
  std::vector<const RunRecord*> finishedRuns(std::string_view corpus, std::string_view system) const;
  /// Without a seed, the run with the best dev score. Throws an InputError if there is no such finished run.
  const RunRecord& chosenRun(std::string_view corpusName, std::string_view systemName,
                             std::optional<int> seed = {}) const;

  bool operator==(const Contents&) const = default;
};

}  // namespace tagscope
