#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "analysis/explanation.h"
#include "analysis/suspects.h"
#include "base/file_lock.h"
#include "base/files.h"
#include "corpus/io/corpus_reader.h"
#include "store/records.h"

namespace SQLite {
class Database;
}

namespace tagscope {

/// One transaction on a study file. Each has a connection of its own, so any thread or process may have one.
class Store {
 public:
  enum class Access : std::uint8_t { Read, Write, Create };
  using Files = std::map<std::string, std::string>;

  struct Results {
    Prediction test;
    std::optional<Prediction> dev;
    Files model;
  };

  /// Commits if `work` returns, and changes nothing if it throws. A file that is no study, or comes from a newer
  /// version, is refused with an InputError. `Create` only makes the study: work that changes it takes `Write`.
  static void transact(const std::filesystem::path& path, Access access, const std::function<void(Store&)>& work);

  /// Works out what no migration step can, since that takes today's code, and then does `work`.
  static void completeMigration(SQLite::Database& database, int oldFormat, const std::function<void(Store&)>& work);

  static constexpr std::int64_t kLatest = std::numeric_limits<std::int64_t>::max();

  Records records(Gold gold = Gold::Corrected) const;
  /// With the gold of the record's revision.
  Corpus loadCorpus(const CorpusRecord& record) const;
  Tagging loadGold(std::int64_t corpus, SplitName split, std::int64_t revision) const;
  /// The oldest first.
  std::vector<GoldEdit> loadEdits(std::int64_t corpus) const;
  /// Returns its id. After changing the log, call `followGold`.
  std::int64_t addEdit(std::int64_t corpus, const GoldEdit& edit);
  void removeEdit(std::int64_t edit);
  /// Brings all that depends on the gold of these splits up to date, such as the runs' scores. `text` is any revision.
  void followGold(std::int64_t corpus, const Corpus& text, const std::set<SplitName>& changed);
  /// With their probabilities, but without the gates.
  Prediction loadSpans(std::int64_t run, SplitName split) const;
  Gates loadGates(std::int64_t run, SplitName split) const;
  /// Throws an InputError if its weights do not match their checksum.
  Files loadModel(std::int64_t run) const;

  void addCorpus(const Corpus& corpus, const std::vector<std::string>& notes);
  void addLayouts(std::int64_t corpus, const std::vector<FileLayout>& layouts);
  /// In the order in which its files were added.
  std::vector<FileLayout> layouts(std::int64_t corpus) const;
  /// Puts documents at the end of its train split. `before` is any revision of the corpus.
  void extendTrain(const CorpusRecord& record, Corpus before, const Split& added,
                   const std::vector<std::string>& notes);
  void renameCorpus(const std::string& name, const std::string& newName);
  /// With its runs, and all that was made from them.
  void deleteCorpus(const std::string& name);

  /// Adds the system, or replaces its settings.
  void putSystem(const SystemRecord& system);
  void renameSystem(const std::string& name, const std::string& newName);

  /// Replaces any run with the same corpus, system and seed, and returns the new id.
  std::int64_t addRun(const RunRecord& run);
  /// Keeps an unfinished run's id, and so its checkpoint, but forgets its curve.
  void restartRun(const RunRecord& run);
  /// Writes the run's state, figures and curve. Throws if it has been deleted.
  void updateRun(const RunRecord& run);
  /// Scores the results and stores them, for a run that was started or, without an id, for a new one. Returns its id.
  std::int64_t finishRun(RunRecord run, const Results& results);
  /// Replaces any that the run has.
  void putFinalModel(std::int64_t run, const Files& files, const std::string& inputs);
  void moveRun(std::int64_t run, const std::string& system);
  /// It no longer goes with its source. `note` is added to its own.
  void detachRun(std::int64_t run, Origin origin, const std::string& note);
  /// For the spans that the run already has.
  void setProbabilities(std::int64_t run, SplitName split, const Prediction& prediction);
  /// With what was made from it.
  void deleteRun(std::int64_t run);
  /// Those that have no run, and are not waiting for one to be derived.
  void deleteUnusedSystems();

  std::vector<Derivation> derivations() const;
  /// Replaces any that the derived system has on that corpus.
  void putDerivation(const Derivation& derivation);
  void deleteDerivation(const SystemOnCorpus& derived);

  std::optional<Explanation> loadExplanation(std::int64_t run, Range tokens, const std::string& label) const;
  std::vector<Explanation> loadExplanations(std::int64_t run) const;
  void putExplanation(std::int64_t run, const Explanation& explanation);
  Decisions loadDecisions(std::int64_t corpus) const;
  void putDecision(std::int64_t corpus, const Correction& correction, Decision decision);

  /// A run counts as running only while some process holds this.
  FileLock holdRun(std::int64_t run);
  /// Beside the study, since it is rewritten too often to be in it.
  std::filesystem::path checkpointFile(std::int64_t run) const;
  /// Removes the files of runs that have finished or been deleted.
  void tidyRunFiles();

 private:
  explicit Store(SQLite::Database& database) : database_(database) {}

  std::filesystem::path runFolder() const;
  void addPrediction(std::int64_t run, SplitName split, const Prediction& prediction);
  void writeSpans(std::int64_t id, const Prediction& prediction);
  void addModel(std::int64_t run, const Files& files);
  bool isHeld(std::int64_t run) const;
  std::vector<CorpusRecord> corpora(Gold gold = Gold::Corrected) const;
  std::vector<RunRecord> runs(Gold gold) const;
  void describeEdits(CorpusRecord& record, Gold gold) const;
  std::int64_t splitId(std::int64_t corpus, SplitName split) const;
  /// Brings the table `gold` up to date, for one split.
  void writeGold(std::int64_t corpus, SplitName split, const std::shared_ptr<const Corpus>& now);
  void scoreAgain(std::int64_t corpus, SplitName split, const Corpus& now);
  Effort effortOf(std::int64_t prediction) const;
  std::int64_t predictionOf(std::int64_t run, SplitName split) const;
  /// Adds the split's rows from this document on, after those that it has.
  void appendToSplit(std::int64_t corpus, SplitName name, const Split& split, int firstDocument);
  void fingerprintSplits(std::int64_t id, const Corpus& corpus);
  void completeFormat5();
  void inheritEdits(const CorpusRecord& copy, const CorpusRecord& original);
  void findProposers(const CorpusRecord& corpus, const std::vector<RunRecord>& runs);

  SQLite::Database& database_;
};

}  // namespace tagscope
