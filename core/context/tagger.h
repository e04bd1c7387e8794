#pragma once

#include "base/progress.h"
#include "context/window.h"

namespace tagscope {

/// A span that a tagger may or may not find. It counts as found with any of these labels.
struct SpanQuery {
  Range tokens;
  std::vector<std::string> labels;
};

/// What a tagger makes of a span's sentence in one window.
struct Reading {
  double probability = 0;  ///< Of the span. It is 1 or 0 from a tagger that has no probabilities.
  bool found = false;
  Tagging tagging;  ///< Of that sentence alone.
};

/// Anything that tags windows.
class Tagger {
 public:
  virtual ~Tagger() = default;

  /// Tags each sentence as it reads within the window whose target it is.
  virtual Prediction tagWindows(const Text& text, const Windows& windows, const Progress& progress) const = 0;
  /// Reads the span's sentence in each of these windows, which all have it as a target.
  virtual std::vector<Reading> readIn(const Text& text, const Windows& windows, const SpanQuery& span,
                                      const Progress& progress) const;

  /// For when it has no more to tag. Throws an InputError if that shows its answers to have been out of step.
  virtual void finish() const {}

 protected:
  /// From a prediction that holds the sentence.
  static Reading readingOf(const Prediction& prediction, Range sentence, const SpanQuery& span);
};

}  // namespace tagscope
