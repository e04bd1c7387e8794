#pragma once

#include <filesystem>

#include "corpus/corpus.h"
#include "corpus/io/corpus_reader.h"

namespace tagscope {

/// Reads an outside system's output for a split. Refuses a file that does not line up with it. A span's
/// probability is the lowest confidence among its tokens, if the file has them all. A gold column may
/// agree with `otherGold` too, such as the gold before it was corrected.
Prediction readPredictions(const std::filesystem::path& path, const Split& split, const ReadOptions& options,
                           ReadReport& report, const Progress& progress = {},
                           const std::vector<Tagging>& otherGold = {});

/// Gold and predicted tags for one text.
struct ScoredText {
  Split split;
  Tagging predicted;
  int equalTags = 0;
  Flaws flaws;  ///< Of the predictions.
};

/// Reads a gold file and a predicted file, or one `token … gold predicted` file if `predicted` is empty.
ScoredText readScoredText(const std::filesystem::path& gold, const std::filesystem::path& predicted,
                          const ReadOptions& options, ReadReport& report);

}  // namespace tagscope
