#pragma once

// Runs that come from a model or a program as it is, with no training.

#include "study/taggers/tagging.h"

namespace tagscope {

/// Where an existing model is to be run, and under which name.
struct ModelUse {
  std::string corpus;
  std::string system;
  OptionValues windows;  ///< Such as k or the precision, in place of the model's own.
  Execution execution;
  std::string labelMap;
  std::function<void(const std::string&)> warn;  ///< May be empty.
  bool allowOverlap = false;  ///< Between the corpus's dev or test split and the model's training text.
  bool allData = false;       ///< Whether a run is applied by its final model, as one with folds always is.
};

/// One for each k of a list such as "1,3,all,128 words", named "NAME k=1", "NAME words=128" and so on. A single size
/// keeps the name as it is.
std::vector<ModelUse> sweepOf(const ModelUse& use);

/// These tag the corpus's dev and test splits for each use, and add all the results as runs, or none. The first takes
/// saved models, or token classifiers from folders or by their names on the hub, as the seeds of one system.
std::vector<RunRecord> loadModels(Study& study, const std::vector<std::filesystem::path>& folders,
                                  const std::vector<ModelUse>& uses, const Progress& progress = {});
/// Takes every seed unless one is named, and does not repeat those that it has applied before.
std::vector<RunRecord> applyModels(Study& study, const RunChoice& source, const std::vector<ModelUse>& uses,
                                   const Progress& progress = {});

struct TaggedSplits {
  Prediction test;
  std::optional<Prediction> dev;
  std::string warning;  ///< About labels that the corpus lacks.
};

TaggedSplits tagDevAndTest(const Tagger& tagger, const Corpus& corpus, const WindowRule& windows, const ModelUse& use,
                           const Progress& progress);

}  // namespace tagscope
