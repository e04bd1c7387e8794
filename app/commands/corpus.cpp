#include "app/arguments.h"
#include "app/commands.h"
#include "app/results.h"
#include "study/editing.h"
#include "study/study_tables.h"

namespace tagscope::cli {
namespace {

struct CorpusArguments {
  std::string study;
  CorpusSource source;
  bool json = false;
};

void runCorpusAdd(CorpusArguments& arguments) {
  // The files are read first, so that bad ones leave no empty study behind.
  checkName("corpus", arguments.source.name);
  ReadReport report;
  const Corpus corpus = readCorpus(arguments.source, report);
  const CorpusRecord record = addCorpus(*Study::openOrCreate(arguments.study), corpus, report);
  tell(report);
  if (arguments.json) {
    print(toJson(record));
  } else {
    print(splitsTable(record));
  }
}

}  // namespace

void addCorpusCommands(CLI::App& app) {
  CLI::App& group = *app.add_subcommand("corpus", "Add corpora to a study")->require_subcommand(1);
  const Command command(group, "add", "Add a corpus from files, and create the study if it is missing",
                        "corpus add my.tagscope news --task ner --train train.txt --dev dev.txt --test test.txt",
                        runCorpusAdd);
  command.addStudy();
  CorpusSource& source = command->source;
  command.app.add_option("name", source.name, "The corpus's name")->required();
  addTask(command.app, [&source](Task task) { source.options.task = task; })->required();
  command.app.add_option("--train", source.train, "The train split")->type_name("FILE");
  command.app.add_option("--dev", source.dev, "The dev split; by default a tenth from the end of train")
      ->type_name("FILE");
  command.app.add_option("--test", source.test, "The test split; by default a tenth from the end of train")
      ->type_name("FILE");
  addReadOptions(command.app, source.options);
  command.addJson();
}

}  // namespace tagscope::cli
