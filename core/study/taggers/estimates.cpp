#include "study/taggers/estimates.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/strings.h"
#include "nn/training/training.h"

namespace tagscope {
namespace {

/// The tokens that the model reads in one pass, which with overlapping windows is each several times.
double tokensRead(const SplitSize& size, const Settings& settings) {
  if (!settings.window.rule().overlaps() || size.documents == 0) return size.tokens;
  return size.tokens * std::min<double>(settings.window.k(), 1.0 * size.sentences / size.documents);
}

/// Equal for runs that share a frozen encoder's features.
std::string featuresOf(const std::string& corpus, const Settings& settings, int seed) {
  const auto& [model, window, training] = settings;
  return fmt::format("{}\n{}\n{} {} {} {} {} {}", corpus, model.encoder(), model.precision(), model.layers(),
                     model.pooling(), window.kind(), window.k(),
                     window.shuffled() ? static_cast<int>(window.rule(seed).seed) : -1);
}

}  // namespace

std::vector<double> estimateRuns(const Contents& contents, const std::vector<RunPlan>& plans,
                                 const Progress& progress) {
  std::vector<double> seconds;
  std::set<std::string> encoded;
  for (const RunRecord& run : contents.runs) {
    const bool hasEncodedAll =
        run.origin == Origin::Trained && run.hasModel && run.current() && contents.trainShareOf(run) >= 1;
    if (hasEncodedAll) encoded.insert(featuresOf(run.corpus, *contents.system(run.system).trained(), run.seed));
  }
  std::map<std::string, TimeEstimate> known;  // An estimate may have to read an encoder's files.
  for (const RunPlan& plan : plans) {
    const Settings& settings = plan.settings;
    const auto tokens = [&](SplitName split) {
      return tokensRead(contents.corpus(plan.corpus).sizeForModel(split), settings);
    };
    const auto [entry, isNew] = known.try_emplace(plan.corpus + "\n" + plan.system);
    TimeEstimate& time = entry->second;
    if (isNew)
      time = estimateTraining(settings, settings.training.trainShare() * tokens(SplitName::Train),
                              tokens(SplitName::Dev), tokens(SplitName::Test), progress);
    seconds.push_back(std::max(1, contents.corpus(plan.corpus).folds) * time.training +
                      (encoded.insert(featuresOf(plan.corpus, settings, plan.seed)).second ? time.encoding : 0));
  }
  return seconds;
}

double secondsOn(int jobs, const std::vector<double>& runs) {
  std::vector<double> workers(std::max(jobs, 1));
  for (const double seconds : runs) *std::ranges::min_element(workers) += seconds;
  return std::ranges::max(workers);
}

double estimateSeconds(const Contents& contents, const std::vector<RunPlan>& plans, int jobs,
                       const Progress& progress) {
  return secondsOn(jobs, estimateRuns(contents, plans, progress));
}

std::string wholeDocumentNote(const CorpusRecord& corpus, const WindowConfig& window, const TrainingConfig* training) {
  std::vector<std::string> unmarked;
  for (const SplitName split : kSplitNames) {
    if (corpus.size(split).documents == 1 && (training || split != SplitName::Train)) unmarked.push_back(nameOf(split));
  }
  if (window.k() != kWholeDocument || unmarked.empty()) return {};
  const int limit = training ? training->trainWindow() : 0;
  return fmt::format(
      "The {} of {} {} no document marks, so {} is one document. With k = all, it is cut into equal parts of up to "
      "about {} tokens{}.",
      listed(unmarked) + (unmarked.size() == 1 ? " split" : " splits"), corpus.name,
      unmarked.size() == 1 ? "has" : "have", unmarked.size() == 1 ? "it" : "each", withCommas(kLongestWholeDocument),
      limit > 0 && limit < kLongestWholeDocument ? fmt::format(", and of {} in training", withCommas(limit)) : "");
}

std::string replacementNote(const Contents& contents, const std::vector<RunPlan>& plans) {
  std::set<std::int64_t> replaced;
  Vocabulary changes, names;
  for (const RunPlan& plan : plans) {
    for (const RunRecord* run : contents.runsOf({plan.corpus, plan.system})) {
      if (run->current()) continue;
      replaced.insert(run->id);
      changes.add(run->outdated);
      names.add(System::earlierName(plan.system));
    }
  }
  if (replaced.empty()) return {};
  return fmt::format("{} trained before a change of the {}. {} to {}.",
                     counted(std::ssize(replaced), "run was", "runs were"), listed(changes.strings(), "or"),
                     replaced.size() == 1 ? "It moves" : "They move",
                     names.size() == 1 ? inQuotes(names[0]) : "systems whose names end in \"(earlier)\"");
}

std::vector<std::string> notesOn(const Contents& contents, const std::vector<RunPlan>& plans) {
  Vocabulary notes({"", replacementNote(contents, plans)});
  for (const RunPlan& plan : plans) {
    const Settings& settings = plan.settings;
    notes.add(wholeDocumentNote(contents.corpus(plan.corpus), settings.window, &settings.training));
    if (settings.window.rule().overlaps() && settings.window.k() > 1)
      notes.add(
          fmt::format("The window {} reads each sentence up to k times, so it costs about k times as much as blocks.",
                      settings.window.kind()));
  }
  return {notes.strings().begin() + 1, notes.strings().end()};
}

}  // namespace tagscope
