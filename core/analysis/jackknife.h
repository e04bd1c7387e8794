#pragma once

#include <optional>
#include <span>
#include <vector>

#include "analysis/noise.h"
#include "corpus/corpus.h"

namespace tagscope {

/// What counts as one piece of evidence in a text: a document with its copies, or else a sentence with its copies.
struct EvidenceUnits {
  /// With fewer, sentences are the units, and the result is about those documents alone.
  static constexpr int kFewestDocuments = 5;

  /// Numbers the sentences, from 0 and without gaps. Those with one number are left out together.
  struct Grouping {
    std::vector<int> numbers;
    int count = 0;
  };

  explicit EvidenceUnits(const Text& text);

  const Grouping& units() const { return byDocument() ? documents : sentences; }
  bool byDocument() const { return documents.count >= kFewestDocuments; }

  Grouping documents;
  Grouping sentences;
  std::optional<Grouping> copiesApart;  ///< Each document by itself, if there are enough and some are copies.
};

/// The units of one cell, each given by the number of its sentence. Errors are listed instead of successes, since there
/// are far fewer of them.
struct CellUnits {
  struct Run {
    std::vector<int> missed;
    std::vector<int> spurious;
  };

  std::vector<int> gold;
  std::vector<Run> runs;  ///< The baseline's, and then the candidate's.
};

/// What some units say about the two systems.
struct Estimate {
  int gold = 0;
  std::vector<double> scores;  ///< One a run.
  Variance ofGain;
};

struct CellEstimate {
  Estimate own;
  /// Each run's score less its score on all other units of the panel, and the gold units of those.
  Estimate contrast;
};

/// Estimates how each cell's gain varies with the choice of test data, by leaving out one unit at a time.
/// The cells are the buckets of one attribute, or the whole test split as one.
std::vector<CellEstimate> jackknife(std::span<const CellUnits> panel, std::size_t baselineRuns,
                                    const EvidenceUnits& evidence);

}  // namespace tagscope
