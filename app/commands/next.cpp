#include <fmt/format.h>

#include "app/arguments.h"
#include "app/commands.h"
#include "app/console.h"
#include "app/training.h"
#include "base/cores.h"
#include "base/json.h"
#include "base/process.h"
#include "study/taggers/next_steps.h"

namespace tagscope::cli {

namespace {

struct NextArguments : StudyArguments {
  CompareRequest request;
  bool trains = false;
  Execution execution;
  int threads = availableCores();
};

void printStep(const NextStep& step, bool json) {
  if (json) {
    const auto runJson = [](const RunPlan& run) {
      return Json{{"corpus", run.corpus}, {"system", run.system}, {"seed", run.seed}};
    };
    return print(Json{{"title", step.title}, {"reason", step.reason}, {"runs", mapped<Json>(step.runs, runJson)}});
  }
  if (step.runs.empty()) return printParagraph(step.reason);
  printParagraph(fmt::format("{}. {} It takes {}, which --train starts:\n  {}", step.title, step.reason,
                             counted(std::ssize(step.runs), "run"),
                             join(mapped<std::string>(step.runs, &RunPlan::title), "\n  ")));
}

void runNext(NextArguments& arguments) {
  const std::shared_ptr<Study> study = arguments.open();
  const Comparison comparison = compareOrRefuse(*study, arguments.request);
  if (comparison.tasks().size() > 1)
    throw InputError("these systems have runs on several tasks", {{"choose one with", "task"}});
  NextStep step = nextStep(*study, comparison);
  if (!arguments.trains || step.runs.empty()) return printStep(step, arguments.json);

  tell(step.title + ". " + step.reason);
  const CompareRequest then = prepareFor(step, *study, arguments.request);
  for (RunPlan& run : step.runs) run.execution = arguments.execution;
  const std::vector<SystemOnCorpus> retrained = retrainedBy(study->contents(), step.runs);
  trainOrAwait(study, step.runs, arguments.threads, {.epochs = false});
  tellWhatTrainingAgainGave(*study, retrained);
  if (step.isAboutLevers)
    return print(Result<"levers">{leversOf(*study, step.runs.front().corpus, then)}, arguments.json);
  printComparison(compareOrRefuse(*study, then), arguments.json);
}

}  // namespace

void addNext(CLI::App& app) {
  const Command command(app, "next", "Say what would tell most about a comparison, and train it if asked",
                        "next my.tagscope --baseline sentence --candidate wide --train", runNext);
  addSystems(command.app, command->request, true);
  addScope(command.app, command->request);
  addFixed(command.app, command->request.options);
  command.app.add_flag("--train", command->trains, "Take the step, and compare again");
  addThreads(command.app, command->threads);
  addDevice(command.app, command->execution);
}

}  // namespace tagscope::cli
