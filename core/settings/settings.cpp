#include "settings/settings.h"

#include <cmath>
#include <filesystem>

#include "base/errors.h"
#include "base/strings.h"
#include "settings/options.h"

namespace tagscope {
namespace {

constexpr int kUsualWindow = 10;

Settings impliedBy(const Settings& chosen) {
  Settings settings;
  applyValues(settings, impliedValues(chosen));
  return settings;
}

bool readsMore(const WindowConfig& window) { return window.k() > 1 || window.rule().overlaps(); }

bool limitsEpochs(const OptionValues& given) { return given.contains("epochs") || given.contains("patience"); }

void checkCombination(const Settings& settings) {
  const auto need = [](bool holds, const std::string& message) {
    if (!holds) throw InputError(message);
  };
  const auto& [model, window, training] = settings;
  const bool overlaps = window.rule().overlaps();
  need(optionNamed("window").appliesTo(settings) || !(readsMore(window) || window.shuffled()),
       fmt::format("{} needs a context other than sentence, such as seq", window.k() > 1 ? "a k above 1"
                                                                          : overlaps     ? "the window " + window.kind()
                                                                                         : "shuffle-context"));
  need(!overlaps || window.k() != kWholeDocument,
       fmt::format(
           "the window {} needs a number for k: with all, every window would be the whole document, as with blocks",
           window.kind()));
  need(!overlaps || wordsOfWindow(window.k()) == 0,
       fmt::format("the window {} counts sentences; only blocks can be measured in words", window.kind()));
  need(!model.hasEncoder() || (model.casing() == 0 && training.maskNames() + training.maskWords() == 0),
       "casing and masking are for word vectors, and an encoder takes their place");
  need(model.hasEncoder() || !model.finetune(), "finetune needs an encoder, such as google-bert/bert-base-cased");
  for (const Option& option : modelOptions()) {
    need(option.use != Use::FrozenEncoder || option.appliesTo(settings) || option.get(settings) == option.get({}),
         fmt::format("{} {} is for a frozen encoder or a token classifier", option.name, option.get(settings)));
  }
  need(model.tags() == "bioes" || optionNamed("tags").appliesTo(settings),
       "tags bio is for finetune with the decoder mlp and the context sentence");
  need(!model.hasEncoder() || model.vectors().empty(),
       "an encoder takes the place of word vectors; give one of the two");

  need(!model.findsNested() || model.architecture() != "hierarchical",
       "hierarchical learns from one tag a token, so it takes the decoder crf, mlp, shared, fip or jtd");
  const bool isFlair = model.architecture() == "flair";
  need(!isFlair || !model.languageModel().empty(),
       "flair needs a language-model; make one from plain text with pretrain");
  need(isFlair || model.languageModel().empty(), "a language-model is for the system flair only");
  if (optionNamed("encoder").appliesTo(settings)) return;
  need(!model.hasEncoder(), model.architecture() + " has its own way of reading words, and takes no encoder");
  need(model.context() == "sentence" || model.context() == "seq",
       model.architecture() + " takes the context sentence or seq only");
}

}  // namespace

int TrainingConfig::fewestEpochs(double updatesInEpoch) const {
  constexpr double kMostStretch = 4;
  return static_cast<int>(std::min(std::ceil(leastUpdates() / std::max(updatesInEpoch, 1.0)), kMostStretch * epochs()));
}

Settings Settings::from(const OptionValues& given) {
  const auto apply = [&](Settings settings) {
    applyValues(settings, given);
    if (limitsEpochs(given) && !given.contains("least-updates")) settings.training.leastUpdates.value = 0;
    std::string& context = settings.model.context.value;
    if (readsMore(settings.window) && !given.contains("context")) context = "seq";
    if (context != "sentence" && !given.contains("k"))
      settings.window.k.value =
          context == "mentions" && !settings.window.rule().overlaps() ? kWholeDocument : kUsualWindow;
    return settings;
  };
  Settings settings = apply(impliedBy(apply({})));
  checkCombination(settings);
  return settings;
}

bool Settings::agreesWith(const OptionValues& given) const {
  Settings changed = *this;
  applyValues(changed, given);
  if (changed.training.recipe() == "default") changed.training.recipe = training.recipe;  // It names no recipe.
  changed.makePathsAbsolute();
  return changed == *this;
}

Settings Settings::withWindows(const OptionValues& windows) const {
  Settings changed = *this;
  applyValues(changed, windows);
  if (changed.window.rule().overlaps() && !windows.contains("k") && (window.k() == 1 || window.k() == kWholeDocument))
    changed.window.k.value = kUsualWindow;
  if (readsMore(changed.window) && model.context() == "sentence" && model.hasAggregator())
    changed.model.context.value = "seq";
  checkCombination(changed);
  return changed;
}

void Settings::makePathsAbsolute() {
  for (const Option& option : modelOptions()) {
    const std::filesystem::path path = option.get(*this);
    std::error_code ignored;
    if (option.path == Option::Path::None || path.empty()) continue;
    if (option.path == Option::Path::FolderOrHub && !std::filesystem::exists(path, ignored)) continue;
    const std::filesystem::path whole = std::filesystem::absolute(path).lexically_normal();
    option.set(*this, (whole.has_filename() ? whole : whole.parent_path()).string());
  }
}

OptionValues Settings::values() const {
  OptionValues all;
  for (const Option& option : modelOptions()) {
    if (option.appliesTo(*this)) all[option.name] = option.get(*this);
  }
  return all;
}

OptionValues Settings::chosenValues() const {
  const Settings usual = impliedBy(*this);
  OptionValues chosen = values();
  std::erase_if(chosen, [&](const auto& value) {
    return optionNamed(value.first).get(usual) == value.second && (value.first != "k" || model.context() == "sentence");
  });
  if (window.k() > 1) chosen["context"] = model.context();
  if (limitsEpochs(chosen)) chosen.erase("least-updates");
  if (limitsEpochs(chosen) && training.leastUpdates() > 0)
    chosen["least-updates"] = std::to_string(training.leastUpdates());
  return chosen;
}

std::string Settings::suggestedName() const {
  const ModelConfig usual;
  std::string name = model.context();
  if (name != "sentence" || window.k() > 1) name += " " + windowSizeName(window.k());
  if (model.architecture() != usual.architecture()) name = model.architecture() + " " + name;
  if (model.hasEncoder())
    name = std::filesystem::path(model.encoder().substr(0, model.encoder().find("@refs/"))).filename().string() +
           (model.finetune() ? " tuned " : " ") + name;
  if (model.precision() == "int8" && impliedBy(*this).model.precision() != "int8") name += " int8";
  if (window.rule().overlaps()) name += " " + window.kind();
  if (window.shuffled()) name += " shuffled";
  if (model.decoder() != usual.decoder()) name += " " + model.decoder();
  if (model.chars() != usual.chars()) name += " chars=" + model.chars();
  return nameWithShare(name, training.trainShare());
}

std::string nameWithShare(const std::string& name, double share) {
  return share < 1 ? fmt::format("{} share={}", name, share) : name;
}

}  // namespace tagscope
