#include <algorithm>

#include "app/arguments.h"
#include "app/commands.h"
#include "app/console.h"
#include "base/strings.h"
#include "report/result_tables.h"

namespace tagscope::cli {
namespace {

struct GatesArguments : StudyArguments {
  RunChoice run;
  GateFilter filter;
  std::size_t limit = 20;
};

void runGates(GatesArguments& arguments) {
  const std::shared_ptr<Study> study = Study::open(arguments.study);
  const Contents contents = study->contents();
  const GatedRun run = gatedRun(*study, contents, arguments.run.in(contents));
  tellProvenance(*study, {{arguments.run.corpus}, {arguments.run.system}});
  const GateSummary summary = summarise(run);
  std::vector<int> tokens = arguments.filter.apply(run);
  const auto matching = std::ssize(tokens);
  std::ranges::stable_sort(tokens, {}, [&](int token) { return run.gates.tokens[token].lambda; });
  if (arguments.limit > 0 && tokens.size() > arguments.limit) tokens.resize(arguments.limit);

  if (!arguments.json) {
    print(gateGroupsTable({summary}));
    Table table = gateTokensTable(run, tokens);
    table.title =
        fmt::format("{} of {}, lowest λ first", withCommas(std::ssize(tokens)), counted(matching, "matching token"));
    table.note = fmt::format("In all, the word channel was overruled at {} (seed {}).",
                             counted(summary.overruled, "token"), run.seed);
    print(table);
    return;
  }
  Json object{{"corpus", arguments.run.corpus},
              {"system", arguments.run.in(contents).system},
              {"seed", run.seed},
              {"all", toJson(summary.all)},
              {"overruled", summary.overruled},
              {"by", Json::object()},
              {"matching", matching},
              {"tokens", Json::array()}};
  for (const GateBreakdown& breakdown : summary.breakdowns) {
    for (const GateGroup& group : breakdown.groups) object["by"][breakdown.name].push_back(toJson(group));
  }
  for (const int token : tokens) object["tokens"].push_back(gateJson(run, token));
  print(object);
}

}  // namespace

void addGates(CLI::App& app) {
  const Command command(app, "gates", "Show how far a jtd run leaned on the tag history",
                        "gates my.tagscope --corpus news --system gated --overruled", runGates);
  addRunChoice(command.app, command->run);
  addGateFilter(command.app, command->filter);
  command.app.add_option("--limit", command->limit, "List at most this many tokens; 0 for all")->capture_default_str();
}

}  // namespace tagscope::cli
