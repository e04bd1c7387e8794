#include "app/arguments.h"

#include "base/strings.h"
#include "corpus/label_map.h"

namespace tagscope::cli {

CLI::Option* addTask(CLI::App& app, const std::function<void(Task)>& take) {
  return app.add_option_function<std::string>(
      "--task", [take](const std::string& name) { take(parseTask(name)); }, "ner, chunk, pos or cws");
}

void addReadOptions(CLI::App& app, ReadOptions& options, const std::vector<std::string>& only) {
  CLI::App& group = *app.add_option_group("Reading", "The layout is detected, as far as it is not given");
  for (const ReadingOption& option : readingOptions()) {
    if (!only.empty() && std::ranges::count(only, option.name) == 0) continue;
    const std::string flag = "--" + option.name;
    const auto set = [&options, &option](const std::string& text) { option.set(options, text); };
    if (option.kind == ReadingOption::Kind::Flag) {
      group.add_flag_callback(flag, [set] { set("true"); }, option.help);
    } else if (option.kind == ReadingOption::Kind::Repeated) {
      group
          .add_option_function<std::vector<std::string>>(
              flag, [set](const std::vector<std::string>& all) { std::ranges::for_each(all, set); }, option.help)
          ->allow_extra_args(false);
    } else {
      group.add_option_function<std::string>(flag, set, option.help);
    }
  }
}

CLI::Option* addCommand(CLI::App& app, GivenCommand& command, const std::string& help) {
  CLI::Option* option = app.add_option("--command", command.line, help);
  app.add_option("--timeout", command.timeout, "The most seconds that the command may take for one answer")
      ->check(CLI::PositiveNumber)
      ->capture_default_str()
      ->needs(option);
  app.add_option("--parallel", command.parallel, "Copies of the command to run at once, for one that calls a server")
      ->check(CLI::Range(1, GivenCommand::kMostCopies))
      ->needs(option);
  return option;
}

void addLabelMap(CLI::App& app, std::string& map) {
  const auto take = [&map](const std::vector<std::string>& parts) { map = LabelMap::checked(join(parts, ",")); };
  app.add_option_function<std::vector<std::string>>("--map", take,
                                                    "Rename, merge or drop labels, as in PERSON=PER,GPE=LOC,DATE=O")
      ->allow_extra_args(false);
}

void addNamedValues(CLI::App& app, const char* setting, std::map<std::string, std::string>& values,
                    const std::string& help) {
  const auto take = [&values, setting](const std::vector<std::string>& all) {
    for (const std::string& text : all) addNamedValue(values, text, setting);
  };
  app.add_option_function<std::vector<std::string>>(std::string("--") + setting, take, help + "; may be repeated")
      ->allow_extra_args(false);
}

void addAllowOverlap(CLI::App& app, bool& allowed, const std::string& what) {
  app.add_flag("--allow-overlap", allowed, "Go on even if more than a fifth of dev or test is in " + what);
}

void addDevice(CLI::App& app, Execution& execution) {
  app.add_option("--device", execution.device, "cpu or cuda")->capture_default_str();
}

void addThreads(CLI::App& app, int& threads) {
  app.add_option("--threads", threads, "Cores to use; by default all")->check(CLI::Range(1, 1024));
}

void addRunChoice(CLI::App& app, RunChoice& choice) {
  app.add_option("--corpus", choice.corpus, "The corpus of the run")->required();
  app.add_option("--system", choice.system, "The system of the run")->required();
  app.add_option("--seed", choice.seed, "The seed of the run; by default the one with the best dev score");
}

void addAllData(CLI::App& app, bool& allData) {
  app.add_flag("--all-data", allData,
               "Use a final model, which learns from dev and test too; with folds that is the default");
}

void addSystems(CLI::App& app, CompareRequest& request, bool required) {
  app.add_option("--baseline", request.baseline, "The system to compare against")->required(required);
  app.add_option("--candidate", request.candidate, "The system whose gain is shown")->required(required);
}

void addScope(CLI::App& app, CompareRequest& request) {
  app.add_option("--corpus", request.corpora, "Only this corpus; may be repeated")->allow_extra_args(false);
  addTask(app, [&request](Task task) { request.task = task; });
}

void addMirror(CLI::App& app, std::string& mirror) {
  app.add_option("--mirror", mirror, "Another base address, or a folder, for public corpora")->type_name("URL|FOLDER");
}

void addBuckets(CLI::App& app, BucketOptions& options) {
  app.add_option("--buckets", options.count, "Buckets an attribute")
      ->check(CLI::Range(2, BucketOptions::kMost))
      ->capture_default_str();
  const auto takeBounds = [&options](const std::vector<std::string>& all) {
    for (const std::string& text : all) options.addBounds(text);
  };
  app.add_option_function<std::vector<std::string>>("--bounds", takeBounds,
                                                    "Fixed upper bounds, such as eLen=1,2,4; may be repeated")
      ->allow_extra_args(false);
}

void addAttributes(CLI::App& app, CompareOptions& options) {
  app.add_option("--attributes", options.attributes, "Such as eCon,mDist, or all to add the extra ones")
      ->delimiter(',')
      ->allow_extra_args(false);
}

void addOriginalGold(CLI::App& app, StudyArguments& arguments) {
  app.add_flag("--original-gold", arguments.originalGold,
               "Score against the gold as it was read, without its corrections");
}

void addFixed(CLI::App& app, CompareOptions& options) {
  app.add_flag("--fixed", options.fixed,
               "Ask about these finished models and not their methods, so that training noise is left out");
}

void addGateFilter(CLI::App& app, GateFilter& filter) {
  CLI::App& group = *app.add_option_group("Gate filters");
  group.add_option("--max-lambda", filter.atMost, "Only tokens with at most this λ")->check(CLI::Range(0.0, 1.0));
  group.add_option("--word", filter.word, "Only this word, in any case");
  group.add_option("--tag", filter.tag, "Only tokens with this gold or predicted tag");
  group.add_flag("--overruled", filter.overruledOnly, "Only where the tag history overruled the word channel");
  group.add_flag_callback(
      "--right", [&filter] { filter.outcome = GateFilter::Outcome::Right; }, "Only rightly tagged tokens");
  group
      .add_flag_callback(
          "--wrong", [&filter] { filter.outcome = GateFilter::Outcome::Wrong; }, "Only wrongly tagged tokens")
      ->excludes("--right");
}

}  // namespace tagscope::cli
