#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/progress.h"
#include "corpus/corpus.h"
#include "corpus/cutting.h"
#include "corpus/io/format.h"

namespace tagscope {

/// Where a corpus comes from. At least one of train and test is needed.
struct CorpusSource {
  std::string name;
  std::filesystem::path train;
  std::filesystem::path dev;
  std::filesystem::path test;
  ReadOptions options;
  std::string splitBy;  ///< A regular expression that finds each document's group in its id.
  std::map<std::string, std::string> idAttributes;  ///< By an attribute's name: the like, for its value.
  bool allowOverlap = false;                        ///< Between dev or test and another split.
  int folds = 0;                                    ///< If not zero, all its documents are dealt into so many.
  Cut cut;

  const std::filesystem::path& fileOf(SplitName split) const {
    return split == SplitName::Train ? train : split == SplitName::Dev ? dev : test;
  }
  std::filesystem::path& fileOf(SplitName split) {
    return split == SplitName::Train ? train : split == SplitName::Dev ? dev : test;
  }
};

/// How one file or folder of a corpus was read.
struct FileLayout {
  SplitName split = SplitName::Train;
  std::string file;  ///< Its name, without its folder.
  Layout layout;
};

/// What the user should know about how files were read.
struct ReadReport {
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
  std::vector<FileLayout> layouts;

  /// Takes the file's description and its warnings.
  void add(const TaggedRows& rows, Scheme scheme);
  std::vector<std::string> notesAndWarnings() const;
};

/// Adds the sentence breaks that the split's file lacked. Throws an InputError if a sentence stays too long.
void cutIntoSentences(Split& split, TaggedRows& rows, Task task);

/// One split's files as they are, with nothing held out or checked against the others.
Split readSplit(const CorpusSource& source, SplitName name, ReadReport& report, const Progress& progress = {});
/// Deals it into folds. Throws an InputError if it cannot be, or if their text overlaps.
void makeFolds(Corpus& corpus, int folds, bool allowOverlap, ReadReport& report);

/// A missing dev or test split is held out from train. Throws an InputError if the splits overlap.
Corpus readCorpus(const CorpusSource& source, ReadReport& report, const Progress& progress = {});

struct ReadCorpus {
  Corpus corpus;
  ReadReport report;
};

/// The same, or with `splitBy` one corpus for each group of documents, named NAME-GROUP.
std::vector<ReadCorpus> readCorpora(const CorpusSource& source, const Progress& progress = {});

}  // namespace tagscope
