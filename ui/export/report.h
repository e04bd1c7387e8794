#pragma once

#include <string>
#include <vector>

#include "study/compare/comparing.h"
#include "ui/charts/figure.h"
#include "wording/advice.h"

namespace tagscope::ui {

struct Report {
  struct Section {
    std::string heading;
    std::vector<std::string> paragraphs;
    std::vector<Exhibit> exhibits;
  };

  std::string title;
  std::vector<Section> sections;
};

/// Every chart and table of the study, and the settings of every run. Any thread may do this.
/// Without a candidate, each system is compared with the baseline.
/// If the request is `grouped`, each system has its own baseline: see `naturalPairs`.
Report collectReport(const Study& study, CompareRequest request, const Progress& progress = {});

/// One file that needs no other, and runs no script. It draws, so it is for the application's thread.
std::string toHtml(const Report& report);

}  // namespace tagscope::ui
