#pragma once

#include "analysis/comparison.h"
#include "base/random.h"

namespace tagscope {

/// A made-up study whose truth is known.
struct Scenario {
  int documents = 231;
  int seeds = 3;
  double spread = 0.5;  ///< The standard deviation of a seed's level, in points of F1.
  double gain = 0;      ///< The candidate's true gain, likewise. Hard spans gain the most.
  /// The baseline also drops this share of the spans that it would have found. That costs half as many points in any
  /// bucket.
  double dropped = 0;
  int droppedUpToLength = Text::kLongestSentence;  ///< Only in sentences of at most this many tokens.
  int corpora = 1;
  /// How much a document's difficulty differs by system, in all its seeds alike: a standard deviation in points of F1.
  double interaction = 0;
  /// With `Fixed` or `SameWeights`, the models have no quirks for single strings, which would be true differences.
  Basis basis = Basis::Seeds;
};

/// The share of trials with each outcome.
struct Rates {
  double starred = 0;  ///< Any star, mark or claim.
  double overallStarred = 0;
  double excludesZero = 0;
  double covers = 0;  ///< The interval holds the mean gain over all trials, or zero where nothing differs.
  double claimed = 0;
  double standsOut = 0;  ///< Any bucket.
  double lengthStandsOut = 0;
  double meanStandsOut = 0;  ///< Any bucket in the row of means.
  double meansHoldZero = 0;  ///< Of the intervals in that row.
  double detectable = 0;     ///< Not a share, but the median.
};

/// Compares simulated runs on corpora shaped like CoNLL-2003. A run errs on a span where a sum of normal terms passes a
/// threshold. The terms belong to the span's string, its document and itself, once for all runs and once more for each.
Rates simulate(const Scenario& scenario, int trials, CompareOptions options, std::uint64_t seed = 1);

/// Counts the outcomes of any comparisons. `truth` is the true mean gain, if it is known.
Rates ratesOf(int trials, const std::function<Comparison()>& trial, std::optional<double> truth);

}  // namespace tagscope
