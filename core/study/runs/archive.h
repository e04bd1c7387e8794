#pragma once

// A study's runs without its text, so that they can be shared where the corpora may not.

#include "corpus/io/corpus_reader.h"
#include "study/runs/study.h"

namespace tagscope {

/// JSON Lines with each finished run's settings, curve, predictions and explanations, and the gates of each system's
/// best seed on dev. Models are left out, and so are votes and copies, which can be made again.
std::string archiveOf(const Study& study, const Progress& progress = {});

struct RestoredRuns {
  int added = 0;
  int present = 0;                   ///< The study had them already.
  std::vector<std::string> lacking;  ///< The corpora that it lacks, whose runs were passed over.
};

struct RestoreRequest {
  std::filesystem::path archive;
  std::map<std::string, std::string> newNames;  ///< For the archive's systems.
  std::vector<ReadCorpus> corpora;              ///< They are added first, in the same transaction.
};

/// Adds all the runs whose corpus the study has, or none. Throws an InputError if the file is damaged, if a corpus of
/// that name has another dev or test split, or if the study has a different system under one of its names.
RestoredRuns restoreRuns(Study& study, const RestoreRequest& request, const Progress& progress = {});

}  // namespace tagscope
