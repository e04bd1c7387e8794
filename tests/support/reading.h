#pragma once

#include "corpus/io/fingerprints.h"
#include "corpus/io/layout/keys.h"
#include "corpus/io/predictions.h"
#include "tests/support/support.h"

namespace tagscope {

/// Reads files that a test spells out.
class ReadingTest : public testing::Test {
 protected:
  /// Whatever a test reads must come out the same when its layout is written down and given back.
  Split splitFromPath(const std::filesystem::path& path, ReadOptions options = {}) {
    report = {};
    Split split = readCorpus({.test = path, .options = options}, report).test;
    const std::string toml = toToml(report.layouts.at(0).layout);
    options.layout = parseLayout(toml, "layout");
    ReadReport replayed;
    const Split again = readCorpus({.test = path, .options = options}, replayed).test;
    EXPECT_EQ(fingerprintOf(again, options.task), fingerprintOf(split, options.task)) << toml;
    EXPECT_EQ(toToml(replayed.layouts.at(0).layout), toml);
    return split;
  }
  Split splitIn(const std::string& bytes, const ReadOptions& options = {}) {
    return splitFromPath(scratch.write("in", bytes), options);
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
