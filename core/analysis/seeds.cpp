#include "analysis/seeds.h"

#include <algorithm>

#include "analysis/statistics.h"

namespace tagscope {

SeedDesign::SeedDesign(const Pairing& pairing)
    : baseline_(distinctRuns(pairing.baseline)), candidate_(distinctRuns(pairing.candidate)) {}

std::vector<SeedDesign::Run> SeedDesign::distinctRuns(const std::vector<Spans>& seeds) {
  std::vector<Run> runs;
  for (std::size_t i = 0; i < seeds.size(); ++i) {
    auto same = std::ranges::find_if(runs, [&](const Run& run) { return seeds[run.index] == seeds[i]; });
    if (same == runs.end()) same = runs.insert(same, {i, 0});
    same->share += 1 / static_cast<double>(seeds.size());
  }
  return runs;
}

Variance SeedDesign::varianceOfGain(std::span<const double> baseline, std::span<const double> candidate) const {
  double squares = 0, squaredShares = 0;
  for (const auto& [runs, all] : {std::pair(&baseline_, baseline), {&candidate_, candidate}}) {
    std::vector<double> values;
    for (const Run& run : *runs) {
      values.push_back(all[run.index]);
      squaredShares += run.share * run.share;
    }
    squares += variance(values) * static_cast<double>(values.size() - 1);
  }
  return {squares / freedom() * squaredShares, static_cast<double>(freedom())};
}

}  // namespace tagscope
