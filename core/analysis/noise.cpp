#include "analysis/noise.h"

#include <algorithm>
#include <boost/math/distributions/chi_squared.hpp>
#include <boost/math/tools/roots.hpp>
#include <cmath>
#include <vector>

namespace tagscope {
namespace {

constexpr double kNegligibleLogWeight = -28;

/// A value that the true variance may have.
struct Node {
  double logWeight = 0;
  double variance = 0;
};

/// The estimate over the true variance is χ²/ν. This is the trapezoid rule in that ratio's logarithm.
std::vector<Node> nodesOf(const Variance& estimate) {
  if (estimate.value == 0) return {{}};
  const double half = estimate.freedom / 2, step = 0.8 / std::sqrt(1.5 + half);
  const auto logDensity = [&](double x) { return half * (1 + x - std::exp(x)); };
  std::vector<Node> nodes;
  for (const int direction : {-1, 1}) {
    for (int i = direction < 0 ? 0 : 1; logDensity(direction * i * step) > kNegligibleLogWeight; ++i)
      nodes.push_back({logDensity(direction * i * step), estimate.value * std::exp(-direction * i * step)});
  }
  return nodes;
}

/// Given both true variances the noise is normal, so it is a mixture of normals. Its far tails are exact where a
/// simulation would need millions of draws.
class NormalMixture {
 public:
  explicit NormalMixture(const Noise& noise) {
    const std::vector<Node> ofSeeds = nodesOf(noise.seeds);
    for (const Node& test : nodesOf(noise.test)) {
      for (const Node& seeds : ofSeeds) {
        if (test.logWeight + seeds.logWeight < kNegligibleLogWeight) continue;
        parts_.push_back({std::exp(test.logWeight + seeds.logWeight), std::sqrt(2 * (test.variance + seeds.variance))});
        total_ += parts_.back().weight;
      }
    }
  }

  double p(double distance) const {
    double sum = 0;
    for (const Part& part : parts_) sum += part.weight * std::erfc(distance / part.scale);
    return std::min(1.0, sum / total_);
  }

 private:
  struct Part {
    double weight;
    double scale;
  };

  std::vector<Part> parts_;
  double total_ = 0;
};

}  // namespace

Variance Variance::ofIndependent(std::span<const Variance> terms) {
  Variance sum;
  double spread = 0;
  for (const Variance& term : terms) {
    sum.value += term.value;
    spread += term.value * term.value / term.freedom;
  }
  if (spread > 0) sum.freedom = sum.value * sum.value / spread;  // Welch and Satterthwaite's.
  return sum;
}

Variance Variance::ofDependent(std::span<const Variance> terms) {
  double deviation = 0, freedom = INFINITY;
  for (const Variance& term : terms) {
    deviation += std::sqrt(term.value);
    if (term.value > 0) freedom = std::min(freedom, term.freedom);
  }
  return deviation == 0 ? Variance() : Variance{deviation * deviation, freedom};
}

double Noise::p(double distance) const {
  constexpr double kRounding = 1e-9;  // Means of equal scores can differ in the last bit.
  if (std::abs(distance) < kRounding) return 1;
  return test.value + seeds.value == 0 ? 0 : NormalMixture(*this).p(std::abs(distance));
}

double Noise::reach(double chance) const {
  if (test.value + seeds.value == 0) return 0;
  const NormalMixture mixture(*this);
  std::uintmax_t steps = 100;
  const auto [low, high] = boost::math::tools::bracket_and_solve_root(
      [&](double distance) { return mixture.p(distance) - chance; }, 2 * std::sqrt(test.value + seeds.value), 2.0,
      false, boost::math::tools::eps_tolerance<double>(32), steps);
  return (low + high) / 2;
}

double Noise::detectable(double level) const {
  // An estimate from few values is more often too small than too large. This makes it either equally often.
  const auto unbiased = [](const Variance& estimate) {
    return Variance{estimate.value * estimate.freedom / median(boost::math::chi_squared(estimate.freedom)),
                    estimate.freedom};
  };
  const Noise typical{unbiased(test), unbiased(seeds)};
  const double bar = typical.reach(level);
  if (bar == 0) return 0;

  // The bar that a gain has to clear moves with each estimate, whose root has a relative variance of 1 / 2ν.
  double meanBar = bar, variance = typical.test.value + typical.seeds.value;
  for (const auto& [own, other] : {std::pair(typical.test, typical.seeds), {typical.seeds, typical.test}}) {
    const double moving = bar - std::pow(Noise{other}.reach(level), 2) / bar;
    meanBar -= moving / (4 * own.freedom);
    variance += moving * moving / (2 * own.freedom);
  }
  constexpr double kFourInFive = 0.8416212336;  // Standard deviations.
  return meanBar + kFourInFive * std::sqrt(variance);
}

}  // namespace tagscope
