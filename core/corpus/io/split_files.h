#pragma once

// Which of the files that a user gave is which split.

#include <filesystem>
#include <string>
#include <vector>

#include "corpus/io/corpus_reader.h"

namespace tagscope {

/// Gives each file or folder to the split that its name has, or else to the first that is free. A single folder with
/// one entry for each of two or three splits stands for those; any other is one split, as brat's are. Returns a note on
/// each thing that it passes over. Throws an InputError if there are more files than free splits.
std::vector<std::string> sortIntoSplits(const std::vector<std::filesystem::path>& paths, CorpusSource& source);

/// Fills in dev and test files that are named like the train file and lie beside it.
void findSplitsBesideTrain(CorpusSource& source);

}  // namespace tagscope
