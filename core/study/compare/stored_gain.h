#pragma once

#include "analysis/explanation.h"
#include "study/compare/comparing.h"

namespace tagscope {

/// A span of the test split, as `examples` counts: sentences from 1, and tokens within them from 0.
struct SpanPlace {
  int sentence = 0;
  int start = 0;
  int end = 0;
  std::string label;  ///< By default the gold one there, or else the run's own.
};

/// A gain with nothing explained yet, and what there is to explain.
struct GainToExplain {
  GainToExplain(const Study& study, CompareRequest request);

  const RunRecord& runOf(const Example& example) const { return runs.at(example.candidateSeed); }
  const std::string& labelOf(const Example& example) const { return gain.pairing->labels[example.span.label]; }
  /// For each example.
  std::vector<std::optional<Explanation>> stored(const Study& study) const;
  void add(const Example& example, Explanation explanation);

  ExplainedGain gain;
  std::vector<RunRecord> runs;
  std::vector<Example> examples;  ///< Any first part of this order is a fair sample.
};

/// What the study has kept of a gain: the largest sample that is whole. No tagger is run.
ExplainedGain storedGain(const Study& study, const CompareRequest& request);

/// Nothing unless that span has been explained before, here or in an archive.
std::optional<Explanation> storedExplanation(const Study& study, const RunRecord& run, Range tokens,
                                             const std::string& label);

}  // namespace tagscope
