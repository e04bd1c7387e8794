#include "app/arguments.h"
#include "app/commands.h"
#include "app/console.h"
#include "app/training.h"
#include "base/cores.h"
#include "base/files.h"
#include "study/sample/public_study.h"
#include "study/sample/sample.h"
#include "ui/application.h"

namespace tagscope::cli {
namespace {

struct DemoArguments : JsonArguments {
  std::string study;
  std::filesystem::path charts;
  int threads = availableCores();
  bool isPublic = false;
  PublicStudyRequest sources;
};

void writeCharts(const std::shared_ptr<Study>& study, const CompareRequest& request,
                 const std::filesystem::path& folder) {
  makeFolder(folder);
  for (const std::filesystem::path file : {"heatmap.svg", "heatmap.pdf", "heatmap.png", "gains.svg", "window.svg",
                                           "spider.svg", "gates.svg", "report.html"}) {
    ui::exportWithoutDisplay(study, file.stem().string(), {request}, folder / file);
  }
}

void runPublicDemo(const DemoArguments& arguments) {
  const std::filesystem::path path =
      arguments.study.empty() ? defaultPublicStudyPath() : std::filesystem::path(arguments.study);
  PublicStudy rebuilt;
  withProgress("The public study",
               [&](const Progress& progress) { rebuilt = rebuildPublicStudy(path, arguments.sources, progress); });
  for (const std::string& note : rebuilt.notes) tell(note);
  printComparison(
      compareOrRefuse(*rebuilt.study, {.baseline = kPublicBaseline, .candidate = kPublicCandidate, .task = Task::Ner}),
      arguments.json);
  tell("The study is " + path.string());
}

void runDemo(DemoArguments& arguments) {
  if (arguments.isPublic) return runPublicDemo(arguments);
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
  const Command command(app, "demo", "Build the sample study, or the public one, and print its comparison",
                        "demo sample.tagscope --charts charts", runDemo);
  command.app.add_option("study", command->study,
                         "The study file; by default one in your cache folder, with its charts beside it");
  command.app.add_option("--charts", command->charts, "A folder to write its charts to")->type_name("FOLDER");
  addThreads(command.app, command->threads);
  CLI::Option* isPublic = command.app
                              .add_flag("--public", command->isPublic,
                                        "Fetch real corpora, and add the runs of the manual's Scores without training")
                              ->excludes("--charts");
  addMirror(command.app, command->sources.mirror);
  command.app.get_option("--mirror")->needs(isPublic);
  command.app
      .add_option("--conll03", command->sources.conll03, "Your own files of CoNLL-2003, which cannot be fetched")
      ->type_name("FOLDER")
      ->needs(isPublic);
}

void runDefaultDemo() {
  DemoArguments arguments;
  runDemo(arguments);
}

}  // namespace tagscope::cli
