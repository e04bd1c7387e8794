#include "context/tagger.h"

#include <algorithm>

namespace tagscope {

Reading Tagger::readingOf(const Prediction& prediction, Range sentence, const SpanQuery& span) {
  Reading reading{.tagging = {prediction.tagging.labels}};
  for (const Span& found : spansWithin(prediction.tagging.spans, sentence)) {
    reading.tagging.spans.push_back(found);
    if (found.tokens() != span.tokens || !found.fitsTokens() ||
        std::ranges::count(span.labels, prediction.tagging.labels[found.label]) == 0)
      continue;
    reading.found = true;
    reading.probability =
        prediction.probabilities.empty() ? 1 : prediction.probabilities[&found - prediction.tagging.spans.data()];
  }
  return reading;
}

std::vector<Reading> Tagger::readIn(const Text& text, const Windows& windows, const SpanQuery& span,
                                    const Progress& progress) const {
  std::vector<Reading> readings;
  for (const Window& window : windows) {
    const Prediction prediction = tagWindows(text, {window}, progress.part(readings.size(), windows.size()));
    readings.push_back(readingOf(prediction, text.tokensOf(text.sentenceOf(span.tokens.begin)), span));
  }
  return readings;
}

}  // namespace tagscope
