#include "study/runs/archive.h"

#include <regex>

#include "app/arguments.h"
#include "app/commands.h"
#include "app/console.h"
#include "base/files.h"
#include "base/strings.h"

namespace tagscope::cli {
namespace {

struct ArchiveArguments : StudyArguments {
  std::filesystem::path file;
  std::map<std::string, std::string> newNames;
};

void runSaveArchive(ArchiveArguments& arguments) {
  const std::shared_ptr<Study> study = arguments.open();
  study->checkIsNot(arguments.file);
  std::string archive;
  withProgress("Archiving", [&](const Progress& progress) { archive = archiveOf(*study, progress); });
  const std::ptrdiff_t runs = std::ranges::count(archive, '\n') - 1;
  if (arguments.file.extension() == ".gz") archive = gzipped(std::move(archive));
  writeFile(arguments.file, archive);
  if (arguments.json) return print(Json{{"file", arguments.file.string()}, {"runs", runs}});
  printParagraph(fmt::format("wrote {} to {}", counted(runs, "run"), arguments.file.string()));
}

/// Names such as "seq k=3" have an equals sign of their own.
void addNewName(std::map<std::string, std::string>& names, const std::string& pair) {
  std::smatch parts;
  if (!std::regex_match(pair, parts, std::regex(R"(((?:\bk=(?:\d+|all)\b|[^=])+)=(.+))")))
    throw InputError(fmt::format("found {}, but expected the archive's name, = and a new one", inQuotes(pair)));
  names[parts[1]] = parts[2];
}

void runLoadArchive(ArchiveArguments& arguments) {
  RestoredRuns restored;
  withProgress("Restoring", [&](const Progress& progress) {
    restored = restoreRuns(*arguments.open(), {arguments.file, arguments.newNames}, progress);
  });
  if (restored.added + restored.present == 0)
    throw InputError(
        {arguments.file.string()},
        fmt::format("its runs are on {}, which the study lacks; add the corpora first", listed(restored.lacking)));
  if (!restored.lacking.empty())
    tell("passed over the runs on " + listed(restored.lacking) + ", which the study lacks");
  if (arguments.json)
    return print(Json{{"added", restored.added}, {"present", restored.present}, {"lacking", restored.lacking}});
  printParagraph("added " + counted(restored.added, "run") +
                 (restored.present > 0 ? fmt::format("; the study had {} already", restored.present) : ""));
}

}  // namespace

void addArchiveCommands(CLI::App& app) {
  CLI::App& archive =
      *app.add_subcommand("archive", "Share a study's runs without the text of its corpora")->require_subcommand(1);
  const Command save(archive, "save", "Write the runs' predictions and curves to a file",
                     "archive save my.tagscope runs.jsonl", runSaveArchive);
  save.app.add_option("file", save->file, "The archive; gzipped if its name ends in .gz")->required();
  addOriginalGold(save.app, *save.arguments);
  const Command load(archive, "load", "Add those runs to a study that has the same corpora",
                     "archive load yours.tagscope runs.jsonl", runLoadArchive);
  load.app.add_option("file", load->file, "The archive, gzipped or not")->required();
  const auto takeNames = [&names = load->newNames](const std::vector<std::string>& all) {
    for (const std::string& pair : all) addNewName(names, pair);
  };
  load.app
      .add_option_function<std::vector<std::string>>("--rename", takeNames,
                                                     "OLD=NEW: another name for one of its systems; may be repeated")
      ->allow_extra_args(false);
}

}  // namespace tagscope::cli
