
#include "app/arguments.h"
#include "app/commands.h"
#include "app/console.h"
#include "base/strings.h"
#include "corpus/io/predictions.h"
#include "report/result_tables.h"

namespace tagscope::cli {
namespace {

struct ScoreArguments : JsonArguments {
  std::string gold;
  std::string predicted;
  ReadOptions options;
};

Json countsJson(const Counts& counts) {
  return {{"precision", counts.precision()}, {"recall", counts.recall()}, {"f1", counts.f1()}, {"gold", counts.gold},
          {"found", counts.found},           {"correct", counts.correct}};
}

void runScore(ScoreArguments& arguments) {
  ReadReport report;
  const ScoredText scored = readScoredText(arguments.gold, arguments.predicted, arguments.options, report);
  tell(report);
  const Text& text = scored.split.text;
  const Scores scores = score(scored.split.gold, scored.predicted);
  const double accuracy = Counts::percent(scored.equalTags, text.tokenCount());
  if (!arguments.json) {
    Table table = scoresTable(scores);
    table.title = fmt::format("{} in {}; token accuracy {}", counted(text.tokenCount(), "token"),
                              counted(text.sentenceCount(), "sentence"), decimal(accuracy, 2));
    print(table);
    return;
  }
  Json object = countsJson(scores.overall);
  object.update({{"accuracy", accuracy},
                 {"sentences", text.sentenceCount()},
                 {"tokens", text.tokenCount()},
                 {"labels", Json::object()}});
  for (const auto& [label, counts] : scores.labels) object["labels"][label] = countsJson(counts);
  print(object);
}

}  // namespace

void addScore(CLI::App& app) {
  const Command command(app, "score", "Score predictions, with no study", "score predictions.txt --strict", runScore);
  command.app.add_option("file", command->gold, "Lines of: token gold predicted. Or the gold file")->required();
  command.app.add_option("predicted", command->predicted, "The predictions, if the first file is the gold one");
  addTask(command.app, [&options = command->options](Task task) { options.task = task; });
  addReadOptions(command.app, command->options);
}

}  // namespace tagscope::cli
