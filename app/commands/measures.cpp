#include "analysis/published.h"
#include "app/arguments.h"
#include "app/commands.h"
#include "app/console.h"
#include "report/result_tables.h"
#include "study/compare/pairs.h"
#include "wording/advice.h"

namespace tagscope::cli {
namespace {

struct MeasuresArguments : StudyArguments {
  CompareRequest request;
  bool published = false;
};

void printEvidence(const Evidence& own, bool published) {
  std::vector sources{own};
  if (published && own.task == Task::Ner) sources.push_back(publishedEvidence());
  print(measuresTable(sources));
  const Table correlations = correlationsTable(sources);
  if (correlations.rows.empty()) {
    printParagraph(correlations.note);
  } else {
    print(correlations);
  }
  const Advice advice = advise(own);
  std::string text = "Advice. " + advice.basis;
  for (const Advice::Item& item : advice.items) text += "\n  " + item.claim + "\n    " + item.evidence;
  printParagraph(text);
}

void runMeasures(MeasuresArguments& arguments) {
  const std::shared_ptr<Study> study = arguments.open();
  const Contents contents = study->contents();
  CompareRequest& request = arguments.request;
  if (request.baseline.empty()) request.baseline = defaultBaseline(contents);
  const std::vector<Task> tasks = request.tasksIn(contents);
  if (tasks.empty()) throw InputError("there is no corpus to measure");
  tellProvenance(*study, {request.corpora});

  Json object{{"baseline", request.baseline}, {"corpora", Json::object()}};
  for (const Task task : tasks) {
    const Evidence own = evidence(*study, request, task);
    if (!arguments.json) {
      printEvidence(own, arguments.published);
      continue;
    }
    const Json part = toJson(own);
    object["corpora"].update(part["corpora"]);

    object["tasks"][describe(task).name] = {{"correlations", part["correlations"]}, {"advice", toJson(advise(own))}};
  }
  if (arguments.published) object["published"] = toJson(publishedEvidence());
  if (arguments.json) print(object);
}

}  // namespace

void addMeasures(CLI::App& app) {
  const Command command(app, "measures", "Measure the corpora, correlate that with the gains, and give advice",
                        "measures my.tagscope --baseline sentence", runMeasures);
  command.app.add_option("--baseline", command->request.baseline,
                         "The system that gains are measured against; by default the sentence-level one");
  addOriginalGold(command.app, *command.arguments);
  addScope(command.app, command->request);
  command.app.add_flag("--published", command->published, "Show the figures of Fu et al. 2021 too");
  addFixed(command.app, command->request.options);
}

}  // namespace tagscope::cli
