#include "study/compare/sizing.h"

#include <algorithm>

#include "analysis/statistics.h"
#include "study/runs/provenance.h"
#include "study/runs/sweeps.h"

namespace tagscope {
namespace {

using SizeRuns = std::vector<const RunRecord*>;

WindowCosts::Size sizeOf(const Study& study, const Contents& contents, const System& system, const SizeRuns& runs) {
  const auto meanOf = [&](const auto& figure) -> std::optional<double> {
    if (!std::ranges::all_of(runs, [&](const RunRecord* run) { return figure(*run).has_value(); })) return std::nullopt;
    return mean(mapped<double>(runs, [&](const RunRecord* run) { return figure(*run).value_or(0); }));
  };
  return {.system = system.name,
          .k = system.window()->k(),
          .dev = meanOf([](const RunRecord& run) { return run.hasDev ? run.dev : std::nullopt; }),
          .test = meanOf([](const RunRecord& run) { return run.test; }).value_or(0),
          .effort = {meanOf([](const RunRecord& run) { return run.effort.seconds; }),
                     meanOf([](const RunRecord& run) { return run.effort.cost; }), runs.front()->effort.flaws},
          .limit = readingLimitOf(study, contents, *runs.front())};
}

/// From dev alone, since it decides the choice.
void markCutOffSizes(WindowCosts& costs, const Study& study, const Contents& contents) {
  constexpr double kMostUnread = 0.01;
  const std::shared_ptr<const Corpus> corpus = study.corpus(contents.corpus(costs.corpus));
  const auto ruleOf = [&](const WindowCosts::Size& size) { return contents.system(size.system).window()->rule(1); };
  std::optional<ReadingLimit> limit;
  for (const WindowCosts::Size& size : costs.sizes) {
    RecallByPlace recall;
    recall.add(corpus->dev, study.prediction(contents.chosenRun(costs.corpus, size.system), SplitName::Dev).tagging,
               ruleOf(size), costs.task);
    if (const std::optional<ReadingLimit> own = recall.limit()) limit = own;
  }
  if (!limit) return;
  for (WindowCosts::Size& size : costs.sizes) {
    int unread = 0;
    for (const Window& window : windowsOf(corpus->dev.text, ruleOf(size)))
      unread += std::max(0, window.tokens - limit->tokens);
    size.isCutOff = unread > kMostUnread * corpus->dev.text.tokenCount();
  }
}

void chooseOnDev(WindowCosts& costs, const Study& study, const Contents& contents) {
  std::vector<WindowCosts::Size>& sizes = costs.sizes;
  if (sizes.empty() || !std::ranges::all_of(sizes, [](const auto& size) { return size.dev.has_value(); })) return;
  const auto best =
      std::ranges::max_element(sizes, {}, [&](const auto& size) { return std::pair(size.dev, -costs.priceOf(size)); });
  if (best->dev == 0 || contents.corpus(costs.corpus).folds > 0) return;
  const auto profile = std::make_shared<const Profile>(study.corpus(contents.corpus(costs.corpus)), SplitName::Dev);
  const auto devOf = [&](const std::string& system) {
    return mapped<Tagging>(contents.finishedRuns(costs.corpus, system),
                           [&](const RunRecord* run) { return study.prediction(*run, SplitName::Dev).tagging; });
  };
  const std::vector<Tagging> ofBest = devOf(best->system);
  for (WindowCosts::Size& size : sizes) {
    if (&size == &*best) continue;
    size.againstBest = compareOnCorpus(std::make_shared<Pairing>(profile, ofBest, devOf(size.system)),
                                       CompareOptions{.fixed = true}.overallOnly())
                           .overall;
  }
  costs.best = best - sizes.begin();
  markCutOffSizes(costs, study, contents);
  // A size that the tagger does not read to its end loses mentions for sure, even where dev is too small to show it.
  const auto isWorse = [&](const auto& size) {
    return size.isClearlyWorse() || (size.isCutOff && size.dev < best->dev);
  };
  const auto cheapest = std::ranges::min_element(
      sizes, {}, [&](const auto& size) { return std::pair(isWorse(size), costs.priceOf(size)); });
  const auto chosen = std::ranges::max_element(sizes, {}, [&](const auto& size) {
    return std::tuple(!isWorse(size) && !costs.isCheaper(*cheapest, size), size.dev, -costs.priceOf(size));
  });
  costs.chosen = chosen - sizes.begin();
}

}  // namespace

std::optional<WindowRule> outsideWindows(const Contents& contents, const RunRecord& run) {
  const System& system = contents.system(run.system);
  return system.window() && !system.trained() ? std::optional(system.window()->rule(run.seed)) : std::nullopt;
}

std::optional<ReadingLimit> readingLimitOf(const Study& study, const Contents& contents, const RunRecord& run) {
  const std::optional<WindowRule> rule = outsideWindows(contents, run);
  if (!rule) return std::nullopt;
  const std::shared_ptr<const Corpus> corpus = study.corpus(contents.corpus(run.corpus));
  RecallByPlace recall;
  recall.add(corpus->test, study.prediction(run, SplitName::Test).tagging, *rule, corpus->task);
  if (run.hasDev && !corpus->hasFolds())
    recall.add(corpus->dev, study.prediction(run, SplitName::Dev).tagging, *rule, corpus->task);
  return recall.limit();
}

WindowCosts windowCosts(const Study& study, const Contents& contents, const std::string& corpus,
                        const std::string& system) {
  WindowCosts costs{.corpus = corpus, .task = contents.corpus(corpus).task};
  const System* member = contents.systemOn(corpus, system);
  if (!member || !member->window()) return costs;
  costs.name = stemOf(*member);
  const SizeRuns own = contents.finishedRuns(corpus, member->name);
  for (const System& other : contents.systems) {
    const SizeRuns runs = contents.finishedRuns(corpus, other.name);
    if (own.empty() || runs.empty() || !runs.front()->effort.seconds || other.family() != member->family()) continue;
    // Sizes that were loaded one by one have names of their own. Two sweeps under two names stay apart.
    const bool isOfName = stemOf(other) == costs.name || (costs.name == member->name && stemOf(other) == other.name);
    if (isOfName && differingInputs(runs.front()->fingerprints, own.front()->fingerprints).empty())
      costs.sizes.push_back(sizeOf(study, contents, other, runs));
  }
  std::ranges::stable_sort(costs.sizes, {}, [](const WindowCosts::Size& size) { return orderOfWindowSize(size.k); });
  // The colour that the sweep has in the chart of window sizes.
  const auto wide = std::ranges::find_if(costs.sizes, [](const WindowCosts::Size& size) { return size.k > 1; });
  costs.systemNumber = contents.numberOf(wide == costs.sizes.end() ? member->name : wide->system);
  chooseOnDev(costs, study, contents);
  return costs;
}

WindowCosts anyWindowCosts(const Study& study, const std::vector<std::string>& corpora, const std::string& system) {
  const Contents contents = study.contents();
  std::vector<SystemOnCorpus> places;
  for (const std::string& corpus : corpora) {
    if (const System* given = system.empty() ? nullptr : contents.systemOn(corpus, system))
      places.push_back({corpus, given->name});
  }
  for (const std::string& corpus : corpora) {
    for (const System& other : contents.systems) {
      if (other.generation() == 0) places.push_back({corpus, other.name});
    }
  }
  for (const auto& [corpus, name] : places) {
    const SizeRuns runs = contents.finishedRuns(corpus, name);
    if (runs.empty() || !runs.front()->effort.seconds) continue;
    if (WindowCosts costs = windowCosts(study, contents, corpus, name); costs.sizes.size() > 1) return costs;
  }
  return {};
}

}  // namespace tagscope
