#pragma once

// What a study holds, without the texts, predictions and weights.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/scores.h"
#include "base/sha256.h"
#include "corpus/corrections.h"

namespace tagscope {

struct SplitSize {
  int documents = 0;
  int sentences = 0;
  int tokens = 0;
  int spans = 0;
  int flatSpans = 0;  ///< The most of them that a flat tagger could find.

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
  Fingerprints fingerprints;  ///< Of each split that it has, by name, as it was read.
  int folds = 0;              ///< With folds, its documents are in the test split, and train has those added later.
  SpanLayer layer = SpanLayer::All;
  int edits = 0;              ///< Of its gold, whether or not this record shows them.
  std::int64_t revision = 0;  ///< The last edit that this record shows, or 0 for the original gold.
  int inheritedEdits = 0;     ///< Those that a corrected copy was made with.
  int suggestions = 0;        ///< Of all edits that this record shows, those that systems proposed.
  Fingerprints inputs;        ///< What a run would learn from today, as `trainingInputsOf` gives it.

  const SplitSize& size(SplitName split) const { return sizes[static_cast<std::size_t>(split)]; }
  /// What one model reads of a split, which with folds is about its share.
  SplitSize sizeForModel(SplitName split) const;
  bool canTrain() const { return sizeForModel(SplitName::Train).tokens > 0; }
  /// Of the task and all splits.
  std::string fingerprint() const;
  /// Changes with any of its documents, and with the gold of any split.
  std::string allInputs() const;
  bool operator==(const CorpusRecord&) const = default;
};

/// Which gold a study's figures are against.
enum class Gold : std::uint8_t { Corrected, Original };

struct SystemRecord {
  std::string name;
  std::string settings;  ///< JSON, which is null if there are none.
  std::string voteOver;  ///< For a document vote, the name of its source.
};

enum class RunState : std::uint8_t { Running, Finished, Interrupted, Failed };
inline constexpr std::array kRunStateNames{"running", "finished", "interrupted", "failed"};
inline std::string nameOf(RunState state) { return kRunStateNames[static_cast<std::size_t>(state)]; }

/// How a run came to be.
enum class Origin : std::uint8_t {
  Trained,   ///< On its own corpus.
  Imported,  ///< From a file of predictions.
  Loaded,    ///< By a model or a command from outside the study.
  Applied,   ///< By the model of its source.
  Voted,     ///< By the document vote over its source.
  Copied,    ///< Its source's predictions, on a corrected copy of that one's corpus.
};
inline constexpr std::array kOriginNames{"trained", "imported", "loaded", "applied", "voted", "copied"};
inline std::string nameOf(Origin origin) { return kOriginNames[static_cast<std::size_t>(origin)]; }
/// Throws an InputError if there is none of that name.
Origin parseOrigin(std::string_view name);

/// Where a run keeps the files of its final model, among those of its other models.
inline constexpr const char *kFinalFolder = "final/", *kFinalInputsFile = "final/inputs";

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
  Origin origin = Origin::Imported;
  /// Equal for runs that come from the same weights, the same command or the same imported run, in any study.
  std::string identity;
  bool hasDev = false;  ///< Whether it has predictions for dev. With folds, release 0.3 kept only their score.
  bool hasProbabilities = false;
  std::string device = "cpu";  ///< Where it was last trained, and with how many threads.
  int threads = 1;
  Effort effort;  ///< For dev and test together.

  /// Of its "corpus", of what its model learnt from, and of the files that its settings name.
  Fingerprints fingerprints;
  std::optional<std::int64_t> source;  ///< The run that it was made from, and goes with.
  std::string outdated;                ///< What has changed since, such as "training gold". `Contents` works it out.
  std::string finalInputs;             ///< What its final model learnt from, if it has one.

  bool current() const { return outdated.empty(); }
  bool finished() const { return state == RunState::Finished; }
  /// Whether it keeps its corpus, system and seed from being used again.
  bool standing() const { return finished() || state == RunState::Running; }
  bool operator==(const RunRecord&) const = default;
};

struct SystemOnCorpus {
  std::string corpus;
  std::string system;

  static SystemOnCorpus of(const RunRecord& run) { return {run.corpus, run.system}; }
  auto operator<=>(const SystemOnCorpus&) const = default;
};

/// Each finished run of the source has a counterpart: its vote if the corpus is the same, and else its copy.
struct Derivation {
  SystemOnCorpus derived;
  SystemOnCorpus source;

  bool isVote() const { return derived.corpus == source.corpus; }
};

/// Corpora and systems are in the order in which they were added, and runs by corpus, system and seed.
struct Records {
  std::vector<CorpusRecord> corpora;
  std::vector<SystemRecord> systems;
  std::vector<RunRecord> runs;
};

}  // namespace tagscope
