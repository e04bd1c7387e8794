#include "app/arguments.h"
#include "app/commands.h"
#include "app/console.h"
#include "base/cores.h"
#include "base/strings.h"
#include "report/why_tables.h"
#include "study/taggers/explaining.h"

namespace tagscope::cli {
namespace {

struct ExplainArguments : StudyArguments {
  RunChoice run;
  SpanPlace place;
  CompareRequest request;
  std::optional<int> sample;
  Execution execution;
  GivenCommand command;
};

void explainComparison(Explainer& explainer, ExplainArguments& arguments) {
  arguments.request.corpora = {arguments.run.corpus};
  ExplainedGain gain;
  withProgress(arguments.request.candidate, [&](const Progress& progress) {
    gain = explainer.explainGain(arguments.request, arguments.sample, progress);
  });
  print(Result<"sources">{gain}, arguments.json);
}

void explainOneSpan(const Study& study, Explainer& explainer, const ExplainArguments& arguments) {
  constexpr std::size_t kMostShown = 5;
  const Contents contents = study.contents();
  const RunRecord& run = arguments.run.in(contents);
  Explanation result;
  withProgress(run.system,
               [&](const Progress& progress) { result = explainer.explain(run, arguments.place, progress); });
  const ExplainedSpan span{study.profile(contents.corpus(run.corpus), contents.trainShareOf(run)), run.system, result};
  Result<"explanation"> shown{span};
  if (arguments.json) {
    Json object = jsonOf(shown);
    object["seed"] = run.seed;
    return print(object);
  }
  const Profile& profile = *span.profile;
  printParagraph(wordsAt(profile.corpus(), profile.text(), profile.text().tokensOf(result.sentence)));
  shown.table.keepRows(kMostShown);
  shown.table.note += " " + describeInTrain(labelsInTrain(span));
  shown.table.rows.empty() ? printParagraph(shown.table.note) : print(shown.table);
}

void runExplain(ExplainArguments& arguments) {
  if (arguments.run.system.empty() && arguments.request.candidate.empty())
    throw InputError(
        "name a span with --system, --sentence, --start and --end, or a comparison with --baseline and --candidate");
  const std::shared_ptr<Study> study = Study::open(arguments.study);
  tellProvenance(*study, {{arguments.run.corpus},
                          {arguments.run.system, arguments.request.baseline, arguments.request.candidate}});
  Explainer explainer(study, arguments.execution, arguments.command);
  return arguments.run.system.empty() ? explainComparison(explainer, arguments)
                                      : explainOneSpan(*study, explainer, arguments);
}

void runProbabilities(ExplainArguments& arguments) {
  const std::shared_ptr<Study> study = Study::open(arguments.study);
  const Contents contents = study->contents();
  const RunChoice& wanted = arguments.run;
  if (!wanted.corpus.empty()) contents.corpus(wanted.corpus);
  if (!wanted.system.empty()) contents.system(wanted.system);
  Explainer explainer(study, arguments.execution, arguments.command);
  std::vector<RunRecord> done;
  for (const RunRecord& run : contents.runs) {
    const bool isWanted = (wanted.corpus.empty() || run.corpus == wanted.corpus) &&
                          (wanted.system.empty() ? run.hasModel : run.system == wanted.system);
    if (!isWanted || !run.finished() || run.hasProbabilities) continue;
    withProgress(run.system, [&](const Progress& progress) { explainer.addProbabilities(run, progress); });
    done.push_back(run);
  }
  tell(done.empty() ? "every such run has probabilities already"
                    : "added the probabilities of " + counted(std::ssize(done), "run"));
  if (arguments.json) printRuns(*study, done, true);
}

void addTaggerUse(const Command<ExplainArguments>& command) {
  addCommand(command.app, command->command, "For a system that came from a command: that command, again");
  addDevice(command.app, command->execution);
  addThreads(command.app, command->execution.threads = availableCores());
}

}  // namespace

void addExplainCommands(CLI::App& app) {
  const Command command(app, "explain", "Say which sentences a span, or a candidate's gain, is owed to",
                        "explain my.tagscope --corpus news --system wide --sentence 12 --start 0 --end 2", runExplain);
  CLI::App& options = command.app;
  options.add_option("--corpus", command->run.corpus, "The corpus")->required();
  CLI::Option* system = options.add_option("--system", command->run.system, "For one span: the system");
  for (CLI::Option* part :
       {options.add_option("--sentence", command->place.sentence, "Its test sentence, counted from 1"),
        options.add_option("--start", command->place.start, "Its first token there, counted from 0"),
        options.add_option("--end", command->place.end, "The token after its last")})
    system->needs(part->needs(system));
  options.add_option("--label", command->place.label, "By default the gold one, or else the system's")->needs(system);
  options.add_option("--seed", command->run.seed, "By default the one with the best dev score")->needs(system);
  addSystems(options, command->request, false);
  CLI::Option *baseline = options.get_option("--baseline"), *candidate = options.get_option("--candidate");
  baseline->needs(candidate->needs(baseline)->excludes(system));
  options.add_option("--sample", command->sample, "Explain only this many of the fixed and broken spans")
      ->check(CLI::Range(1, 100'000'000))
      ->needs(candidate);
  addTaggerUse(command);

  const Command again(app, "probabilities", "Tag again, for runs that were stored without their spans' probabilities",
                      "probabilities my.tagscope --corpus news", runProbabilities);
  again.app.add_option("--corpus", again->run.corpus, "Only this corpus");
  again.app.add_option("--system", again->run.system, "Only this system");
  addTaggerUse(again);
}

}  // namespace tagscope::cli
