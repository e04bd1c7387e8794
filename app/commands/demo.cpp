#include "app/arguments.h"
#include "app/commands.h"
#include "app/console.h"
#include "app/training.h"
#include "base/files.h"
#include "base/job_queue.h"
#include "study/sample/sample.h"
#include "ui/application.h"

namespace tagscope::cli {
namespace {

struct DemoArguments : JsonArguments {
  std::string study;
  std::filesystem::path charts;
  int threads = availableCores();
};

void writeCharts(const std::shared_ptr<Study>& study, const CompareRequest& request,
                 const std::filesystem::path& folder) {
  makeFolder(folder);
  for (const std::filesystem::path file : {"heatmap.svg", "heatmap.pdf", "heatmap.png", "gains.svg", "window.svg",
                                           "spider.svg", "gates.svg", "report.html"}) {
    ui::exportWithoutDisplay(study, file.stem().string(), {request}, folder / file);
  }
}

void runDemo(DemoArguments& arguments) {
  const std::filesystem::path path =
      arguments.study.empty() ? defaultSamplePath() : std::filesystem::path(arguments.study);
  if (arguments.study.empty() && arguments.charts.empty()) arguments.charts = path.parent_path() / "sample-charts";
  const std::shared_ptr<Study> study = Study::openOrCreate(path);
  trainAll(study, prepareSample(*study), arguments.threads, {.epochs = false});

  const CompareRequest request{kSampleBaseline, kSampleCandidate};
  const Comparison comparison = compareOrRefuse(*study, request);
  if (!arguments.charts.empty()) writeCharts(study, request, arguments.charts);
  if (!arguments.json)
    printParagraph("The sample study. Its corpora are synthetic, so its gains say nothing about real text.");
  printComparison(comparison, arguments.json);

  const std::string places = "The study is " + path.string() +
                             (arguments.charts.empty() ? "" : "\nIts charts are in " + arguments.charts.string());
  if (arguments.json) {
    tell(places);
  } else {
    printParagraph(places);
  }
}

}  // namespace

void addDemo(CLI::App& app) {
  const Command command(app, "demo", "Build the sample study and print its comparison",
                        "demo sample.tagscope --charts charts", runDemo);
  command.app.add_option("study", command->study,
                         "The study file; by default one in your cache folder, with its charts beside it");
  command.app.add_option("--charts", command->charts, "A folder to write its charts to")->type_name("FOLDER");
  addThreads(command.app, command->threads);
}

void runDefaultDemo() {
  DemoArguments arguments;
  runDemo(arguments);
}

}  // namespace tagscope::cli
