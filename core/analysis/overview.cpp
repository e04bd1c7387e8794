#include "analysis/overview.h"

#include <algorithm>
#include <cmath>

#include "analysis/statistics.h"

namespace tagscope {

std::optional<double> SystemResults::wilcoxonP() const {
  if (independentGains.size() < 2) return std::nullopt;
  // Equal gains must count as ties or zeros, even if subtraction left them apart in the last bits.
  std::vector<double> deltas = independentGains;
  for (double& delta : deltas) delta = std::round(delta * 1e9);
  return wilcoxon(deltas);
}

std::vector<Overview> Overview::groups() const {
  std::vector<Overview> all;
  for (const SystemResults& system : systems) {
    if (all.empty() || all.back().systems.back().group != system.group) {
      all.push_back(*this);
      all.back().systems.clear();
    }
    all.back().systems.push_back(system);
  }
  for (Overview& group : all) {
    std::erase_if(group.corpora, [&](const std::string& corpus) {
      return std::ranges::none_of(group.systems,
                                  [&](const SystemResults& each) { return each.scores.contains(corpus); });
    });
  }
  return all;
}

double Overview::meanScore(const SystemResults& system) const {
  std::map<int, std::vector<double>> byText;
  for (const auto& [corpus, scores] : system.scores) byText[textGroups.at(corpus)].push_back(mean(scores));
  double sum = 0;
  for (const auto& [group, scores] : byText) sum += mean(scores);
  return sum / static_cast<double>(byText.size());
}

}  // namespace tagscope
