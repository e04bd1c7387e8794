#include "app/arguments.h"
#include "app/commands.h"
#include "app/console.h"
#include "base/cores.h"
#include "base/strings.h"
#include "report/cost_tables.h"
#include "report/result_json.h"
#include "settings/options.h"
#include "study/compare/sizing.h"
#include "study/taggers/command_runs.h"
#include "study/taggers/estimates.h"

namespace tagscope::cli {
namespace {

struct ModelArguments : StudyArguments {
  RunChoice source;
  ModelUse use;
  std::string folder;
  std::string format = "tagscope";
  std::vector<std::string> models;
  GivenCommand command;
  bool replace = false;
};

void runWithNotes(const Study& study, const ModelArguments& arguments, const std::string& title,
                  const std::function<std::vector<RunRecord>(const Progress&)>& work) {
  std::vector<RunRecord> runs;
  withProgress(title, [&](const Progress& progress) { runs = work(progress); });
  const Contents contents = study.contents();
  for (const RunRecord& run : runs) {
    const std::string note =
        wholeDocumentNote(contents.corpus(run.corpus), *contents.system(run.system).window(), nullptr);
    if (!note.empty()) tell(note);
  }
  const WindowCosts costs = windowCosts(study, contents, runs.front().corpus, runs.back().system);
  if (costs.sizes.size() < 2) return printRuns(study, runs, arguments.json);
  if (arguments.json) return print(Json{{"runs", toJson(runs)}, {"sweep", toJson(costs)}});
  printRuns(study, runs, false);
  print(costsTable(costs));
}

void runModelSave(ModelArguments& arguments) {
  const std::shared_ptr<Study> study = Study::open(arguments.study);
  const RunRecord run = arguments.source.in(study->contents());
  withProgress("Saving", [&](const Progress& progress) {
    const std::string note = (arguments.format == "transformers" ? saveForTransformers : saveModel)(
        *study, run, arguments.folder, {arguments.use.allData, arguments.use.execution}, progress);
    if (!note.empty()) tell(note);
  });
  if (const std::string note = outdatedNote(study->contents(), run.corpus, {run.system}); !note.empty()) tell(note);
  tell("wrote " + arguments.folder);
  printRuns(*study, {run}, arguments.json);
}

void runModelLoad(ModelArguments& arguments) {
  const std::shared_ptr<Study> study = Study::open(arguments.study);
  if (arguments.models.empty() && arguments.command.line.empty())
    throw InputError("name a model's folder or its name on the hub", {{"for a program of your own use", "command"}});
  runWithNotes(*study, arguments, arguments.models.size() == 1 ? arguments.models.front() : arguments.use.system,
               [&](const Progress& progress) {
                 if (arguments.models.empty())
                   return runCommand(*study,
                                     {arguments.command, sweepOf(arguments.use), arguments.replace,
                                      [](const std::string& note) { tell(note); }},
                                     progress);
                 return loadModels(*study, {arguments.models.begin(), arguments.models.end()}, sweepOf(arguments.use),
                                   progress);
               });
}

void runModelApply(ModelArguments& arguments) {
  const std::shared_ptr<Study> study = Study::open(arguments.study);
  runWithNotes(*study, arguments, arguments.source.system, [&](const Progress& progress) {
    return applyModels(*study, arguments.source, sweepOf(arguments.use), progress);
  });
}

void addModelUse(const Command<ModelArguments>& command, const std::string& corpusFlag) {
  command.app.add_option(corpusFlag, command->use.corpus, "The corpus to tag")->required();
  command.app.add_option("--name", command->use.system, "The system's name for the new run")->required();
  OptionValues& windows = command->use.windows;
  const auto taking = [&windows](const char* name) {
    return [&windows, name](const std::string& text) { windows[name] = text; };
  };
  const auto addingSizes = [&windows](const char* unit) {
    return [&windows, unit](const std::string& list) {
      for (const std::string_view size : splitAt(list, ','))
        windows["k"] += fmt::format("{}{}{}", windows["k"].empty() ? "" : ",", size, unit);
    };
  };
  command.app.add_option_function<std::string>(
      "--k", addingSizes(""), "Sentences in a window, or all, in place of the model's own; 1,3,all makes a sweep");
  command.app.add_option_function<std::string>(
      "--words", addingSizes(" words"), "The most tokens in a window of whole sentences; 128,256,384 makes a sweep");
  command.app.add_option_function<std::string>("--window", taking("window"),
                                               listed(optionNamed("window").choices, "or") + ", likewise");
  command.app.add_option_function<std::string>("--precision", taking("precision"), optionNamed("precision").help);
  command.app.add_flag_callback(
      "--shuffle-context", [&windows] { windows["shuffle-context"] = "true"; }, optionNamed("shuffle-context").help);
  addLabelMap(command.app, command->use.labelMap);
  command->use.warn = [](const std::string& warning) { tell(ReadReport{.warnings = {warning}}); };
  addAllowOverlap(command.app, command->use.allowOverlap, "the model's training text");
  addDevice(command.app, command->use.execution);
  addThreads(command.app, command->use.execution.threads = availableCores());
}

}  // namespace

void addModelCommands(CLI::App& app) {
  CLI::App& group =
      *app.add_subcommand("model", "Save models, load them, or run them on another corpus")->require_subcommand(1);
  group.footer("Example: tagscope model load my.tagscope dslim/bert-base-NER --corpus news --name bert");

  const Command save(group, "save", "Write a run's model to a folder",
                     "model save my.tagscope --corpus news --system wide --out wide-model", runModelSave);
  addRunChoice(save.app, save->source);
  addAllData(save.app, save->use.allData);
  addDevice(save.app, save->use.execution);
  addThreads(save.app, save->use.execution.threads = availableCores());
  save.app.add_option("--out", save->folder, "The folder")->required();
  save.app.add_option("--format", save->format, "tagscope, or transformers for a fine-tuned encoder with a softmax")
      ->check(CLI::IsMember({"tagscope", "transformers"}));

  const Command load(group, "load", "Run a saved model, a token classifier or your own program on a corpus",
                     "model load my.tagscope dslim/bert-base-NER --corpus news --name bert-10 --k 10", runModelLoad);
  CLI::Option* program = addCommand(load.app, load->command,
                                    "A program that tags windows, in place of a folder, such as 'python tagger.py'");
  load.app
      .add_option("folder", load->models,
                  "What model save wrote, a checkpoint's folder, or its name on the Hugging Face hub. Several are the "
                  "seeds of one system.")
      ->excludes(program);
  addModelUse(load, "--corpus");
  load.app.add_flag("--replace", load->replace, "Ask the command anew, and replace the runs that it has made")
      ->needs(program);

  const Command apply(group, "apply", "Run a model of this study on another corpus",
                      "model apply my.tagscope --corpus news --system wide --to web --name from-news", runModelApply);
  addRunChoice(apply.app, apply->source);
  apply.app.get_option("--seed")->description("Only the model of this seed; by default all");
  addModelUse(apply, "--to");
  addAllData(apply.app, apply->use.allData);
}

}  // namespace tagscope::cli
