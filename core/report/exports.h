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
/// Writes what is not drawn: for the annotation tool that `format` names, or else as the extension says.
void exportData(ExportSources& sources, const std::string& name, const std::string& format,
                const std::filesystem::path& file);

}  // namespace tagscope
