#include "analysis/scores.h"

#include "base/strings.h"

namespace tagscope {

Scores score(const Tagging& gold, const Tagging& predicted) {
  Vocabulary labels = gold.labels;
  const Spans found = predicted.spansIn(labels);
  std::vector<Counts> counts(labels.size());
  for (const Span& span : gold.spans) ++counts[span.label].gold;
  for (const Span& span : found) {
    ++counts[span.label].found;
    counts[span.label].correct += containsSpan(gold.spans, span) ? 1 : 0;
  }
  Scores scores;
  for (int label = 0; label < labels.size(); ++label) {
    scores.overall.gold += counts[label].gold;
    scores.overall.found += counts[label].found;
    scores.overall.correct += counts[label].correct;
    if (!labels[label].empty()) scores.labels[labels[label]] = counts[label];
  }
  return scores;
}

std::string flatRecallNote(int flatSpans, int spans) {
  return fmt::format(
      "a flat tagger can reach a recall of at most {}: {} of {} nest, overlap, have gaps or end inside a token.",
      decimal(Counts::percent(flatSpans, spans), 2), withCommas(spans - flatSpans), counted(spans, "mention"));
}

int labelOver(const Spans& spans, const Span& span, int none) {
  int found = none;
  for (const Span& other : spansAt(spans, span.tokens())) {
    if (other.hasBoundsOf(span) && (found == none || other.label == span.label)) found = other.label;
  }
  return found;
}

Confusions confusions(const Spans& gold, const std::vector<Spans>& seeds, const Vocabulary& labels) {
  const int none = labels.size();
  Confusions result{labels.strings(), std::vector(none + 1, std::vector<double>(none + 1))};
  for (const Spans& predicted : seeds) {
    for (const Span& span : gold) ++result.counts[span.label][labelOver(predicted, span, none)];
    for (const Span& span : predicted) result.counts[none][span.label] += labelOver(gold, span, none) == none ? 1 : 0;
  }
  for (std::vector<double>& row : result.counts) {
    for (double& count : row) count /= static_cast<double>(seeds.size());
  }
  return result;
}

}  // namespace tagscope
