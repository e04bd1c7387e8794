#include "study/compare/groups.h"

#include <algorithm>

#include "study/compare/pairs.h"

namespace tagscope {
namespace {

/// For a sweep one of its members, and for a vote its source. Null if its settings are unknown.
const System* settingsBehind(const Contents& contents, const std::string& name) {
  const Sweep* sweep = contents.findSweep(name);
  const System* system = contents.findSystem(sweep ? sweep->choices.begin()->second.system : name);
  if (system && !system->voteOver().empty()) system = contents.findSystem(system->voteOver());
  return system && system->window() ? system : nullptr;
}

bool areKin(const System* one, const System* other) {
  return one && other && one->generation() == other->generation() &&
         std::ranges::all_of(one->differencesTo(*other), [](const Difference& difference) {
           return difference.isContext() || difference.setting == "decoder" || difference.setting == "beam";
         });
}

}  // namespace

std::vector<SystemGroup> groupsOf(const Contents& contents, const CompareRequest& request) {
  // Runs on other corpora must not tie systems together.
  Contents shown = contents;
  const auto corpora = mapped<std::string>(request.corporaIn(contents), &CorpusRecord::name);
  std::erase_if(shown.runs, [&](const RunRecord& run) { return std::ranges::count(corpora, run.corpus) == 0; });
  const std::vector<std::string> all = contents.comparables();
  std::vector<std::string> names = all;
  std::erase_if(names, [&](const std::string& name) {
    return name == request.baseline || !request.includes(name) || !shareACorpus(shown, name, name);
  });
  if (!request.grouped || !request.systems.empty()) return {{request.baseline, names}};

  const auto readsSentences = [&](const std::string& name) {
    const System* system = contents.findSystem(name);
    return system && system->window() && system->window()->k() == 1 && !system->isControl();
  };
  std::ranges::stable_partition(names, readsSentences);
  std::vector<SystemGroup> groups{{request.baseline}};
  for (const std::string& name : names) {
    const auto own = std::ranges::find_if(groups, [&](const SystemGroup& group) {
      return areKin(settingsBehind(contents, group.baseline), settingsBehind(contents, name)) &&
             shareACorpus(shown, group.baseline, name);
    });
    own == groups.end() ? groups.push_back({name}) : own->others.push_back(name);
  }
  for (auto group = groups.begin() + 1; group != groups.end();) {
    const bool standsAlone = !group->others.empty() && readsSentences(group->baseline);
    const auto host = std::find_if(groups.begin(), group, [&](const SystemGroup& earlier) {
      return !standsAlone && shareACorpus(shown, earlier.baseline, group->baseline);
    });
    if (host == group) {
      ++group;
      continue;
    }
    host->others.push_back(group->baseline);
    host->others.insert(host->others.end(), group->others.begin(), group->others.end());
    group = groups.erase(group);
  }
  for (SystemGroup& group : groups)
    std::ranges::sort(group.others, {}, [&](const std::string& name) { return std::ranges::find(all, name); });
  return groups;
}

std::vector<std::pair<std::string, std::string>> naturalPairs(const Contents& contents, const CompareRequest& request) {
  std::vector<std::pair<std::string, std::string>> pairs;
  if (request.baseline.empty()) return pairs;
  for (const SystemGroup& group : groupsOf(contents, request)) {
    for (const std::string& name : group.others) {
      if (System{name}.generation() == 0) pairs.emplace_back(group.baseline, name);
    }
  }
  for (const System& earlier : contents.systems) {
    const std::pair pair(earlier.name, earlier.latestName());
    if (request.grouped && earlier.generation() > 0 && contents.hasResults(pair.second) &&
        request.includes(pair.second) && std::ranges::count(pairs, pair) == 0)
      pairs.push_back(pair);
  }
  return pairs;
}

}  // namespace tagscope
