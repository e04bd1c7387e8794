#include "analysis/overview.h"

#include <cmath>

#include "analysis/statistics.h"

namespace tagscope {
namespace {

std::vector<double> deltasOf(const std::map<std::string, Cell>& gains) {
  std::vector<double> deltas;
  deltas.reserve(gains.size());
  for (const auto& [corpus, cell] : gains) deltas.push_back(cell.delta);
  return deltas;
}

}  // namespace

std::optional<double> SystemResults::meanGain() const {
  return gains.empty() ? std::nullopt : std::optional(mean(deltasOf(gains)));
}

std::optional<double> SystemResults::wilcoxonP() const {
  if (gains.size() < 2) return std::nullopt;
  // Equal gains must count as ties or zeros, even if subtraction left them apart in the last bits.
  std::vector<double> deltas = deltasOf(gains);
  for (double& delta : deltas) delta = std::round(delta * 1e9);
  return wilcoxon(deltas);
}

}  // namespace tagscope
