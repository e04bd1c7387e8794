#include "study/runs/sweeps.h"

#include <algorithm>

#include "analysis/statistics.h"
#include "base/strings.h"
#include "context/command_files.h"

namespace tagscope {

std::string withoutWindow(const std::string& name, int k) {
  const std::string window = " " + windowSizeName(k);
  const std::size_t at = (name + " ").find(window + " ");
  return at == std::string::npos ? name : name.substr(0, at) + name.substr(at + window.size());
}

std::string stemOf(const System& system) { return withoutWindow(system.name, system.window()->k()); }

std::vector<double> devScores(const Contents& contents, const std::string& corpus, const std::string& system) {
  std::vector<double> scores;
  for (const RunRecord* run : contents.finishedRuns(corpus, system)) {
    if (run->dev) scores.push_back(*run->dev);
  }
  return scores;
}

std::optional<Sweep::Choice> bestWindow(const Contents& contents, const std::string& corpus,
                                        const std::vector<Sweep::Choice>& members) {
  std::optional<Sweep::Choice> best;
  double bestScore = 0;
  for (const Sweep::Choice& member : members) {
    const std::vector<double> scores = devScores(contents, corpus, member.system);
    if (member.k == 1 || scores.empty()) continue;
    if (best &&
        std::pair(mean(scores), -orderOfWindowSize(member.k)) <= std::pair(bestScore, -orderOfWindowSize(best->k)))
      continue;
    best = member;
    bestScore = mean(scores);
  }
  return best;
}

std::vector<Sweep> findSweeps(const Contents& contents) {
  std::vector<std::pair<OptionValues, Fingerprints>> keys;
  std::vector<std::vector<Sweep::Choice>> families;
  for (const System& system : contents.systems) {
    if (!system.window() || system.window()->k() == 1 || !contents.hasResults(system.name)) continue;
    // One command is two systems if its script has changed in between.
    const Fingerprints& files = std::ranges::find(contents.runs, system.name, &RunRecord::system)->fingerprints;
    const auto isOwn = [&, own = system.family()](const auto& key) {
      return key.first == own && changedFiles(key.second, files).empty();
    };
    const auto family = std::ranges::find_if(keys, isOwn) - keys.begin();
    if (family == std::ssize(keys)) keys.emplace_back(system.family(), files);
    families.resize(keys.size());
    families[family].push_back({system.name, system.window()->k()});
  }

  std::vector<Sweep> sweeps;
  for (const std::vector<Sweep::Choice>& members : families) {
    const Sweep::Choice& first = members.front();
    if (std::ranges::count(members, first.k, &Sweep::Choice::k) == std::ssize(members)) continue;
    const bool namesK = withoutWindow(first.system, first.k) != first.system;
    Sweep sweep{(namesK ? withoutWindow(first.system, first.k) : contents.system(first.system).familyName()) +
                " best k"};
    while (contents.findSystem(sweep.name) || std::ranges::count(sweeps, sweep.name, &Sweep::name) > 0)
      sweep.name += "′";
    for (const CorpusRecord& corpus : contents.corpora) {
      if (corpus.folds > 0) continue;  // Its dev scores are from the documents that it tests.
      // A k cannot be chosen between runs that learnt from different gold.
      std::vector<Sweep::Choice> current = members;
      std::erase_if(current, [&](const Sweep::Choice& member) {
        const std::vector<const RunRecord*> runs = contents.finishedRuns(corpus.name, member.system);
        return runs.empty() || !runs.front()->current();
      });
      if (const auto best = bestWindow(contents, corpus.name, current.empty() ? members : current))
        sweep.choices[corpus.name] = *best;
    }
    if (!sweep.choices.empty()) sweeps.push_back(std::move(sweep));
  }
  return sweeps;
}

std::string describeSweep(const Contents& contents, const std::string& name, const std::vector<std::string>& corpora) {
  const Sweep* sweep = contents.findSweep(name);
  std::map<int, std::vector<std::string>> byWindow;
  for (const std::string& corpus : corpora) {
    if (sweep && sweep->choices.contains(corpus)) byWindow[sweep->choices.at(corpus).k].push_back(corpus);
  }
  std::vector<std::string> parts;
  parts.reserve(byWindow.size());
  for (const auto& [k, names] : byWindow) parts.push_back(fmt::format("{} on {}", windowSizeLabel(k), listed(names)));
  return parts.empty() ? "" : fmt::format("By dev scores, {} is {}.", name, join(parts, "; "));
}

std::vector<std::string> sweepNotes(const Contents& contents, const std::string& name,
                                    const std::vector<std::string>& corpora) {
  const std::string choices = describeSweep(contents, name, corpora);
  if (choices.empty()) return {};
  std::vector<std::string> bestAlone;
  for (const std::string& corpus : corpora) {
    const System* chosen = contents.systemOn(corpus, name);
    const auto beatsItAlone = [&](const System& other) {
      const std::vector<double> scores = devScores(contents, corpus, other.name);
      return other.window() && other.window()->k() == 1 && !scores.empty() && other.family() == chosen->family() &&
             mean(scores) >= mean(devScores(contents, corpus, chosen->name));
    };
    if (chosen && std::ranges::any_of(contents.systems, beatsItAlone)) bestAlone.push_back(corpus);
  }
  if (bestAlone.empty()) return {choices};
  return {choices, fmt::format("On {}, none of the windows behind {} beats k = 1 on dev.", listed(bestAlone), name)};
}

}  // namespace tagscope
