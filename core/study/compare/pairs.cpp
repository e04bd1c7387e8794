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
