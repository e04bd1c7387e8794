#include "analysis/partial_scores.h"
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

Json partialJson(const PartialCounts& counts) {
  return {{"precision", counts.precision()}, {"recall", counts.recall()},     {"f1", counts.f1()},
          {"correct", counts.correct},       {"incorrect", counts.incorrect}, {"partial", counts.partial},
          {"missed", counts.missed},         {"spurious", counts.spurious},   {"possible", counts.possible()},
          {"actual", counts.actual()}};
}

Table partialTable(const std::vector<PartialCounts>& all) {
  constexpr std::array kMeanings{"bounds and label", "bounds alone", "bounds, or half for an overlap",
                                 "label, with any overlap"};
  Table table{"As in SemEval-2013", {"Matching", "Precision", "Recall", "F1", "What counts"}};
  for (std::size_t i = 0; i < all.size(); ++i)
    table.rows.push_back({kMatchingNames[i], Table::Entry::number(all[i].precision()),
                          Table::Entry::number(all[i].recall()), Table::Entry::number(all[i].f1()), kMeanings[i]});
  return table;
}

void runScore(ScoreArguments& arguments) {
  ReadReport report;
  const ScoredText scored = readScoredText(arguments.gold, arguments.predicted, arguments.options, report);
  tell(report);
  const Text& text = scored.split.text;
  const Scores scores = score(scored.split.gold, scored.predicted);
  const double accuracy = Counts::percent(scored.equalTags, text.tokenCount());
  const int spans = static_cast<int>(scores.overall.gold), flatSpans = mostFlatSpans(scored.split.gold.spans);
  std::vector<PartialCounts> partial;
  for (std::size_t i = 0; i < kMatchingNames.size() && arguments.options.task != Task::Pos; ++i)
    partial.push_back(partialScore(scored.split, scored.predicted, static_cast<Matching>(i)));
  if (!arguments.json) {
    Table table = scoresTable(scores);
    table.title = fmt::format("{} in {}; token accuracy {}", counted(text.tokenCount(), "token"),
                              counted(text.sentenceCount(), "sentence"), decimal(accuracy, 2));
    if (flatSpans < spans) table.note = "Here " + flatRecallNote(flatSpans, spans);
    print(table);
    if (!partial.empty()) print(partialTable(partial));
    return;
  }
  Json object = countsJson(scores.overall);
  object.update({{"accuracy", accuracy},
                 {"sentences", text.sentenceCount()},
                 {"tokens", text.tokenCount()},
                 {"labels", Json::object()}});
  for (const auto& [label, counts] : scores.labels) object["labels"][label] = countsJson(counts);
  if (scored.flaws != Flaws()) object["flaws"] = scored.flaws.byName();
  if (flatSpans < spans) object["flat_recall"] = Counts::percent(flatSpans, spans);
  for (std::size_t i = 0; i < partial.size(); ++i) object["semeval"][kMatchingNames[i]] = partialJson(partial[i]);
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
