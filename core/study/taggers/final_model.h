#pragma once

// A run's final model has learnt from every document of its corpus, so it is never scored there.

#include <string>

#include "nn/models/model.h"
#include "study/runs/study.h"

namespace tagscope {

/// Among the files of a run with folds: each fold's best epoch, one a line.
inline constexpr const char* kBestEpochsFile = "best-epochs";

struct ModelWish {
  bool allData = false;  ///< A corpus with folds needs no asking.
  Execution execution;
};

struct WorkingModel {
  ModelFiles files;
  bool isFinal = false;
  std::string note;  ///< What it has learnt from, if the run's score is not simply its own.
};

bool usesFinalModel(const Contents& contents, const RunRecord& run, bool allData = false);
/// Whether `workingModel` would have to train first.
bool lacksFinalModel(const Contents& contents, const RunRecord& run, bool allData = false);

/// The model to use outside the run's own corpus. A final one is trained when it is first asked for, and kept.
WorkingModel workingModel(Study& study, const RunRecord& run, const ModelWish& wish = {},
                          const Progress& progress = {});

}  // namespace tagscope
