

#include <algorithm>

#include "app/arguments.h"
#include "app/commands.h"
#include "app/console.h"
#include "app/training.h"
#include "base/cores.h"
#include "base/strings.h"
#include "settings/options.h"
#include "study/taggers/estimates.h"

namespace tagscope::cli {
namespace {

struct TrainArguments : StudyArguments {
  TrainingRequest request;
  OptionValues options;
  std::string seeds = "1";
  int threads = availableCores();
};

std::map<std::string, RunRecord> announceAndTrain(const std::shared_ptr<Study>& study, const Contents& before,
                                                  const std::vector<RunPlan>& plans, int threads) {
  for (const std::string& note : notesOn(before, plans)) tell(note);
  if (const double seconds = estimateSeconds(before, plans, threads); seconds > 60)
    tell(fmt::format("{} to train, in roughly {}", counted(std::ssize(plans), "run"), roughDuration(seconds)));
  return trainOrAwait(study, plans, threads);
}

/// One for each share of a list such as "0.25,0.5", named "NAME share=0.25" and so on.
std::vector<TrainingRequest> requestsOf(const TrainArguments& arguments, const Contents& contents) {
  OptionValues options = arguments.options;
  const std::string shares = options.contains("train-share") ? options["train-share"] : "1";
  std::vector<TrainingRequest> requests;
  for (const std::string_view share : splitAt(shares, ',')) {
    if (options.contains("train-share")) options["train-share"] = trimBlanks(share);
    TrainingRequest request = arguments.request;
    request.seeds = parseSeeds(arguments.seeds);
    if (request.system.empty()) {
      request.system = Settings::from(options).suggestedName();
    } else if (shares.find(',') != std::string::npos) {
      request.system = nameWithShare(request.system, Settings::from(options).training.trainShare());
    }
    request.settings = settingsNamed(contents, request.system, options);
    if (std::ranges::count(requests, request.system, &TrainingRequest::system) == 0) requests.push_back(request);
  }
  return requests;
}

void runTrain(TrainArguments& arguments) {
  const std::shared_ptr<Study> study = Study::open(arguments.study);
  const Contents before = study->contents();
  std::vector<RunPlan> wanted, plans;
  for (const TrainingRequest& request : requestsOf(arguments, before)) {
    if (const System* known = before.findSystem(request.system);
        known && known->trained() && *known->trained() == request.settings)
      tell(fmt::format("{} exists, and keeps its settings: {}", request.system, known->description()));
    std::ranges::copy(planTraining(before, request), std::back_inserter(plans));
    for (const std::string& corpus : request.corpora) {
      for (const int seed : request.seeds) wanted.push_back({.corpus = corpus, .system = request.system, .seed = seed});
    }
  }
  if (const auto kept = std::ssize(wanted) - std::ssize(plans); kept > 0)
    tell(counted(kept, "run has", "runs have") + " finished before, and will not be trained again");
  const std::map<std::string, RunRecord> trained = announceAndTrain(study, before, plans, arguments.threads);
  const auto runOf = [&](const RunPlan& plan) {
    return trained.contains(plan.title()) ? trained.at(plan.title())
                                          : before.chosenRun(plan.corpus, plan.system, plan.seed);
  };
  printRuns(*study, mapped<RunRecord>(wanted, runOf), arguments.json);
}

void runRetrain(TrainArguments& arguments) {
  const std::shared_ptr<Study> study = Study::open(arguments.study);
  const Contents before = study->contents();
  const std::vector<RunPlan> plans = planAgain(before, arguments.request.corpora, arguments.request.execution);
  if (plans.empty()) tell("every trained run is current");
  const std::map<std::string, RunRecord> trained = announceAndTrain(study, before, plans, arguments.threads);
  printRuns(*study, mapped<RunRecord>(trained, [](const auto& each) { return each.second; }), arguments.json);
}

/// In the simplest model on which the option has an effect.
std::string defaultOf(const Option& option) {
  static const std::array kModels{Settings::from({}), Settings::from({{"encoder", "any"}}),
                                  Settings::from({{"encoder", "any"}, {"finetune", "true"}, {"decoder", "mlp"}})};
  const auto* const model = std::ranges::find_if(kModels, [&](const Settings& each) { return option.appliesTo(each); });
  return option.get(model == kModels.end() ? kModels.front() : *model);
}

void addModelOptions(CLI::App& app, OptionValues& values) {
  for (const Option& option : modelOptions()) {
    const std::string usual = defaultOf(option);
    CLI::Option* added = nullptr;
    if (option.holds<bool>()) {
      const auto take = [&values, &option](std::int64_t count) { values[option.name] = count > 0 ? "true" : "false"; };
      added = app.add_flag_function(fmt::format("--{0},!--no-{0}", option.name), take,
                                    std::string(option.help) + (usual == "true" ? " (on by default)" : ""));
    } else {
      const auto take = [&values, &option](const std::string& text) { values[option.name] = text; };
      added = app.add_option_function<std::string>("--" + option.name, take, option.help)->default_str(usual);
      constexpr std::array kKinds{"NUMBER", "FILE", "FOLDER", "FOLDER|NAME"};
      added->type_name(option.name == "k"        ? "NUMBER|all"
                       : option.name == "layers" ? "RANGE|last|auto"
                       : option.choices.empty()  ? kKinds[static_cast<std::size_t>(option.path)]
                                                 : join(option.choices, "|"));
    }
    added->group(option.advanced ? "More settings" : "Model");
  }
}

}  // namespace

void addTrain(CLI::App& app) {
  const Command command(app, "train", "Train a system on a corpus",
                        "train my.tagscope --corpus news --name wide --context mentions --seeds 1,2,3", runTrain);
  TrainingRequest& request = command->request;
  command.app.add_option("--corpus", request.corpora, "The corpus; may be repeated")
      ->required()
      ->allow_extra_args(false);
  command.app.add_option("--name", request.system, "The system's name, which stands for these settings from now on");
  command.app.add_option("--seeds,--seed", command->seeds, "One run for each, such as 1,2,3 or 1-5")
      ->capture_default_str();
  addThreads(command.app, command->threads);
  addDevice(command.app, request.execution);
  command.app.add_flag("--plain-kernels", request.execution.plainKernels,
                       "Use plain LibTorch operations in place of the fused kernels");
  addModelOptions(command.app, command->options);
  CLI::Option* share = command.app.get_option("--train-share");
  share->description(share->get_description() + "; 0.25,0.5 trains a system for each");

  const Command again(app, "retrain", "Train again every run that is not current, and say what that gave",
                      "retrain my.tagscope --corpus news", runRetrain);
  again.app.add_option("--corpus", again->request.corpora, "Only on this corpus; may be repeated")
      ->allow_extra_args(false);
  addThreads(again.app, again->threads);
  addDevice(again.app, again->request.execution);
}

}  // namespace tagscope::cli
