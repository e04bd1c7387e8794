#include "base/files.h"
#include "base/job_queue.h"
#include "study/taggers/explaining.h"
#include "ui/application.h"
#include "ui/charts/charts.h"
#include "ui/charts/export.h"
#include "ui/export/report.h"

namespace tagscope::ui {
namespace {

const std::map<std::string, Exhibit (*)(ExportSources&)> kCharts{
    {"heatmap", [](auto& from) { return heatmap(from.comparison()); }},
    {"errors", [](auto& from) { return errorKindBars(from.errors()); }},
    {"error-labels", [](auto& from) { return errorLabelBars(from.errors()); }},
    {"error-strings", [](auto& from) { return errorStringBars(from.errors()); }},
    {"error-documents", [](auto& from) { return errorDocumentBars(from.errors()); }},
    {"error-buckets", [](auto& from) { return errorBucketBars(from.errors()); }},
    {"gains", [](auto& from) { return gainBars(from.overview()); }},
    {"window", [](auto& from) { return scoreByWindow(from.overview()); }},
    {"seeds", [](auto& from) { return seedViolins(from.overview()); }},
    {"length", [](auto& from) { return scoreByLength(from.comparison(kLengthAttribute)); }},
    {"confusions",
     [](auto& from) {
       const Comparison all = from.firstComparison();
       return confusionMatrices(all, all.corpora.front().corpus().name);
     }},
    {"spider", [](auto& from) { return spidersByMeasure(from.evidence()); }},
    {"spider-by-corpus", [](auto& from) { return spiderByCorpus(from.evidence()); }},
    {"correlations", [](auto& from) { return correlationMatrix(from.evidence()); }},
    {"scatter",
     [](auto& from) {
       const Evidence own = from.evidence().front();
       const auto [system, attribute] = from.scatterAxes(own);
       return scatterPlot(own, system, attribute);
     }},
    {"gates",
     [](auto& from) {
       const GatedRuns runs = from.gatedRuns();
       return gateSentences(runs, from.gatedSentences(*runs.front()));
     }},
    {"lambda", [](auto& from) { return gateDistribution(from.gateSummaries()); }},
    {"lambda-by-tag", [](auto& from) { return gatesByTag(from.gateSummaries()); }},
    {"lambda-by-attribute", [](auto& from) { return gatesByAttribute(from.gateSummaries()); }},
    {"headroom", [](auto& from) { return headroomBars(from.headroom()); }},
    {"sources", [](auto& from) { return sourceBars(from.gain()); }},
    {"explanation",
     [](auto& from) {
       const auto [profile, system, explanation] = from.explanation();
       return explainedSpan(profile, system, explanation);
     }},
    {"calibration", [](auto& from) { return reliabilityDiagram(from.comparison(CompareOptions::kNoAttributes)); }},
    {"curves", [](auto& from) { return learningCurves(from.contents(), from.runs()); }},
};

}  // namespace

std::vector<std::string> exportByName(const std::shared_ptr<Study>& study, const std::string& name,
                                      const ExportRequest& request, const std::filesystem::path& file) {
  study->checkIsNot(file);
  PageSetup page = request.width.empty() ? PageSetup() : PageSetup::parse(request.width);
  page.bare = request.bare;
  Explainer explainer(study, {.threads = availableCores()});
  ExportSources sources(
      *study, request,
      {.gain =
           [&](const CompareRequest& pair, std::optional<int> sample) {
             return explainer.explainGain(pair, sample.value_or(Explainer::kUsualSample));
           },
       .span = [&](const RunRecord& run, const SpanPlace& place) { return explainer.explain(run, place); }});

  if (!isDrawn(name, file)) {
    writeFile(file, exportData(sources, name, file));
  } else if (name == "report") {
    writeFile(file, toHtml(collectReport(*study, request.compare, request.compare.baseline.empty())));
  } else {
    Exhibit exhibit = kCharts.at(name)(sources);
    exhibit.addProvenance(sources.provenance());
    writeFile(file, prepareExport(exhibit, file, page)());
    if (page.bare) sources.notes().push_back("caption: " + exhibit.figure.fullCaption().toStdString());
  }
  return sources.notes();
}

}  // namespace tagscope::ui
