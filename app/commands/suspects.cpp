#include "app/arguments.h"
#include "app/commands.h"
#include "app/console.h"
#include "base/strings.h"
#include "report/why_tables.h"

namespace tagscope::cli {
namespace {

struct SuspectsArguments : StudyArguments {
  std::string corpus;
  std::vector<std::string> systems;
  std::array<std::vector<std::string>, kDecisionNames.size()> decided;
  std::string corrected;
  std::size_t limit = 0;
};

void applyDecisions(Study& study, const SuspectsArguments& arguments, Review& found) {
  std::map<std::string, Suspect*> byPlace;
  for (Suspect& suspect : found.suspects)
    byPlace[placeText(found.corpus->test.text, suspect.suggestion.tokens())] = &suspect;
  Decisions changed;
  for (std::size_t decision = 0; decision < arguments.decided.size(); ++decision) {
    for (const std::string& place : arguments.decided[decision]) {
      if (!byPlace.contains(place))
        throw InputError(
            fmt::format("there is no suspect at {}; give its sentence, start and end, as in 12:0:2", inQuotes(place)));
      changed[byPlace[place]->suggestion] = static_cast<Decision>(decision);
    }
  }
  if (changed.empty() && arguments.corrected.empty()) return;
  decide(study, arguments.corpus, changed, arguments.corrected, arguments.systems);
  found = review(study, arguments.corpus, arguments.systems);
  for (const Suspect& suspect : found.suspects) {
    if (!changed.contains(suspect.suggestion)) continue;
    const bool isKept = suspect.decision == Decision::Edited ||
                        (changed[suspect.suggestion] == Decision::Accepted) != (suspect.decision == Decision::Accepted);
    if (isKept)
      tell(fmt::format("warning: the gold at {} stays as it is, since another edit has a say there",
                       placeText(found.corpus->test.text, suspect.suggestion.tokens())));
  }
}

void runSuspects(SuspectsArguments& arguments) {
  const std::shared_ptr<Study> study = Study::open(arguments.study);
  Review found = review(*study, arguments.corpus, arguments.systems);
  applyDecisions(*study, arguments, found);
  if (!arguments.corrected.empty()) {
    std::vector<RunRecord> runs = study->contents().runs;
    std::erase_if(runs, [&](const RunRecord& run) { return run.corpus != arguments.corrected; });
    return printRuns(*study, runs, arguments.json);
  }
  const std::size_t count = found.suspects.size();
  if (arguments.limit > 0 && count > arguments.limit) found.suspects.resize(arguments.limit);
  if (!arguments.json) return print(suspectsTable(found));
  Json object = jsonOf(Result<"suspects">{found});
  object["count"] = count;
  print(object);
}

}  // namespace

void addSuspects(CLI::App& app) {
  const Command command(app, "suspects", "List the test labels that the runs agree against, and decide on them",
                        "suspects my.tagscope --corpus news --limit 20", runSuspects);
  command.app.add_option("--corpus", command->corpus, "The corpus")->required();
  command.app.add_option("--systems", command->systems, "Only these, with commas")
      ->delimiter(',')
      ->allow_extra_args(false);
  command.app.add_option("--limit", command->limit, "List at most this many")->check(CLI::PositiveNumber);
  for (const auto& [flag, decision, help] :
       {std::tuple("--accept", Decision::Accepted, "Correct the gold as suggested at SENTENCE:START:END"),
        {"--reject", Decision::Rejected, "Keep the gold there"},
        {"--undo", Decision::Open, "Forget the decision there, and its edit"}})
    command.app.add_option(flag, command->decided[static_cast<std::size_t>(decision)], help)
        ->delimiter(',')
        ->allow_extra_args(false);
  command.app.add_option("--corrected", command->corrected,
                         "Add a corpus of this name with the corrected gold, and score the runs on it");
}

}  // namespace tagscope::cli
