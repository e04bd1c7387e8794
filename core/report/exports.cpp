#include "report/exports.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/files.h"
#include "base/json.h"
#include "base/strings.h"
#include "corpus/io/output/tagged_output.h"
#include "report/results.h"

namespace tagscope {

namespace {

struct FileExport {
  const char* name;
  std::string (ExportSources::*content)(std::string_view extension);
};

constexpr auto kFileExports = std::to_array<FileExport>({{"corpus", &ExportSources::corpusSplit},
                                                         {"predictions", &ExportSources::predictions},
                                                         {"layout", &ExportSources::layout}});

std::string extensionOf(const std::filesystem::path& file) { return lowerCase(file.extension().string()); }

std::string tableAs(std::string_view extension, Table table, const std::vector<std::string>& provenance) {
  table.addProvenance(provenance);
  return extension == ".csv" ? table.toCsv() : table.toLatex();
}

std::string jsonText(Json object, const std::vector<std::string>& provenance) {
  if (!provenance.empty()) object["provenance"] = provenance;
  return object.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

void exportForTool(ExportSources& sources, const std::string& name, const std::string& format,
                   const std::filesystem::path& out) {
  const OutputFormat tool = parseOutputFormat(format, /*ofTools=*/true);
  if (name != "corpus" && name != "predictions")
    throw InputError("only the corpus and the predictions go to annotation tools", {{"leave out", "format"}});
  const OutputChoice choice = OutputChoice{out, tool}.settled();
  const MarkedCorpus marked = name == "corpus" ? sources.markedGold() : sources.markedPredictions();
  sources.provenance();
  std::ranges::move(writeForTool(tool, marked.documents, marked.system, choice.file),
                    std::back_inserter(sources.notes()));
}

}  // namespace

std::vector<std::string> exportNames() {
  std::vector<std::string> names;
  forEachResult([&](auto entry) { names.emplace_back(entry.kName); });
  std::ranges::copy(namesIn(kFileExports), std::back_inserter(names));
  names.emplace_back(kReportName);
  return names;
}

bool isDrawn(const std::string& name, const std::filesystem::path& file) {
  if (std::ranges::count(exportNames(), name) == 0) throw InputError(unknownName("export", name, exportNames()));
  if (std::ranges::count(kFileExports, name, &FileExport::name) > 0) return false;
  std::vector<std::string> drawn{".html", ".htm"}, written;
  forEachResult([&](auto entry) {
    if (entry.kName != name) return;
    drawn = entry.kHasChart ? std::vector<std::string>{".svg", ".pdf", ".png"} : std::vector<std::string>();
    written = {".csv", ".tex", ".json"};
  });
  const std::string extension = extensionOf(file);
  if (std::ranges::count(drawn, extension) > 0) return true;
  if (std::ranges::count(written, extension) > 0) return false;
  drawn.insert(drawn.end(), written.begin(), written.end());
  throw InputError({file.string()},
                   fmt::format("found the extension {}, but expected {}", inQuotes(extension), listed(drawn, "or")));
}

void exportData(ExportSources& sources, const std::string& name, const std::string& format,
                const std::filesystem::path& file) {
  if (!format.empty()) return exportForTool(sources, name, format, file);
  const std::string extension = extensionOf(file);
  std::string data;
  if (const auto* whole = std::ranges::find(kFileExports, name, &FileExport::name); whole != kFileExports.end()) {
    data = (sources.*whole->content)(extension);
    sources.provenance();
  }
  forEachResult([&]<class Entry>(Entry) {
    if (Entry::kName != name) return;
    const auto value = (sources.*Entry::kSource)();
    const Result<Entry::kTag> result{value};
    data = extension == ".json" ? jsonText(jsonOf(result), sources.provenance())
                                : tableAs(extension, result.table, sources.provenance());
  });
  writeFile(file, data);
}

}  // namespace tagscope
