#include "analysis/mention_index.h"
#include "app/arguments.h"
#include "app/commands.h"
#include "app/console.h"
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

Json sourcesJson(const ChangeSources& sources) {
  Json object{{"count", sources.count},
              {"total", sources.total},
              {"right_alone", sources.rightAlone},
              {"by_context", sources.byContext},
              {"same_words", sources.sameWords},
              {"by_side", {{"before", sources.before}, {"after", sources.after}}}};
  for (std::size_t i = 0; i < sources.byDistance.size(); ++i)
    object["by_distance"][ChangeSources::kDistanceNames[i]] = sources.byDistance[i];
  return object;
}

void explainComparison(Explainer& explainer, ExplainArguments& arguments) {
  arguments.request.corpora = {arguments.run.corpus};
  ExplainedGain gain;
  withProgress(arguments.request.candidate, [&](const Progress& progress) {
    gain = explainer.explainGain(arguments.request, arguments.sample, progress);
  });
  if (arguments.json)
    return print(Json{
        {"corpus", arguments.run.corpus}, {"fixed", sourcesJson(gain.fixed)}, {"broken", sourcesJson(gain.broken)}});
  print(sourcesTable(gain));
}

void explainOneSpan(const Study& study, Explainer& explainer, const ExplainArguments& arguments) {
  constexpr std::size_t kMostShown = 5;
  const Contents contents = study.contents();
  const RunRecord& run = arguments.run.in(contents);
  Explanation result;
  withProgress(run.system,
               [&](const Progress& progress) { result = explainer.explain(run, arguments.place, progress); });
  const Profile& profile = *study.profile(contents.corpus(run.corpus));
  const std::map<std::string, int> inTrain =
      MentionIndex(profile.trainSplitAt(result.tokens.begin)).labelsOf(profile.text(), result.tokens);
  if (!arguments.json) {
    printParagraph(wordsAt(profile.corpus(), profile.text(), profile.text().tokensOf(result.sentence)));
    Table table = explanationTable(profile, result);
    table.rows.resize(std::min(table.rows.size(), kMostShown));
    table.note += " " + describeInTrain(inTrain);
    return table.rows.empty() ? printParagraph(table.note) : print(table);
  }
  Json sentences = Json::array();
  for (const SentenceEffect& other : result.others) {
    sentences.push_back({{"sentence", other.sentence + 1},
                         {"without", other.without},
                         {"only", other.only},
                         {"effect", result.effectOf(other)},
                         {"same_words", !sharedWords(profile, result.tokens, other.sentence).empty()}});
  }
  const std::vector<SentenceEffect> strongest = result.strongest(result.isRaised());
  print(Json{{"text", wordsAt(profile.corpus(), profile.text(), result.tokens)},
             {"label", result.label},
             {"seed", run.seed},
             {"with_context", result.withContext},
             {"alone", result.alone},
             {"strongest", strongest.empty() ? Json() : Json(strongest.front().sentence + 1)},
             {"in_train", inTrain},
             {"sentences", sentences}});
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
