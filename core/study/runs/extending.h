#pragma once

// More documents for a corpus that the study has.

#include <filesystem>
#include <string>
#include <vector>

#include "corpus/io/corpus_reader.h"
#include "study/runs/study.h"

namespace tagscope {

struct ExtensionRequest {
  std::string corpus;
  std::vector<std::filesystem::path> files;  ///< Or folders.
  ReadOptions options;                       ///< The task and the layer are the corpus's.
  std::optional<Task> task;                  ///< If the user has said what the files are for.
  bool allowsNewLabels = false;
  bool skipsKnown = false;  ///< Leaves out the documents of dev and test, which are refused otherwise.
  bool allowOverlap = false;
};

/// The documents that are to be added.
struct Extension {
  Split added;
  ReadReport report;
};

/// Reads and checks the files, and changes nothing. It leaves out the documents that train has already. Throws an
/// InputError that names those of dev or test, and the files of another task.
Extension readExtension(const Study& study, const ExtensionRequest& request, const Progress& progress = {});
/// The same, and adds them to train. Dev and test stay as they are.
Extension extendCorpus(Study& study, const ExtensionRequest& request, const Progress& progress = {});

}  // namespace tagscope
