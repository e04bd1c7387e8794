#pragma once

// Every chart of results. Each function lives in a file of its own.

#include <optional>
#include <string>
#include <vector>

#include "analysis/comparison.h"
#include "analysis/explanation.h"
#include "analysis/gates.h"
#include "analysis/measures.h"
#include "analysis/overview.h"
#include "report/exports.h"
#include "study/compare/comparing.h"
#include "study/runs/contents.h"
#include "ui/charts/figure.h"
#include "ui/text.h"

namespace tagscope::ui {

/// Its cells have the key {corpus, attribute, bucket}; the last two are empty for a corpus's overall gain.
Exhibit heatmap(const Comparison& comparison);
/// The comparison must be over `kLengthAttribute` alone.
Exhibit scoreByLength(const Comparison& comparison);
/// Its errors have the key {corpus, gold, predicted}, with the numbers of a `Confusion`.
Exhibit confusionMatrices(const Comparison& comparison, const std::string& corpus);

Exhibit reliabilityDiagram(const Comparison& comparison);
Exhibit sourceBars(const ExplainedGain& gain);
/// The span's sentence, and the few that have the strongest effect on it.
Exhibit explainedSpan(const std::shared_ptr<const Profile>& profile, const std::string& system,
                      const Explanation& explanation);

/// Each bar has the key {its row in the table}.
Exhibit errorKindBars(const SystemErrors& errors);
Exhibit errorLabelBars(const SystemErrors& errors);
Exhibit errorStringBars(const SystemErrors& errors);
Exhibit errorDocumentBars(const SystemErrors& errors);
Exhibit errorBucketBars(const SystemErrors& errors);

Exhibit headroomBars(const SystemHeadroom& result);
Exhibit learningCurves(const Contents& contents, const std::vector<RunRecord>& runs);
Exhibit gainBars(const Overview& overview);
Exhibit scoreByWindow(const Overview& overview);
Exhibit seedViolins(const Overview& overview);

/// The first source is the study, and any other is published.
Exhibit spidersByMeasure(const std::vector<Evidence>& sources);
Exhibit spiderByCorpus(const std::vector<Evidence>& sources);
/// Its cells have the key {source, system, attribute}.
Exhibit correlationMatrix(const std::vector<Evidence>& sources);
Exhibit scatterPlot(const Evidence& source, const std::string& system, const std::string& attribute);

/// One or two runs on the same corpus. Tokens in `marked` are outlined. With `chosen`, each sentence has a check box
/// whose key is its number.
Exhibit gateSentences(const GatedRuns& runs, const std::vector<int>& sentences, const std::vector<int>& marked = {},
                      const std::optional<std::vector<int>>& chosen = {});
Exhibit gateDistribution(const std::vector<GateSummary>& summaries);
Exhibit gatesByTag(const std::vector<GateSummary>& summaries);
Exhibit gatesByAttribute(const std::vector<GateSummary>& summaries);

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
