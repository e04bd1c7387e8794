#pragma once

#include "corpus/io/predictions.h"
#include "tests/support/support.h"

namespace tagscope {

/// Reads files that a test spells out.
class ReadingTest : public testing::Test {
 protected:
  Split splitIn(const std::string& bytes, const ReadOptions& options = {}) {
    report = {};
    return readCorpus({.test = scratch.write("in", bytes), .options = options}, report).test;
  }
  std::string read(const std::string& bytes, const ReadOptions& options = {}) {
    return spell(splitIn(bytes, options), options.task);
  }
  std::string refusal(const std::string& bytes, const ReadOptions& options = {}) {
    return refusalOf([&] { readCorpora({.test = scratch.write("in", bytes), .options = options}); });
  }
  /// With no `gold`, the file has both.
  ScoredText scored(const std::string& gold, const std::string& bytes, const ReadOptions& options = {}) {
    report = {};
    const std::filesystem::path file = scratch.write("in", bytes);
    return gold.empty() ? readScoredText(file, {}, options, report)
                        : readScoredText(scratch.write("gold", gold), file, options, report);
  }
  std::string predicted(const std::string& gold, const std::string& bytes, const ReadOptions& options = {}) {
    const ScoredText text = scored(gold, bytes, options);
    return spell(text.split.text, text.predicted);
  }

  Scratch scratch;
  ReadReport report;
};

}  // namespace tagscope
