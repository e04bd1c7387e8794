// tagscope-full has every command, and the window. Users reach it through main.cpp.

#include <iostream>

#include "app/commands.h"
#include "app/console.h"
#include "app/program.h"
#include "app/reference.h"
#include "base/errors.h"
#include "base/strings.h"
#include "ui/application.h"

namespace tagscope::cli {
namespace {

int openWindowOrDemo(const CLI::App& app, const std::string& study) {
  if (!study.empty() && !std::filesystem::exists(study) && study.find_first_of("./") == std::string::npos) {
    std::vector<std::string> commands;
    for (const CLI::App* command : app.get_subcommands({})) commands.push_back(command->get_name());
    throw InputError(unknownName("command or study", study, commands));
  }
  if (!study.empty()) Study::open(study);
  if (ui::hasDisplay()) return ui::runWindow(study);
  if (!study.empty())
    throw InputError("there is no display to open a window on; tagscope --help lists the commands that need none");
  tell("There is no display, so here is the sample study instead of the window.");
  runDefaultDemo();
  return 0;
}

int run(int argc, char** argv) {
  CLI::App app;
  describeProgram(app);
  app.footer("With no command, it opens the window. Each command has its own --help.");
  std::string study;
  app.add_option("study", study, "A study to open in the window");
  const CLI::Option* reference = app.add_flag("--reference", "Print all commands and their options, as Markdown");

  for (const auto add : {addDemo,
                         addScore,
                         addCorpusCommands,
                         addLayout,
                         addImport,
                         addAsk,
                         addNext,
                         addTrain,
                         addGrid,
                         addSlurmCommands,
                         addPretrain,
                         addModelCommands,
                         addTag,
                         addStudyCommands,
                         addArchiveCommands,
                         addCompare,
                         addExamples,
                         addExplainCommands,
                         addErrors,
                         addFind,
                         addGold,
                         addSuspects,
                         addRecurrenceCommands,
                         addMeasures,
                         addGates})
    add(app);
  addExport(app, ui::exportWithoutDisplay);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    if (study.empty() || std::filesystem::exists(study) || error.get_exit_code() == 0)
      return app.exit(error) == 0 ? 0 : kBadInput;
    return openWindowOrDemo(app, study);  // Which names the misspelt command.
  }
  if (reference->count() > 0) std::cout << referenceOf(app);
  return app.get_subcommands().empty() && reference->count() == 0 ? openWindowOrDemo(app, study) : 0;
}

}  // namespace
}  // namespace tagscope::cli

int main(int argc, char** argv) {
  return tagscope::cli::exitStatusOf([&] { return tagscope::cli::run(argc, argv); });
}
