#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "report/export_sources.h"

namespace tagscope {

inline constexpr const char* kReportName = "report";

/// All that can be exported by name.
std::vector<std::string> exportNames();
/// Whether it is a chart or the report, which ui/export draws. Throws an InputError for an unknown name.
bool isDrawn(const std::string& name, const std::filesystem::path& file);
/// The content of a file that is not drawn, in the format that its extension picks.
std::string exportData(ExportSources& sources, const std::string& name, const std::filesystem::path& file);
/// Writes the corpus or the predictions in the format of an annotation tool.
void exportForTool(ExportSources& sources, const std::string& name, const std::string& format,
                   const std::filesystem::path& out);

}  // namespace tagscope
