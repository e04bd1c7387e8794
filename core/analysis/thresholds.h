#pragma once

// Trading recall for precision, by leaving out the spans that a tagger is least sure of.

#include <optional>
#include <vector>

#include "analysis/scores.h"
#include "corpus/corpus.h"

namespace tagscope {

inline bool takesThreshold(Task task) { return task == Task::Ner || task == Task::Chunk; }
/// Throws an InputError otherwise.
void checkTakesThreshold(Task task);
/// Those with at least this probability. Throws an InputError if the spans have none.
Prediction sureSpans(const Prediction& prediction, double threshold);

struct ThresholdPoint {
  double threshold = 0;  ///< It has four decimals, so it can be typed.
  Counts counts;
};

/// The lowest threshold that reaches a precision on dev, and what that gives.
struct ThresholdChoice {
  double wanted = 0;                  ///< In percent.
  std::optional<ThresholdPoint> dev;  ///< Nothing if no threshold that keeps enough spans reaches it.
  Counts test;
};

struct PrecisionRecall {
  static constexpr int kFewestKept = 20;

  std::vector<ThresholdPoint> dev, test;  ///< By rising threshold.
  std::vector<ThresholdChoice> choices;
};

/// With folds, every document is in both splits, so each fold is tested at the threshold that the others choose.
PrecisionRecall precisionRecall(const Corpus& corpus, const Prediction& dev, const Prediction& test,
                                const std::vector<double>& wanted);

}  // namespace tagscope
