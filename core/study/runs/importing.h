#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "corpus/io/corpus_reader.h"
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

}  // namespace tagscope
