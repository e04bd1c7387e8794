#include <algorithm>
#include <utility>

#include "app/arguments.h"
#include "app/commands.h"
#include "app/console.h"
#include "app/training.h"
#include "base/cores.h"
#include "base/strings.h"
#include "study/taggers/asking.h"

namespace tagscope::cli {
namespace {

struct AskArguments : StudyArguments {
  Question question;
  std::string about = kLeverNames[0];
  std::string seeds = "1,2,3";
  int threads = availableCores();
};

void answerAboutData(const std::shared_ptr<Study>& study, const PlannedAnswer& planned, const AskArguments& arguments) {
  trainOrAwait(study, planned.runs, arguments.threads, {.epochs = false});
  const Levers levers = leversOf(*study, arguments.question.corpus, {planned.baseline, planned.candidate});
  print(Result<"data">{levers}, arguments.json);
}

void answerAboutEncoders(const std::shared_ptr<Study>& study, const PlannedAnswer& planned,
                         const AskArguments& arguments) {
  std::vector<std::string> failures = planned.unavailable;
  std::string baseline = planned.baseline;
  try {
    trainOrAwait(study, planned.runs, arguments.threads, {.epochs = false});
  } catch (const Cancelled&) {
    throw;
  } catch (const std::runtime_error& error) {
    // The other encoders' runs have finished by now.
    const Contents contents = study->contents();
    const auto hasResults = [&](const std::string& system) {
      return !contents.finishedRuns(arguments.question.corpus, system).empty();
    };
    if (!hasResults(baseline)) {
      const auto other = std::ranges::find_if(planned.runs, hasResults, &RunPlan::system);
      if (other == planned.runs.end()) throw;
      baseline = other->system;
    }
    failures.push_back(fmt::format("A run has failed: {}.", error.what()));
  }
  Levers levers = leversOf(*study, arguments.question.corpus, {baseline});
  withProgress("Timing", [&](const Progress& progress) { measureEncoders(*study, levers, progress); });
  levers.notes.insert(levers.notes.end(), failures.begin(), failures.end());
  print(Result<"encoders">{levers}, arguments.json);
}

void runAsk(AskArguments& arguments) {
  const std::shared_ptr<Study> study = Study::open(arguments.study);
  Question& question = arguments.question;
  question.seeds = parseSeeds(arguments.seeds);
  question.about = kLevers.at(std::ranges::find(kLeverNames, arguments.about) - kLeverNames.begin());
  if (!question.encoders.empty() && question.about != Lever::Encoder)
    throw InputError("a list of encoders is for comparing them", {{"add", "about", "encoder"}});
  PlannedAnswer planned;
  withProgress("Planning",
               [&](const Progress& progress) { planned = planAnswer(*study, question, arguments.threads, progress); });
  for (const std::string& note : planned.unavailable) tell(note);
  for (const std::string& note : planned.notes) tell(note);
  if (question.about != Lever::Context) tellProvenance(*study, {{question.corpus}, {""}});
  if (question.about == Lever::Data) return answerAboutData(study, planned, arguments);
  if (question.about == Lever::Encoder) return answerAboutEncoders(study, planned, arguments);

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
      app, "ask",
      "Does context help here, or more data, or another encoder? Train the taggers that tell, and compare them",
      "ask my.tagscope --corpus news", runAsk);
  Question& question = command->question;
  command.app.add_option("--corpus", question.corpus, "The corpus")->required();
  command.app.add_option("--about", command->about, "What might help: context, data or encoder")
      ->check(CLI::IsMember(std::vector<std::string>(kLeverNames.begin(), kLeverNames.end())))
      ->capture_default_str();
  command.app
      .add_option("--encoders", question.encoders,
                  "Those to compare, with commas; by default a small, a usual and a large one")
      ->delimiter(',')
      ->allow_extra_args(false);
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
