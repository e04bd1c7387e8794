#include "base/cores.h"
#include "base/files.h"
#include "report/exports.h"
#include "study/taggers/explaining.h"
#include "ui/application.h"
#include "ui/charts/charts.h"
#include "ui/charts/export.h"
#include "ui/export/report.h"

namespace tagscope::ui {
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

  if (!request.format.empty() || !isDrawn(name, file)) {
    exportData(sources, name, request.format, file);
  } else if (name == kReportName) {
    CompareRequest all = request.compare;
    all.grouped = all.baseline.empty();
    writeFile(file, toHtml(collectReport(*study, all)));
  } else {
    Exhibit exhibit;
    forEachResult([&]<class Entry>(Entry) {
      if (Entry::kName == name) exhibit = exhibitOf<Entry::kTag>((sources.*Entry::kSource)());
    });
    exhibit.addProvenance(sources.provenance());
    writeFile(file, prepareExport(exhibit, file, page)());
    if (page.bare) sources.notes().push_back("caption: " + exhibit.figure.fullCaption().toStdString());
  }
  return sources.notes();
}

}  // namespace tagscope::ui
