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
  int folds = 0;              ///< With folds, all its documents are in the test split.
  SpanLayer layer = SpanLayer::All;
  int edits = 0;                   ///< Of its gold, whether or not this record shows them.
  std::int64_t revision = 0;       ///< The last edit that this record shows, or 0 for the original gold.
  std::int64_t trainRevision = 0;  ///< The last of those that changed what a model is trained on.

  const SplitSize& size(SplitName split) const { return sizes[static_cast<std::size_t>(split)]; }
  /// What one model reads of a split, which with folds is about its share.
  SplitSize sizeForModel(SplitName split) const;
  bool canTrain() const { return sizeForModel(SplitName::Train).tokens > 0; }
  /// Of the task and all splits.
  std::string fingerprint() const;
  bool operator==(const CorpusRecord&) const = default;
};

/// What whoever reads a score on this corpus should know of its gold.
std::vector<std::string> goldNotes(const CorpusRecord& corpus);

/// Which gold a study's figures are against.
enum class Gold : std::uint8_t { Corrected, Original };

/// One step of the log of corrections.
struct GoldEdit {
  std::int64_t id = 0;
  SplitName split = SplitName::Test;
  GoldChange change;
};

/// By name, for each split that is not empty.
Fingerprints fingerprintsOf(const Corpus& corpus);

struct SystemRecord {
  std::string name;
  std::string settings;  ///< JSON, which is null if there are none.
  std::string voteOver;  ///< For a document vote, the name of its source.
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
  std::string origin;  ///< Equal for runs that come from the same weights, or from the same imported run.

  bool hasProbabilities = false;
  std::string device = "cpu";  ///< Where it was last trained, and with how many threads.
  int threads = 1;

  /// Of its "corpus", of the "train" and "dev" splits of its model, and of the files that its settings name.
  Fingerprints fingerprints;
  std::optional<std::int64_t> source;  ///< The run that it was made from, and goes with.
  std::int64_t trainRevision = 0;      ///< Its corpus's, when it was trained.

  bool finished() const { return state == RunState::Finished; }
  /// Whether it keeps its corpus, system and seed from being used again.
  bool standing() const { return finished() || state == RunState::Running; }
  bool operator==(const RunRecord&) const = default;
};

/// Corpora and systems are in the order in which they were added, and runs by corpus, system and seed.
struct Records {
  std::vector<CorpusRecord> corpora;
  std::vector<SystemRecord> systems;
  std::vector<RunRecord> runs;
};

}  // namespace tagscope
