#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "analysis/comparison.h"
#include "analysis/error_analysis.h"
#include "analysis/gates.h"
#include "analysis/measures.h"
#include "analysis/overview.h"
#include "analysis/recurrence.h"
#include "base/progress.h"
#include "study/runs/study.h"

namespace tagscope {

struct CompareRequest {
  std::string baseline;
  std::string candidate;
  std::vector<std::string> corpora;  ///< Empty for all.
  std::optional<Task> task;          ///< Empty for all.
  CompareOptions options;
  std::vector<std::string> systems;  ///< Where all systems are set against the baseline, only these. Empty for all.

  bool grouped = false;  ///< Without `systems`, each system is set against a baseline of its own kind: see `groupsOf`.

  bool includes(const std::string& system) const {
    return systems.empty() || std::ranges::find(systems, system) != systems.end();
  }

  /// Throws an InputError for an unknown name.
  std::vector<const CorpusRecord*> corporaIn(const Contents& contents) const;
  /// The tasks of those corpora.
  std::vector<Task> tasksIn(const Contents& contents) const;

  bool operator==(const CompareRequest&) const = default;
};

/// The one evaluation of a candidate against a baseline: every page, export and piece of advice shows what it returns.
/// No other system changes its gains or stars. It has no corpora if the two systems share none.
Comparison compare(const Study& study, const CompareRequest& request, const Progress& progress = {});

/// The same, but throws an InputError if they share none.
Comparison compareOrRefuse(const Study& study, const CompareRequest& request, const Progress& progress = {});

/// What training again gave: a verdict on each of these but the controls, against the runs that it replaced.
std::vector<std::string> compareWithEarlier(const Study& study, const std::vector<SystemOnCorpus>& retrained);

/// The comparison of every system with the request's baseline. The candidate plays no part.
Overview overview(const Study& study, CompareRequest request, Task task, const Progress& progress = {});

/// The measures of the task's corpora, and each system's gains over the request's baseline, if it has one.
Evidence evidence(const Study& study, CompareRequest request, Task task, const Progress& progress = {});

/// Throws an InputError if the run has no gates.
GatedRun gatedRun(const Study& study, const Contents& contents, const RunRecord& run);

struct SystemHeadroom {
  std::string corpus;
  std::string system;
  Task task = Task::Ner;
  int seeds = 0;
  bool hasDocuments = true;  ///< Or else the test split is one document.
  Headroom headroom;
  int systemNumber = 0;
};

/// On the test split. Throws an InputError if the system has no finished run there.
SystemHeadroom headroom(const Study& study, const std::string& corpus, const std::string& system);

/// Likewise.
SystemErrors systemErrors(const Study& study, const std::string& corpus, const std::string& system,
                          const BucketOptions& buckets = {}, const Progress& progress = {});

}  // namespace tagscope
