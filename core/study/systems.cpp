#include "study/systems.h"

#include <algorithm>

#include "base/errors.h"
#include "base/strings.h"
#include "base/vocabulary.h"
#include "settings/options.h"
#include "store/store.h"
#include "study/study.h"

namespace tagscope {

namespace {

/// Nothing if all its runs have failed, since its settings may be the cause.
std::optional<Settings> settingsInUse(const Contents& contents, const std::string& name) {
  const auto counts = [&](const RunRecord& run) { return run.system == name && run.state != RunState::Failed; };
  return std::ranges::any_of(contents.runs, counts) ? settingsOf(contents.system(name)) : std::nullopt;
}

bool sameConfiguration(const SystemRecord& a, const SystemRecord& b) {
  return a.voteOver == b.voteOver && settingsOf(a) == settingsOf(b);
}

}  // namespace

std::optional<Settings> settingsOf(const SystemRecord& system) {
  return system.settings.empty() ? std::nullopt : std::optional(Settings::fromJson(system.settings));
}

std::string describeSystem(const SystemRecord& system) {
  const std::optional<Settings> settings = settingsOf(system);
  if (!settings) return system.voteOver.empty() ? "outside predictions" : "the document vote over " + system.voteOver;
  if (!settings->isTrainable()) {
    const std::string what = settings->tokenClassifier
                                 ? fmt::format("the token classifier {} as it is", settings->encoder)
                             : settings->command.empty() ? "outside predictions"
                                                         : "the command " + settings->command;
    return fmt::format("{}, at k = {}{}{}{}", what, windowSizeText(settings->k),
                       settings->windowRule(0).overlaps() ? ", " + settings->window : "",
                       settings->shuffleContext ? ", shuffled" : "", settings->precision == "int8" ? ", int8" : "") +
           (settings->labelMap.empty() ? "" : ", with the map " + settings->labelMap);
  }
  const OptionValues chosen = settings->chosenValues();
  std::vector<std::string> parts;
  for (const Option& option : modelOptions()) {
    if (!chosen.contains(option.name)) continue;
    const std::string& value = chosen.at(option.name);
    parts.push_back(option.holds<bool>() ? (value == "true" ? "--" : "--no-") + option.name
                                         : fmt::format("--{} {}", option.name, value));
  }
  return parts.empty() ? "the default model" : join(parts, " ");
}

Settings settingsNamed(const Contents& contents, const std::string& name, const OptionValues& given, int version) {
  const std::optional<Settings> existing = settingsInUse(contents, name);
  if (existing && existing->agreesWith(given)) return *existing;
  return Settings::from(given, existing ? existing->version : version);
}

int sharedVersion(const Contents& contents, const std::vector<std::string>& names) {
  int version = Settings::kNewestVersion;
  for (const std::string& name : names) {
    if (const std::optional<Settings> existing = settingsInUse(contents, name))
      version = std::min(version, existing->version);
  }
  return version;
}

void checkSystem(const Contents& contents, const SystemRecord& system) {
  checkName("system", system.name);
  const auto counts = [&](const RunRecord& run) { return run.system == system.name && run.standing(); };
  if (std::ranges::none_of(contents.runs, counts) || sameConfiguration(contents.system(system.name), system)) return;

  const std::optional<Settings> existing = settingsOf(contents.system(system.name)), wanted = settingsOf(system);
  const std::string what =
      !existing ? describeSystem(contents.system(system.name))
      : !wanted ? (existing->isOutside() ? describeSystem(contents.system(system.name)) : "a trained model")
                : "a model whose " + listed(existing->differencesFrom(*wanted));
  throw InputError(InputError::Kind::NameTaken,
                   fmt::format("the name {} already stands for {}; choose another name", inQuotes(system.name), what));
}

void claimSystem(Store& store, const SystemRecord& system) {
  const Contents contents = store.contents();
  checkSystem(contents, system);
  if (const SystemRecord* old = contents.findSystem(system.name); old && sameConfiguration(*old, system)) return;
  for (const RunRecord& run : contents.runs) {
    if (run.system == system.name) store.deleteRun(run.id);  // Only failed and interrupted ones, of the old settings.
  }
  store.putSystem(system);
}

void checkFingerprints(const Contents& contents, const std::string& system, const Fingerprints& fingerprints) {
  for (const RunRecord& run : contents.runs) {
    if (run.system != system || !run.standing()) continue;
    for (const char* option : {"vectors", "encoder", "language-model"}) {
      if (!run.fingerprints.contains(option) || !fingerprints.contains(option) ||
          run.fingerprints.at(option) == fingerprints.at(option))
        continue;
      throw InputError({optionNamed(option).get(settingsOf(contents.system(system)).value())},
                       fmt::format("has changed since seed {} of {} on {} was made from it; put the old {} back, or "
                                   "choose another name for the system",
                                   run.seed, inQuotes(system), inQuotes(run.corpus), option));
    }
  }
}

std::string defaultBaseline(const Contents& contents) {
  std::string first;
  for (const SystemRecord& system : contents.systems) {
    if (!contents.hasResults(system.name)) continue;
    if (const std::optional<Settings> settings = settingsOf(system); settings && settings->k == 1 && !system.isControl)
      return system.name;
    if (first.empty()) first = system.name;
  }
  return first;
}

std::vector<Difference> differencesOf(const Settings& baseline, const Settings& candidate) {
  const Vocabulary ofContext({"context", "k", "window", "shuffle-context", "train-window", "residual"});
  const auto shown = [](const std::string& value) { return value.empty() ? "none" : value; };
  const bool bothTrainable = baseline.isTrainable() && candidate.isTrainable();
  std::vector<Difference> differences;
  for (const Option& option : modelOptions()) {
    const std::string before = option.get(baseline), after = option.get(candidate);
    const bool isContext = ofContext.contains(option.name),
               defines = isContext || option.path != Option::Path::None || option.level == Option::Level::Recorded,
               shapesBoth = option.appliesTo(baseline) && option.appliesTo(candidate) &&
                            (bothTrainable || option.name == "precision");
    if (before != after && (defines || shapesBoth))
      differences.push_back({option.name, fmt::format("from {} to {}", shown(before), shown(after)), isContext});
  }
  return differences;
}

std::vector<std::pair<std::string, std::string>> naturalPairs(const Contents& contents,
                                                              const std::string& firstBaseline) {
  std::vector<std::pair<std::string, std::string>> pairs;
  const auto add = [&](const std::string& baseline, const std::string& candidate) {
    const bool isKnown = std::ranges::count(pairs, std::pair(baseline, candidate)) +
                             std::ranges::count(pairs, std::pair(candidate, baseline)) >
                         0;
    if (baseline != candidate && !isKnown && shareACorpus(contents, baseline, candidate))
      pairs.emplace_back(baseline, candidate);
  };
  std::vector baselines{firstBaseline};
  for (const CorpusRecord& corpus : contents.corpora) {
    Contents here = contents;
    std::erase_if(here.runs, [&](const RunRecord& run) { return run.corpus != corpus.name; });
    if (std::ranges::all_of(baselines,
                            [&](const std::string& name) { return contents.finishedRuns(corpus.name, name).empty(); }))
      baselines.push_back(defaultBaseline(here));
  }
  for (const std::string& baseline : baselines) {
    for (const std::string& candidate : contents.comparables()) add(baseline, candidate);
  }
  for (const SystemRecord& narrow : contents.systems) {
    const std::optional<Settings> alone = settingsOf(narrow);
    if (!alone || alone->k > 1) continue;
    for (const SystemRecord& wide : contents.systems) {
      const std::optional<Settings> settings = settingsOf(wide);
      if (settings && settings->k > 1 && std::ranges::all_of(differencesOf(*alone, *settings), &Difference::isContext))
        add(narrow.name, wide.name);
    }
  }
  return pairs;
}

bool shareACorpus(const Contents& contents, const std::string& one, const std::string& other) {
  return std::ranges::any_of(contents.corpora, [&](const CorpusRecord& corpus) {
    return !contents.finishedRuns(corpus.name, one).empty() && !contents.finishedRuns(corpus.name, other).empty();
  });
}

std::string defaultCandidate(const Contents& contents, const std::string& baseline) {
  std::string control;
  for (const SystemRecord& system : contents.systems) {
    if (system.name == baseline || !shareACorpus(contents, system.name, baseline)) continue;
    if (!system.isControl) return system.name;
    if (control.empty()) control = system.name;
  }
  return control;
}

}  // namespace tagscope
