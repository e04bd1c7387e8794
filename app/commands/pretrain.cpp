#include "app/arguments.h"
#include "app/commands.h"
#include "app/console.h"
#include "base/cores.h"
#include "base/strings.h"
#include "study/taggers/training_jobs.h"

namespace tagscope::cli {
namespace {

struct PretrainArguments : JsonArguments {
  PretrainingRequest request;
};

void runPretrain(PretrainArguments& arguments) {
  const auto onEpoch = [](const LanguageEpoch& epoch) {
    tell(fmt::format("epoch {}: perplexity {:.3f} a character, on held-out text", epoch.number, epoch.perplexity));
  };
  std::vector<LanguageEpoch> curve;
  withProgress("Pretraining",
               [&](const Progress& progress) { curve = pretrain(arguments.request, onEpoch, progress); });
  const LanguageEpoch best = std::ranges::min(curve, {}, &LanguageEpoch::perplexity);
  const std::string folder = arguments.request.folder.string();
  if (arguments.json) {
    print(Json{{"folder", folder}, {"best_epoch", best.number}, {"perplexity", best.perplexity}});
  } else {
    printParagraph(
        fmt::format("Wrote {}, with a perplexity of {:.3f} at epoch {}.", folder, best.perplexity, best.number));
  }
}

}  // namespace

void addPretrain(CLI::App& app) {
  const Command command(app, "pretrain", "Train the character language models of flair; the same command resumes",
                        "pretrain text.txt --out news-lm", runPretrain);
  PretrainingRequest& request = command->request;
  command.app.add_option("files", request.files, "Plain text, or corpus files, whose tags are not read")
      ->required()
      ->type_name("FILE");
  command.app.add_option("--out", request.folder, "The folder for the models and their checkpoint")->required();
  command.app.add_option("--hidden", request.settings.units, "Units of each model")
      ->check(CLI::Range(1, 4096))
      ->capture_default_str();
  command.app.add_option("--epochs", request.settings.epochs, "Passes over the text")
      ->check(CLI::Range(1, 10'000))
      ->capture_default_str();
  command.app.add_option("--seed", request.settings.seed, "The seed")
      ->check(CLI::NonNegativeNumber)
      ->capture_default_str();
  addReadOptions(command.app, request.options, {"encoding"});
  addTask(command.app, [&request](Task task) {
    request.options.task = task;
  })->description("cws splits the text into characters");
  addThreads(command.app, request.execution.threads = availableCores());
  addDevice(command.app, request.execution);
}

}  // namespace tagscope::cli
