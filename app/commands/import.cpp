#include "app/arguments.h"
#include "app/commands.h"
#include "app/console.h"
#include "study/runs/importing.h"

namespace tagscope::cli {
namespace {

struct ImportArguments : StudyArguments {
  ImportRequest request;
};

void runImport(ImportArguments& arguments) {
  const std::shared_ptr<Study> study = Study::open(arguments.study);
  ReadReport report;
  const std::vector<RunRecord> runs = importPredictions(*study, arguments.request, report);
  tell(report);
  printRuns(*study, runs, arguments.json);
}

}  // namespace

void addImport(CLI::App& app) {
  const Command command(app, "import", "Add an outside system's test predictions",
                        "import my.tagscope --corpus news --name flair seed1.txt seed2.txt", runImport);
  ImportRequest& request = command->request;
  command.app.add_option("files", request.files, "One file a seed")->required()->type_name("FILE");
  command.app.add_option("--corpus", request.corpus, "The corpus whose test split was tagged")->required();
  command.app.add_option("--name", request.system, "The system's name")->required();
  command.app.add_option("--dev", request.devFiles, "Predictions for the dev split; give it once for each file")
      ->type_name("FILE")
      ->allow_extra_args(false);
  command.app.add_option("--k", request.k,
                         "The window that the system read, so that systems named like \"flair k=3\" form a sweep");
  command.app
      .add_option_function<std::string>(
          "--words", [&request](const std::string& words) { request.k = words + " words"; },
          "The same, for a window that was measured in words")
      ->excludes("--k");
  command.app.add_flag_callback(
      "--append", [&request] { request.ifPresent = ImportRequest::IfPresent::Append; },
      "Add to the system's seeds on this corpus");
  command.app
      .add_flag_callback(
          "--replace", [&request] { request.ifPresent = ImportRequest::IfPresent::Replace; }, "Replace them")
      ->excludes("--append");
  addReadOptions(command.app, request.options);
}

}  // namespace tagscope::cli
