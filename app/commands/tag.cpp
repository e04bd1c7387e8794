#include <algorithm>
#include <iostream>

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

struct TagArguments : StudyArguments {
  RunChoice run;
  std::string file;
  std::string out;
  ReadOptions options;
  Execution execution;
  GivenCommand command;
  bool jsonLines = false;
  bool offsets = false;
};

void runTag(TagArguments& arguments) {
  const std::shared_ptr<Study> study = Study::open(arguments.study);
  const Contents contents = study->contents();
  const RunRecord& run = arguments.run.in(contents);
  const Task task = arguments.options.task = contents.corpus(run.corpus).task;
  study->checkIsNot(arguments.out);
  const Text text = readTextToTag(arguments.file == "-" ? "/dev/stdin" : arguments.file, arguments.options,
                                  study->tokenHabits(contents.corpus(run.corpus)));
  if (text.tokenCount() == 0) throw InputError({arguments.file}, "has no text to tag");
  if (const std::string note = foldNote(contents, run); !note.empty()) tell(note);
  Prediction prediction;
  withProgress(run.system, [&](const Progress& progress) {
    prediction = taggerOf(*study, run, {arguments.execution, arguments.command}, progress).tag(text, progress);
  });

  const bool lines = arguments.json || arguments.jsonLines || arguments.offsets || arguments.out.ends_with(".jsonl");
  std::string output = lines ? (arguments.offsets ? toOffsetLines : toJsonLines)(text, prediction, task)
                             : toConll(text, nullptr, prediction.tagging, task);
  if (arguments.json) {
    output.pop_back();
    std::ranges::replace(output, '\n', ',');  // JSON never has a bare line break inside a value.
    output = fmt::format("{{\"{}\":[{}]}}\n", arguments.offsets ? "documents" : "sentences", output);
  }
  if (arguments.out.empty()) {
    std::cout << output;
  } else {
    writeFile(arguments.out, output);
  }
  tell("tagged " + counted(text.tokenCount(), "token") + " in " + counted(text.sentenceCount(), "sentence"));
}

}  // namespace

void addTag(CLI::App& app) {
  const Command command(app, "tag", "Tag plain text or a corpus file with a run's model",
                        "tag my.tagscope --corpus news --system wide story.txt", runTag);
  command.app.add_option("file", command->file, "Plain text or a corpus file; - for standard input")->required();
  addRunChoice(command.app, command->run);
  command.app.add_option("--out", command->out, "Write here, and as JSON Lines if the name ends in .jsonl");
  command.app.add_flag("--jsonl", command->jsonLines, "Write JSON Lines instead of CoNLL");
  command.app.add_flag("--offsets", command->offsets, "Write JSON Lines of whole documents, with spans in code points");
  command.app.add_option("--format", command->options.format,
                         "Of the input, if not as detected: text, " + listed(formatNames(), "or"));
  command.app.add_option("--encoding", command->options.encoding, "Of the input, if it is not UTF-8 or UTF-16");
  command.app.add_option("--token-column", command->options.tokenColumn, "Of a corpus file, counted from 1")
      ->check(CLI::Range(1, 1000));
  addCommand(command.app, command->command, "For a system that came from a command: that command, again");
  addDevice(command.app, command->execution);
  addThreads(command.app, command->execution.threads = availableCores());
}

}  // namespace tagscope::cli
