#pragma once

// What the command line asks of Qt.

#include <filesystem>
#include <string>
#include <vector>

#include "report/exports.h"

namespace tagscope::ui {

bool hasDisplay();

/// Returns the exit status. With an empty path it starts on the Welcome page.
int runWindow(const std::filesystem::path& study);

/// Names the application and gives it its font and style.
void setUpApplication();

/// Needs no display. The file's extension picks the format. Returns notes on what was chosen for the user.
std::vector<std::string> exportWithoutDisplay(const std::shared_ptr<Study>& study, const std::string& name,
                                              const ExportRequest& request, const std::filesystem::path& file);

/// Charts need an application object. The file's extension picks the format. Returns notes for the user.
std::vector<std::string> exportByName(const std::shared_ptr<Study>& study, const std::string& name,
                                      const ExportRequest& request, const std::filesystem::path& file);

}  // namespace tagscope::ui
