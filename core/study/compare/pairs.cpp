#include "study/compare/pairs.h"

#include <algorithm>

namespace tagscope {

namespace {

/// The earlier generations come last, and before them those that saw only a share of train.
std::vector<System> latestFirst(const Contents& contents) {
  std::vector<System> systems = contents.systems;
  std::ranges::stable_sort(systems, {}, [](const System& system) {
    return std::pair(system.generation(), system.trained() && system.trained()->training.trainShare() < 1);
  });
  return systems;
}

}  // namespace

std::string defaultBaseline(const Contents& contents) {
  std::string first;
  for (const System& system : latestFirst(contents)) {
    if (!contents.hasResults(system.name)) continue;
    if (system.window() && system.window()->k() == 1 && !system.isControl()) return system.name;
    if (first.empty()) first = system.name;
  }
  return first;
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
    for (const std::string& candidate : contents.comparables()) {
      if (System{candidate}.generation() == 0) add(baseline, candidate);
    }
  }
  for (const System& earlier : contents.systems) {
    if (earlier.generation() > 0) add(earlier.name, earlier.latestName());
  }
  for (const System& narrow : contents.systems) {
    if (!narrow.window() || narrow.window()->k() > 1) continue;
    for (const System& wide : contents.systems) {
      if (wide.window() && wide.window()->k() > 1 && wide.generation() == narrow.generation() &&
          std::ranges::all_of(narrow.differencesTo(wide), &Difference::isContext))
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
  for (const System& system : latestFirst(contents)) {
    if (system.name == baseline || !shareACorpus(contents, system.name, baseline)) continue;
    if (!system.isControl()) return system.name;
    if (control.empty()) control = system.name;
  }
  return control;
}

}  // namespace tagscope
