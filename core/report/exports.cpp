#include "report/exports.h"

#include "base/strings.h"
#include "report/error_tables.h"
#include "report/paper_table.h"
#include "report/result_tables.h"
#include "report/study_tables.h"
#include "report/why_tables.h"

namespace tagscope {
namespace {

struct TableExport {
  const char* name;
  Table (*make)(ExportSources& from);
  bool hasChart = true;
};

constexpr auto kTables = std::to_array<TableExport>({
    {"heatmap", [](auto& from) { return cellsTable(from.comparison()); }},
    {"table", [](auto& from) { return overviewTable(from.overview()); }, /*hasChart=*/false},
    {"scores", [](auto& from) { return paperTable(from.study(), from.overview()); }, /*hasChart=*/false},
    {"errors", [](auto& from) { return errorKindsTable(from.errors()); }},
    {"error-labels", [](auto& from) { return errorLabelsTable(from.errors()); }},
    {"error-strings", [](auto& from) { return errorStringsTable(from.errors()); }},
    {"error-documents", [](auto& from) { return errorDocumentsTable(from.errors()); }},
    {"error-buckets", [](auto& from) { return errorBucketsTable(from.errors()); }},
    {"gains", [](auto& from) { return gainsTable(from.overview()); }},
    {"window", [](auto& from) { return seedsTable(from.overview()); }},
    {"seeds", [](auto& from) { return seedsTable(from.overview()); }},
    {"length", [](auto& from) { return cellsTable(from.comparison(kLengthAttribute)); }},
    {"confusions",
     [](auto& from) {
       const Comparison all = from.firstComparison();
       return confusionsTable(all, all.corpora.front());
     }},
    {"spider", [](auto& from) { return measuresTable(from.evidence()); }},
    {"spider-by-corpus", [](auto& from) { return measuresTable(from.evidence()); }},
    {"correlations", [](auto& from) { return correlationsTable(from.evidence()); }},
    {"scatter",
     [](auto& from) {
       const Evidence own = from.evidence().front();
       const auto [system, attribute] = from.scatterAxes(own);
       return scatterTable({own}, system, attribute);
     }},
    {"gates",
     [](auto& from) {
       const GatedRuns runs = from.gatedRuns();
       return gateSentencesTable(runs, from.gatedSentences(*runs.front()));
     }},
    {"lambda", [](auto& from) { return gateGroupsTable(from.gateSummaries()); }},
    {"lambda-by-tag", [](auto& from) { return gateGroupsTable(from.gateSummaries()); }},
    {"lambda-by-attribute", [](auto& from) { return gateGroupsTable(from.gateSummaries()); }},
    {"headroom", [](auto& from) { return headroomTable(from.headroom()); }},
    {"sources", [](auto& from) { return sourcesTable(from.gain()); }},
    {"explanation",
     [](auto& from) {
       const auto [profile, system, explanation] = from.explanation();
       return explanationTable(*profile, explanation);
     }},
    {"calibration", [](auto& from) { return calibrationTable(from.comparison(CompareOptions::kNoAttributes)); }},
    {"suspects", [](auto& from) { return suspectsTable(from.review()); }, /*hasChart=*/false},
    {"curves", [](auto& from) { return curvesTable(from.contents(), from.runs()); }},
    {"runs", [](auto& from) { return runsTable(from.contents(), from.runs()); }, /*hasChart=*/false},
});

std::string extensionOf(const std::filesystem::path& file) { return lowerCase(file.extension().string()); }

}  // namespace

std::vector<std::string> exportNames() {
  auto names = mapped<std::string>(kTables, &TableExport::name);
  names.insert(names.end(), {"corpus", "predictions", "report"});
  return names;
}

bool isDrawn(const std::string& name, const std::filesystem::path& file) {
  if (std::ranges::count(exportNames(), name) == 0) throw InputError(unknownName("export", name, exportNames()));
  if (name == "corpus" || name == "predictions") return false;

  const auto* table = std::ranges::find(kTables, name, &TableExport::name);
  std::vector<std::string> possible{".csv", ".tex"};
  if (table == kTables.end()) possible = {".html", ".htm"};
  if (table != kTables.end() && table->hasChart) possible.insert(possible.begin(), {".svg", ".pdf", ".png"});
  const std::string extension = extensionOf(file);
  if (std::ranges::count(possible, extension) == 0)
    throw InputError({file.string()}, fmt::format("found the extension {}, but expected {}", inQuotes(extension),
                                                  listed(possible, "or")));
  return extension != ".csv" && extension != ".tex";
}

std::string exportData(ExportSources& sources, const std::string& name, const std::filesystem::path& file) {
  if (name == "corpus" || name == "predictions") {
    const bool jsonLines = extensionOf(file) == ".jsonl";
    std::string data = name == "corpus" ? sources.corpusSplit(jsonLines) : sources.predictions(jsonLines);
    sources.provenance();
    return data;
  }
  Table table = std::ranges::find(kTables, name, &TableExport::name)->make(sources);
  table.addProvenance(sources.provenance());
  return extensionOf(file) == ".csv" ? table.toCsv() : table.toLatex();
}

}  // namespace tagscope
