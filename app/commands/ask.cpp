#include <utility>

#include "app/arguments.h"
#include "app/commands.h"
#include "app/console.h"
#include "app/training.h"
#include "base/strings.h"
#include "study/taggers/asking.h"

namespace tagscope::cli {
namespace {

struct AskArguments : StudyArguments {
  Question question;
  std::string seeds = "1,2,3";
  int threads = availableCores();
};

void runAsk(AskArguments& arguments) {
  const std::shared_ptr<Study> study = Study::open(arguments.study);
  Question& question = arguments.question;
  question.seeds = parseSeeds(arguments.seeds);
  PlannedAnswer planned;
  withProgress("Planning",
               [&](const Progress& progress) { planned = planAnswer(*study, question, arguments.threads, progress); });
  for (const std::string& note : planned.notes) tell(note);

  const CompareRequest request{planned.baseline, planned.candidate, {question.corpus}};
  const auto tellFirstAnswer = [&, isTold = question.seeds.size() == 1](const RunPlan&, const RunRecord&) mutable {
    const Contents contents = study->contents();
    const auto lacksRuns = [&](const std::string& system) {
      return std::ranges::none_of(contents.finishedRuns(question.corpus, system), &RunRecord::current);
    };
    if (lacksRuns(planned.baseline) || lacksRuns(planned.candidate) || std::exchange(isTold, true)) return;
    const Comparison first = compare(*study, request);
    const Cell& gain = first.mean();
    tell(fmt::format("Provisional, until all seeds are in: {} scores {:.2f}, and {} {:.2f}.", first.baseline,
                     gain.baseline, first.candidate, gain.candidate));
  };
  trainOrAwait(study, planned.runs, arguments.threads, {.epochs = false, .afterRun = tellFirstAnswer});
  printComparison(compareOrRefuse(*study, request), arguments.json);
}

}  // namespace

void addAsk(CLI::App& app) {
  const Command command(
      app, "ask", "Does context help here? Train a sentence tagger, a document tagger and a control, and compare them",
      "ask my.tagscope --corpus news", runAsk);
  Question& question = command->question;
  command.app.add_option("--corpus", question.corpus, "The corpus")->required();
  command.app.add_option("--encoder", question.encoder,
                         "A folder, or a name on the Hugging Face hub; by default one for the corpus's language");
  command.app
      .add_flag("--from-scratch", question.fromScratch, "Use no encoder: a weaker tagger that needs no download")
      ->excludes("--encoder");
  command.app.add_option("--seeds", command->seeds, "Of each system, such as 1,2,3 or 1-5")->capture_default_str();
  addThreads(command.app, command->threads);
  addDevice(command.app, question.execution);
}

}  // namespace tagscope::cli
