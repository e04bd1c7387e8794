#include <algorithm>
#include <iostream>

#include "analysis/thresholds.h"
#include "app/arguments.h"
#include "app/commands.h"
#include "app/console.h"
#include "base/files.h"
#include "base/job_queue.h"
#include "base/strings.h"
#include "corpus/io/plain_text.h"
#include "corpus/io/writers.h"

namespace tagscope::cli {
namespace {

struct TagArguments : JsonArguments {
  std::vector<std::filesystem::path> paths;  ///< The study first, unless there is a model.
  std::filesystem::path model;
  RunChoice run;
  std::string out;
  ReadOptions options;
  Execution execution;
  GivenCommand command;
  double leastProbability = 0;
  bool allData = false;
  bool jsonLines = false;
  bool offsets = false;
};

/// Takes the study off the paths.
TextTagger chosenTagger(TagArguments& arguments, const Progress& progress) {
  if (!arguments.model.empty())
    return TextTagger::load(arguments.model, arguments.options.task, arguments.execution, progress);
  if (arguments.paths.size() < 2 || arguments.run.corpus.empty() || arguments.run.system.empty())
    throw InputError("expected a study with --corpus and --system, or else --model, and then what to tag");
  const std::shared_ptr<Study> study = Study::open(arguments.paths.front());
  arguments.paths.erase(arguments.paths.begin());
  study->checkIsNot(arguments.out);
  const Contents contents = study->contents();
  const RunRecord& run = arguments.run.in(contents);
  TextTagger tagger =
      TextTagger::of(*study, run, {arguments.allData, arguments.execution}, arguments.command, progress);
  for (const std::string& note : {tagger.note, outdatedNote(contents, run.corpus, {run.system})}) {
    if (!note.empty()) tell(note);
  }
  return tagger;
}

std::string outputOf(const TextPart& part, const Prediction& prediction, Task task, const TagArguments& arguments) {
  const Text& text = part.text;
  if (arguments.offsets) return toOffsetLinesFrom(part.offset, text, prediction, task);
  if (arguments.json || arguments.jsonLines || arguments.out.ends_with(".jsonl"))
    return toJsonLines(text, prediction, task);
  const bool hasNamedTexts = !text.document(0).id.empty() && !text.document(0).text.empty();
  return hasNamedTexts ? toConllWithIds(text, prediction.tagging, task)
                       : toConll(text, nullptr, prediction.tagging, task);
}

/// Takes lines as they come. With --json they become the items of one list.
class TagOutput {
 public:
  explicit TagOutput(const TagArguments& arguments) : arguments_(arguments) {}

  void add(std::string lines) {
    if (arguments_.json) {
      lines.pop_back();
      std::ranges::replace(lines, '\n', ',');  // JSON never has a bare line break inside a value.
      write(hasStarted_ ? "," : fmt::format("{{\"{}\":[", arguments_.offsets ? "documents" : "sentences"));
    }
    write(lines);
    hasStarted_ = true;
  }

  void finish() {
    if (arguments_.json) write("]}\n");
    if (file_) file_->commit();
  }

 private:
  void write(std::string_view bytes) {
    // It is opened late, so that a folder which is being read does not list it.
    if (!file_ && !arguments_.out.empty()) file_.emplace(arguments_.out, NewFile::Writers::Several);
    if (file_) return file_->write(bytes);
    if (!(std::cout << bytes << std::flush)) throw std::runtime_error("the output could not be written");
  }

  const TagArguments& arguments_;
  std::optional<NewFile> file_;
  bool hasStarted_ = false;
};

void runTag(TagArguments& arguments) {
  TextTagger tagger;
  withProgress("Loading", [&](const Progress& progress) { tagger = chosenTagger(arguments, progress); });
  arguments.options.task = tagger.task;
  if (arguments.leastProbability > 0) checkTakesThreshold(tagger.task);
  for (std::filesystem::path& path : arguments.paths) {
    if (std::error_code ignored; std::filesystem::equivalent(path, arguments.out, ignored))
      throw InputError({path.string()}, "is to be tagged, and would be overwritten", {{"choose another", "out"}});
    if (path == "-") path = "/dev/stdin";
  }
  TagOutput output(arguments);
  std::int64_t tokens = 0, sentences = 0;
  std::vector<std::string> notes;
  withProgress("Tagging", [&](const Progress& progress) {
    notes = readPartsToTag(arguments.paths, arguments.options, tagger.habits, [&](const TextPart& part) {
      const Text text = tagger.habits.respelt(part.text);
      if (tokens > 0) progress.report(0, counted(tokens, "token") + " so far");
      Prediction prediction = tagger.run.tagger->tagWindows(text, windowsOf(text, tagger.run.windows),
                                                            tokens > 0 ? Progress{progress.stop} : progress);
      if (arguments.leastProbability > 0) prediction = sureSpans(prediction, arguments.leastProbability);
      output.add(outputOf(part, prediction, tagger.task, arguments));
      tokens += text.tokenCount();
      sentences += text.sentenceCount();
    });
  });
  tagger.run.tagger->finish();
  if (tokens == 0) throw InputError({arguments.paths.front().string()}, "has no text to tag");
  output.finish();
  for (const std::string& note : notes) tell(note);
  tell("tagged " + counted(tokens, "token") + " in " + counted(sentences, "sentence"));
}

}  // namespace

void addTag(CLI::App& app) {
  const Command command(app, "tag", "Tag new text with a saved model, or with a run of a study",
                        "tag --model wide-model story.txt", runTag);
  command.app
      .add_option("paths", command->paths,
                  "The study, unless --model is given; then texts, corpus files or folders, or - for standard input")
      ->required();
  CLI::Option* model = command.app.add_option("--model", command->model,
                                              "A saved model, or a token classifier in a folder or on the hub");
  addTask(command.app, [&options = command->options](Task task) { options.task = task; })
      ->needs(model)
      ->description("Of a token classifier, if it is not ner");
  addRunChoice(command.app, command->run);
  addAllData(command.app, command->allData);
  for (const char* name : {"--corpus", "--system", "--seed", "--all-data"})
    command.app.get_option(name)->required(false)->excludes(model);
  command.app.add_option("--out", command->out, "Write here, and as JSON Lines if the name ends in .jsonl");
  command.app
      .add_option("--min-probability", command->leastProbability,
                  "Leave out less likely spans; export precision-recall finds this for a wanted precision")
      ->check(CLI::Range(0.0, 1.0));
  command.app.add_flag("--jsonl", command->jsonLines, "Write JSON Lines instead of CoNLL");
  command.app.add_flag("--offsets", command->offsets, "Write JSON Lines of whole documents, with spans in code points");
  command.app.add_option_function<std::string>(
      "--format", [&options = command->options](const std::string& name) { options.layout.format = name; },
      "Of the input, if not as detected: text, " + listed(formatNames(), "or"));
  addReadOptions(command.app, command->options, {"layout", "encoding", "token-column", "token-field"});

  addCommand(command.app, command->command, "For a system that came from a command: that command, again")
      ->excludes(model);
  addDevice(command.app, command->execution);
  addThreads(command.app, command->execution.threads = availableCores());
}

}  // namespace tagscope::cli
