#include <algorithm>
#include <csignal>
#include <iostream>

#include "app/arguments.h"
#include "app/commands.h"
#include "app/console.h"
#include "base/cores.h"
#include "base/strings.h"
#include "study/taggers/tag_files.h"

namespace tagscope::cli {
namespace {

struct TagArguments : JsonArguments {
  TagRequest request;  ///< Its first path is the study, unless there is a model.
  std::filesystem::path model;
  std::optional<Task> task;
  RunChoice run;
  Execution execution;
  GivenCommand command;
  bool allData = false;
};

TextTagger chosenTagger(const TagArguments& arguments, const std::filesystem::path& studyFile,
                        const Progress& progress) {
  if (!arguments.model.empty()) return TextTagger::load(arguments.model, arguments.task, arguments.execution, progress);
  const std::shared_ptr<Study> study = Study::open(studyFile);
  study->checkIsNot(arguments.request.output.file);
  const Contents contents = study->contents();
  const RunRecord& run = arguments.run.in(contents);
  TextTagger tagger =
      TextTagger::of(*study, run, {arguments.allData, arguments.execution}, arguments.command, progress);
  for (const std::string& note : {tagger.note, outdatedNote(contents, run.corpus, {run.system})}) {
    if (!note.empty()) tell(note);
  }
  return tagger;
}

void runTag(TagArguments& arguments) {
  TagRequest& request = arguments.request;
  request.output.asOneObject = arguments.json;
  std::filesystem::path studyFile;
  if (arguments.model.empty()) {
    if (request.paths.size() < 2 || arguments.run.corpus.empty() || arguments.run.system.empty())
      throw InputError("expected a study with --corpus and --system, or else --model, and then what to tag");
    studyFile = request.paths.front();
    request.paths.erase(request.paths.begin());
  }
  std::ranges::replace(request.paths, "-", kStandardInput);
  request.check();
  TextTagger tagger;
  withProgress("Loading", [&](const Progress& progress) { tagger = chosenTagger(arguments, studyFile, progress); });
  if (request.isDialogue()) {
    // It waits for its input, so a signal must end it at once.
    for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, SIG_DFL);
    return tell(answerLines(tagger, request, std::cin, std::cout));
  }
  ReadReport report;
  withProgress("Tagging", [&](const Progress& progress) { report = tagFiles(tagger, request, std::cout, progress); });
  tell(report);
}

}  // namespace

void addTag(CLI::App& app) {
  const Command command(app, "tag", "Tag new text with a saved model, or with a run of a study",
                        "tag --model wide-model story.txt", runTag);
  TagRequest& request = command->request;
  command.app
      .add_option("paths", request.paths,
                  "The study, unless --model is given; then texts, corpus files or folders, or - for standard input")
      ->required();
  CLI::Option* model = command.app.add_option("--model", command->model,
                                              "A saved model, or a token classifier in a folder or on the hub");
  addTask(command.app, [&chosen = command->task](Task task) { chosen = task; })
      ->needs(model)
      ->description("Of a token classifier, if its tags do not tell");
  addRunChoice(command.app, command->run);
  addAllData(command.app, command->allData);
  for (const char* name : {"--corpus", "--system", "--seed", "--all-data"})
    command.app.get_option(name)->required(false)->excludes(model);
  command.app.add_option("--out", request.output.file,
                         "Write here; the extension picks the format: conll, jsonl, json or csv");
  command.app
      .add_option("--min-probability", request.leastProbability,
                  "Leave out less likely spans; export precision-recall finds this for a wanted precision")
      ->check(CLI::Range(0.0, 1.0));
  command.app
      .add_option("--least-sure", request.leastSure, "Keep only so many documents: those with the least likely spans")
      ->check(CLI::Range(1, 100'000'000));
  command.app.add_flag_callback(
      "--jsonl", [&request] { request.output.format = request.output.format.value_or(OutputFormat::Sentences); },
      "Write JSON Lines instead of CoNLL");
  command.app.add_flag_callback(
      "--offsets", [&request] { request.output.format = OutputFormat::Offsets; },
      "Write JSON Lines of whole documents, with spans in code points");
  command.app
      .add_option_function<std::string>(
          "--out-format", [&request](const std::string& name) { request.output.format = parseOutputFormat(name); },
          listed(outputFormatNames(), "or"))
      ->excludes("--jsonl", "--offsets");
  command.app.add_option_function<std::string>(
      "--format", [&request](const std::string& name) { request.options.layout.format = name; },
      "Of the input, if not as detected: text, " + listed(formatNames(), "or"));
  addReadOptions(command.app, request.options, {"layout", "encoding", "token-column", "token-field"});

  addCommand(command.app, command->command, "For a system that came from a command: that command, again")
      ->excludes(model);
  addDevice(command.app, command->execution);
  addThreads(command.app, command->execution.threads = availableCores());
}

}  // namespace tagscope::cli
