#pragma once

// The public corpora that can be downloaded.

#include <array>

#include "corpus/io/corpus_reader.h"
#include "store/records.h"

namespace tagscope {

struct PublicCorpus {
  struct File {
    SplitName split = SplitName::Train;
    std::string path;  ///< REPOSITORY/COMMIT/PATH.
    int bytes = 0;
    std::string sha256;
  };

  std::string name;
  Task task = Task::Ner;
  std::string about;
  std::string credit;
  std::string terms;
  std::string folder;       ///< Where a mirror may hold its files instead.
  std::vector<File> files;  ///< A split with several is a folder.
  std::map<std::string, std::string> idAttributes;

  std::array<SplitSize, kSplitNames.size()> sizes;

  std::string description() const;
};

const std::vector<PublicCorpus>& publicCorpora();
/// Null if there is none.
const PublicCorpus* findPublicCorpus(const std::string& name);

/// A public corpus as a plan takes it.
struct PublicSource {
  std::string name;  ///< In the study. Empty for the catalog's.
  const PublicCorpus* entry = nullptr;
  Cut cut;
  int folds = 0;
};

/// Checks each file against its checksum, and keeps none of them. `mirror` is a base address or a folder; without one,
/// TAGSCOPE_MIRROR, or else GitHub.
ReadCorpus fetchCorpus(const PublicSource& wanted, const std::string& mirror = {}, const Progress& progress = {});

}  // namespace tagscope
