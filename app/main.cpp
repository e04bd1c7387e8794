// tagscope itself runs the commands that need neither LibTorch nor Qt, since loading those takes a third of a second.
// For all else it becomes tagscope-full.

#include <unistd.h>

#include <filesystem>

#include "app/commands.h"
#include "app/program.h"
#include "report/exports.h"

namespace tagscope::cli {
namespace {

[[noreturn]] void becomeFullProgram(char** argv) {
  const std::filesystem::path full = std::filesystem::canonical("/proc/self/exe").replace_filename("tagscope-full");
  execv(full.c_str(), argv);
  throw std::system_error(errno, std::generic_category(), full.string() + " could not be started");
}

int runQuickCommand(int argc, char** argv) {
  CLI::App app;
  describeProgram(app);
  for (const auto add :
       {addScore, addCorpusCommands, addLayout, addImport, addStudyCommands, addArchiveCommands, addCompare,
        addExamples, addErrors, addFind, addGold, addSuspects, addRecurrenceCommands, addMeasures, addGates})
    add(app);
  addExport(app, [argv](const auto& study, const auto& name, const auto& request, const auto& file) {
    if (request.format.empty() && isDrawn(name, file)) becomeFullProgram(argv);
    study->checkIsNot(file);
    ExportSources sources(*study, request,
                          {.gain = [argv](auto&&...) -> ExplainedGain { becomeFullProgram(argv); },
                           .span = [argv](auto&&...) -> Explanation { becomeFullProgram(argv); }});
    exportData(sources, name, request.format, file);
    return sources.notes();
  });

  const std::string first = argc > 1 ? argv[1] : "";
  if (first != "--version" &&
      app.get_subcommands([&](const CLI::App* command) { return command->get_name() == first; }).empty())
    becomeFullProgram(argv);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kBadInput;
  }
  return 0;
}

}  // namespace
}  // namespace tagscope::cli

int main(int argc, char** argv) {
  return tagscope::cli::exitStatusOf([&] { return tagscope::cli::runQuickCommand(argc, argv); });
}
