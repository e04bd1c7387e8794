#include "study/taggers/training_jobs.h"

#include <algorithm>
#include <cmath>

#include "base/input_file.h"
#include "base/strings.h"
#include "corpus/io/plain_text.h"
#include "study/runs/provenance.h"
#include "study/runs/recording.h"

namespace tagscope {
namespace {

/// A file that has changed under its old name is often a slip, so asking only for further seeds replaces nothing.
void checkSameFilesForNewSeeds(const Contents& contents, const TrainingRequest& request, const std::string& corpus) {
  const std::vector<const RunRecord*> runs = contents.finishedRuns(corpus, request.system);
  if (runs.empty() ||
      std::ranges::any_of(runs, [&](const RunRecord* run) { return std::ranges::count(request.seeds, run->seed) > 0; }))
    return;
  const std::vector<std::string> changed = differingInputs(runs.front()->fingerprints, filesAtHand(request.settings));
  if (changed.empty()) return;
  throw InputError(fmt::format("the file of the {} has changed since seed {} of {} on {} was made from it; put the old "
                               "one back, or choose another name",
                               listed(changed), runs.front()->seed, inQuotes(request.system), inQuotes(corpus)),
                   {{"to train that seed again too, name it in", "seeds"}});
}

}  // namespace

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

void checkDocuments(const CorpusRecord& corpus, int least, const std::string& purpose) {
  const int documents = corpus.sizeForModel(SplitName::Train).documents;
  if (documents >= least) return;
  throw InputError(fmt::format("{} takes at least {} documents to train on, but {} has {}{}", purpose, least,
                               inQuotes(corpus.name), documents, corpus.folds > 0 ? " for each fold's model" : ""));
}

void checkSuitsTask(const Settings& settings, const CorpusRecord& corpus) {
  if (!settings.model.findsNested() || corpus.task == Task::Ner || corpus.task == Task::Chunk) return;
  throw InputError(fmt::format("the decoder spans finds mentions, but in {} every token is in exactly one {}",
                               inQuotes(corpus.name), describe(corpus.task).unit),
                   {{"use", "decoder", "crf, mlp, shared, fip or jtd"}});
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
  for (const std::string& corpus : request.corpora) {
    checkSuitsTask(request.settings, contents.corpus(corpus));
    checkOwnRuns(contents, {corpus, request.system});
    if (const double share = request.settings.training.trainShare(); share < 1)
      checkDocuments(contents.corpus(corpus), static_cast<int>(std::ceil(1 / share)),
                     fmt::format("a share of {}", share));
    checkSameFilesForNewSeeds(contents, request, corpus);
  }

  std::vector<RunPlan> plans;
  for (const int seed : request.seeds) {
    for (const std::string& corpus : request.corpora) {
      const RunPlan plan{corpus, request.system, request.settings, seed, request.execution};
      if (const RunRecord* run = currentRun(contents, plan); !run || !run->finished()) plans.push_back(plan);
    }
  }
  return plans;
}

std::vector<RunPlan> planAgain(const Contents& contents, const std::vector<std::string>& corpora,
                               const Execution& execution) {
  for (const std::string& name : corpora) contents.corpus(name);
  checkExecution(execution);
  std::vector<RunPlan> plans;
  for (const RunRecord& run : contents.runs) {
    const System& system = contents.system(run.system);
    if (!run.finished() || run.current() || !contents.wasTrainedThere(run) || !system.trained() ||
        system.generation() > 0)
      continue;
    // A copy follows its source, if that is trained again too.
    const bool isChosen = corpora.empty() ? contents.originalOf(run).current() || !run.source
                                          : std::ranges::count(corpora, run.corpus) > 0;
    if (isChosen) plans.push_back({run.corpus, run.system, *system.trained(), run.seed, execution});
  }
  std::ranges::stable_sort(plans, {}, &RunPlan::seed);
  return plans;
}

const RunRecord* currentRun(const Contents& contents, const RunPlan& plan) {
  const RunRecord* run = contents.findRun(plan.corpus, plan.system, plan.seed);
  if (!run || !run->standing() || !run->current()) return nullptr;
  // Release 0.3 knew an encoder only by a checksum that takes loading it.
  const bool isUnchecked = run->fingerprints.contains("encoder") && !run->fingerprints.contains("encoder-files") &&
                           filesAtHand(plan.settings).contains("encoder-files");
  return isUnchecked && !differingInputs(run->fingerprints, fingerprintsOf(plan.settings)).empty() ? nullptr : run;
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
