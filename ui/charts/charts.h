#pragma once

// One function for each result of report/results.h that has a chart.

#include <optional>
#include <string>
#include <vector>

#include "analysis/comparison.h"
#include "analysis/explanation.h"
#include "analysis/gates.h"
#include "analysis/measures.h"
#include "analysis/overview.h"
#include "report/results.h"
#include "study/compare/comparing.h"
#include "study/runs/contents.h"
#include "ui/charts/figure.h"
#include "ui/charts/narrowing.h"
#include "ui/text.h"

namespace tagscope::ui {

/// Its cells have the key {corpus, attribute, bucket}; the last two are empty for a corpus's overall gain.
Figure draw(const Result<"heatmap">& result);
/// The comparison must be over `kLengthAttribute` alone.
Figure draw(const Result<"length">& result);
/// Its errors have the key {corpus, gold, predicted}, with the numbers of a `Confusion`.
Figure draw(const Result<"confusions">& result);

Figure draw(const Result<"calibration">& result);
Figure draw(const Result<"sources">& result);
/// The span's sentence, and the few that have the strongest effect on it.
Figure draw(const Result<"explanation">& result);

/// Each bar has the key {its row in the table}.
Figure draw(const Result<"errors">& result);
Figure draw(const Result<"error-labels">& result);
Figure draw(const Result<"error-strings">& result);
Figure draw(const Result<"error-documents">& result);
Figure draw(const Result<"error-buckets">& result);

Figure draw(const Result<"levers">& result);
Figure draw(const Result<"data">& result);
Figure draw(const Result<"precision-recall">& result);

Figure draw(const Result<"headroom">& result);
Figure draw(const Result<"curves">& result);
Figure draw(const Result<"gains">& result);
Figure draw(const Result<"window">& result);
Figure draw(const Result<"cost">& result);
Figure draw(const Result<"seeds">& result);

/// The first source is the study, and any other is published.
Figure draw(const Result<"spider">& result);
Figure draw(const Result<"spider-by-corpus">& result);
/// Its cells have the key {source, system, attribute}.
Figure draw(const Result<"correlations">& result);
Figure draw(const Result<"scatter">& result);

Figure draw(const Result<"gates">& result);
Figure draw(const Result<"lambda">& result);
Figure draw(const Result<"lambda-by-tag">& result);
Figure draw(const Result<"lambda-by-attribute">& result);

/// A result as the pages, the report and the exports show it: its table, and its chart if it has one.
template <ResultName Name>
Exhibit exhibitOf(const typename Result<Name>::Value& value) {
  const Result<Name> result{value};
  Exhibit exhibit{.name = Name.text, .table = result.table};
  if constexpr (Result<Name>::Entry::kHasChart) exhibit.figure = draw(result);
  if constexpr (Result<Name>::Entry::kHasChart && requires { partsOf(value); }) {
    exhibit.parts = partsOf(value);
    // Correlations rest on all corpora, so none can be left out of their chart.
    if (Name.view() == "correlations") exhibit.parts.erase(PartKind::Corpora);
    exhibit.narrowed = [value](const Parts& leftOut) { return exhibitOf<Name>(without(value, leftOut)); };
  }
  return exhibit;
}

/// By the system's number in its study, so that it is the same in every chart. The first, a baseline as a rule, is
/// grey.
inline QColor systemColour(const Theme& theme, int number) {
  return number == 0 ? theme.muted : theme.series(number - 1);
}
/// Of the baseline if `side` is 0, and else of the candidate.
inline QColor sideColour(const Theme& theme, const Comparison& comparison, int side) {
  return systemColour(theme, comparison.systemNumbers[side]);
}
inline double drawSidesLegend(Canvas& canvas, double top, double width, const Comparison& comparison) {
  return canvas.legend(top, width,
                       {{qs(comparison.baseline), sideColour(canvas.theme(), comparison, 0), 0},
                        {qs(comparison.candidate), sideColour(canvas.theme(), comparison, 1), 1}});
}

/// Clear at λ = 1, where the word channel decided, through orange to dark violet at 0.
QColor gateShade(const Theme& theme, double lambda);

}  // namespace tagscope::ui
