#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "corpus/io/corpus_reader.h"
#include "corpus/io/predictions.h"
#include "study/runs/study.h"

namespace tagscope {

struct ImportRequest {
  /// What to do if the system already has runs on the corpus.
  enum class IfPresent : std::uint8_t { Refuse, Append, Replace };

  std::string corpus;
  std::string system;
  std::vector<std::filesystem::path> files;  ///< Test predictions, one file a seed.
  ReadOptions options;                       ///< The task is the corpus's.
  IfPresent ifPresent = IfPresent::Refuse;
  std::vector<std::filesystem::path> devFiles;  ///< None, or one for each of `files`.
  std::string k;                                ///< The window that the system read, if it is to be part of a sweep.
};

/// Imports all files or none.
std::vector<RunRecord> importPredictions(Study& study, const ImportRequest& request, ReadReport& report,
                                         const Progress& progress = {});

/// A file of gold and predicted tags, as a corpus with a test split alone and one run on it.
struct ScoredCorpus {
  ReadCorpus read;
  Prediction predicted;
  std::filesystem::path file;
};

/// Nothing unless the source is one file whose last two sets of tags mostly agree, as a tagger's output does.
std::optional<ScoredCorpus> readScoredCorpus(const CorpusSource& source);
/// The system is named after the file.
void addScoredCorpus(Study& study, const ScoredCorpus& scored);

}  // namespace tagscope
