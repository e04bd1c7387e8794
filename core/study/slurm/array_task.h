#pragma once

#include "study/plans/plan.h"
#include "study/slurm/commands.h"
#include "study/taggers/training_jobs.h"

namespace tagscope::slurm {

/// One run on the cluster, with a folder of its own. It trains in a private study there, which then becomes its result.
struct ArrayTask {
  std::filesystem::path folder;
  RunPlan run;
  std::string corpusFingerprint;
  SlurmOptions options;
  std::string id;  ///< Slurm's, from when it was last submitted.
  Queue queue;
  bool isHeld = false;  ///< It is to be submitted once the user's limit of jobs has room.

  static ArrayTask load(const std::filesystem::path& folder);
  void save() const;

  /// A study with the corpus alone, which nothing writes to. Tasks on one corpus share it.
  std::filesystem::path inputFile() const { return folder.parent_path().parent_path() / "corpora" / corpusFingerprint; }
  std::filesystem::path resultFile() const { return folder / "result.tagscope"; }
  std::filesystem::path logFile() const { return folder / "log.txt"; }

  /// On a compute node. `train` is given the private study, and goes on from any checkpoint in it.
  void carryOut(const std::function<void(const std::shared_ptr<Study>&, const RunPlan&)>& train) const;
  /// Copies the result into the study in one transaction. False if the study had that run already.
  /// `fingerprintNow` is that of the study's corpus.
  bool mergeInto(Study& study, const std::string& fingerprintNow) const;
};

}  // namespace tagscope::slurm
