#include "app/arguments.h"
#include "app/commands.h"
#include "app/console.h"
#include "base/strings.h"
#include "report/study_tables.h"
#include "study/runs/editing.h"

namespace tagscope::cli {
namespace {

struct EditArguments : StudyArguments {
  RunChoice what;
  std::string newName;
};

void runList(StudyArguments& arguments) {
  const Contents contents = Study::open(arguments.study)->contents();
  if (arguments.json) return print(toJson(contents));
  print(corporaTable(contents.corpora));
  if (contents.runs.empty())
    return printParagraph("There are no runs yet: add some with tagscope train or tagscope import.");
  print(systemsTable(contents));
  print(runsTable(contents, contents.runs));
}

void runRename(EditArguments& arguments) {
  const RunChoice& what = arguments.what;
  const std::string& name = what.system.empty() ? what.corpus : what.system;
  (what.system.empty() ? renameCorpus : renameSystem)(*Study::open(arguments.study), name, arguments.newName);
  if (arguments.json) return print(Json{{"from", name}, {"to", arguments.newName}});
  printParagraph(fmt::format("{} is now {}", inQuotes(name), inQuotes(arguments.newName)));
}

void runDelete(EditArguments& arguments) {
  const std::shared_ptr<Study> study = Study::open(arguments.study);
  const RunChoice& what = arguments.what;
  std::vector<RunRecord> gone = study->contents().runs;
  if (what.system.empty()) {
    deleteCorpus(*study, what.corpus);
  } else {
    deleteRuns(*study, what.corpus, what.system, what.seed);
  }

  std::erase_if(gone, [left = study->contents()](const RunRecord& run) { return left.findRun(run.id); });
  if (arguments.json) return printRuns(*study, gone, /*json=*/true);
  printParagraph("deleted " + (what.system.empty() ? inQuotes(what.corpus) + " and " : "") +
                 counted(std::ssize(gone), "run"));
}

CLI::App* addCorpusOrSystem(const Command<EditArguments>& command, const char* corpusHelp, const char* systemHelp) {
  const auto named = [](const std::string& name) { return name.empty() ? "the name is empty" : std::string(); };
  CLI::App* group = command.app.add_option_group("What");
  group->add_option("--corpus", command->what.corpus, corpusHelp)->check(named);
  group->add_option("--system", command->what.system, systemHelp)->check(named);
  return group;
}

}  // namespace

void addStudyCommands(CLI::App& app) {
  const Command list(app, "list", "List a study's corpora, systems and runs", "list my.tagscope", runList);

  const Command rename(app, "rename", "Rename a corpus or a system", "rename my.tagscope --system wide --to mentions",
                       runRename);
  addCorpusOrSystem(rename, "The corpus to rename", "Or the system")->require_option(1);
  rename.app.add_option("--to", rename->newName, "Its new name")->required();

  const Command remove(app, "delete", "Delete runs, or a corpus with its runs",
                       "delete my.tagscope --corpus news --system wide --seed 3", runDelete);
  CLI::App* what = addCorpusOrSystem(remove, "Alone, the corpus itself; with --system, only the runs on it",
                                     "Its runs, and the votes and copies that were made from them")
                       ->require_option(1, 2);
  remove.app.add_option("--seed", remove->what.seed, "Only the runs of this seed")->needs(what->get_option("--system"));
}

}  // namespace tagscope::cli
