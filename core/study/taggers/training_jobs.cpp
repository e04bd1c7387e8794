#include "study/taggers/training_jobs.h"

#include <algorithm>

#include "base/input_file.h"
#include "base/strings.h"
#include "corpus/io/plain_text.h"
#include "study/runs/recording.h"

namespace tagscope {
std::string RunPlan::title() const { return fmt::format("{} on {}, seed {}", system, corpus, seed); }

std::vector<int> parseSeeds(std::string_view text) {
  constexpr int kMostSeeds = 1000;
  std::vector<int> seeds;
  for (const std::string_view part : splitAt(text, ',')) {
    const std::vector<std::string_view> ends = splitAt(part, '-');
    const int first = parseNumber<int>(trimBlanks(ends.front())).value_or(-1),
              last = parseNumber<int>(trimBlanks(ends.back())).value_or(-1);
    if (ends.size() > 2 || first < 0 || last < first || last - first >= kMostSeeds) {
      throw InputError(
          fmt::format("found the seeds {}, but expected whole numbers such as 1,2,3 or 1-5", inQuotes(text)));
    }
    for (int i = 0; i <= last - first; ++i) {
      if (std::ranges::find(seeds, first + i) == seeds.end()) seeds.push_back(first + i);
    }
  }
  return seeds;
}

void checkTrainable(const CorpusRecord& corpus) {
  const SplitSize& size = corpus.sizeForModel(SplitName::Train);
  if (size.spans > 0) return;
  throw InputError(fmt::format("the corpus {} has {}", inQuotes(corpus.name),
                               size.tokens == 0 ? "no train split" : "no spans in its train split"));
}

Settings checkedSettings(Settings settings) {
  if (!settings.model.vectors().empty()) const InputFile readable(settings.model.vectors());
  if (!settings.model.languageModel().empty() && !std::filesystem::is_directory(settings.model.languageModel()))
    throw InputError({settings.model.languageModel()},
                     "there is no such folder; make the language model with pretrain");
  settings.makePathsAbsolute();
  return settings;
}

Settings settingsNamed(const Contents& contents, const std::string& name, const OptionValues& given) {
  // If all its runs have failed, its settings may be the cause.
  const auto counts = [&](const RunRecord& run) { return run.system == name && run.state != RunState::Failed; };
  const Settings* existing = std::ranges::any_of(contents.runs, counts) ? contents.system(name).trained() : nullptr;
  return existing && existing->agreesWith(given) ? *existing : Settings::from(given);
}

std::vector<RunPlan> planTraining(const Contents& contents, TrainingRequest request) {
  if (request.corpora.empty()) throw InputError("choose at least one corpus to train on");
  for (const std::string& name : request.corpora) checkTrainable(contents.corpus(name));
  request.settings = checkedSettings(request.settings);
  checkExecution(request.execution);
  checkSystem(contents, {request.system, request.settings});

  std::vector<RunPlan> plans;
  for (const int seed : request.seeds) {
    for (const std::string& corpus : request.corpora) {
      const RunRecord* run = contents.findRun(corpus, request.system, seed);
      if (!run || !run->finished())
        plans.push_back({corpus, request.system, request.settings, seed, request.execution});
    }
  }
  return plans;
}

void checkFingerprints(const Contents& contents, const std::vector<RunPlan>& plans, const Progress& progress) {
  Vocabulary checked;
  for (const RunPlan& plan : plans) {
    if (checked.contains(plan.system) || !contents.hasResults(plan.system)) continue;
    checkFingerprints(contents, checked[checked.add(plan.system)], fingerprintsOf(plan.settings, progress));
  }
}

std::vector<LanguageEpoch> pretrain(const PretrainingRequest& request,
                                    const std::function<void(const LanguageEpoch&)>& onEpoch,
                                    const Progress& progress) {
  std::string all;
  for (const std::filesystem::path& file : request.files) {
    progress.report(0, "reading " + file.filename().string());
    const Text text = readTextToTag(file, request.options);
    (all += text.joined({0, text.tokenCount()})) += ' ';
  }
  return pretrainCharacterModel(all, request.settings, request.folder, request.execution, onEpoch, progress);
}

}  // namespace tagscope
