#include "analysis/statistics.h"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numeric>

namespace tagscope {
namespace {

std::vector<std::size_t> ascendingOrder(std::span<const double> values) {
  std::vector<std::size_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return values[i]; });
  return order;
}

double dot(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

std::vector<double> centredRanks(std::span<const double> values) {
  std::vector<double> ranks = midRanks(values);
  for (double& rank : ranks) rank -= static_cast<double>(ranks.size() + 1) / 2;
  return ranks;
}

}  // namespace

double mean(std::span<const double> values) {
  return values.empty() ? 0 : std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double variance(std::span<const double> values) {
  constexpr double kRounding = 1e-18;
  const double centre = mean(values);
  double squares = 0;
  for (const double value : values) squares += (value - centre) * (value - centre);
  return squares < kRounding ? 0 : squares / static_cast<double>(values.size() - 1);
}

double quantile(std::span<const double> sorted, double probability) {
  const double position = probability * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                   position - static_cast<double>(below));
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return quantile(values, 0.5);
}

std::vector<double> midRanks(std::span<const double> values) {
  const std::vector<std::size_t> order = ascendingOrder(values);
  std::vector<double> ranks(values.size());
  for (std::size_t begin = 0, end = 0; begin < order.size(); begin = end) {
    while (end < order.size() && values[order[end]] == values[order[begin]]) ++end;
    for (std::size_t i = begin; i < end; ++i) ranks[order[i]] = static_cast<double>(begin + end + 1) / 2;
  }
  return ranks;
}

std::vector<double> benjaminiHochberg(std::span<const double> p) {
  const std::vector<std::size_t> order = ascendingOrder(p);
  std::vector<double> q(p.size());
  double smallest = 1;
  for (std::size_t rank = p.size(); rank > 0; --rank) {
    smallest = std::min(smallest, p[order[rank - 1]] * static_cast<double>(p.size()) / static_cast<double>(rank));
    q[order[rank - 1]] = smallest;
  }
  return q;
}

std::vector<double> holm(std::span<const double> p) {
  std::vector<double> q(p.size());
  double largest = 0, left = static_cast<double>(p.size());
  for (const std::size_t i : ascendingOrder(p)) q[i] = largest = std::clamp(p[i] * left--, largest, 1.0);
  return q;
}

double wilcoxon(std::span<const double> differences) {
  constexpr std::size_t kLargestExact = 50;
  std::vector<double> nonZero, sizes;
  for (const double difference : differences) {
    if (difference == 0) continue;
    nonZero.push_back(difference);
    sizes.push_back(std::abs(difference));
  }
  const std::vector<double> ranks = midRanks(sizes);
  const double total = std::accumulate(ranks.begin(), ranks.end(), 0.0);
  double positive = 0;
  for (std::size_t i = 0; i < ranks.size(); ++i) positive += nonZero[i] > 0 ? ranks[i] : 0;
  const double smaller = std::min(positive, total - positive);
  if (ranks.size() > kLargestExact) return std::erfc((total / 2 - smaller) / std::sqrt(dot(ranks, ranks) / 2));

  // The chance of each rank sum up to the observed one, under random signs. Doubling makes mid-ranks whole.
  std::vector<double> chances(std::lround(2 * smaller) + 1);
  chances[0] = 1;
  for (const double rank : ranks) {
    const long step = std::lround(2 * rank);
    for (auto sum = std::ssize(chances) - 1; sum >= 0; --sum)
      chances[sum] = (chances[sum] + (sum >= step ? chances[sum - step] : 0)) / 2;
  }
  return std::min(1.0, 2 * std::accumulate(chances.begin(), chances.end(), 0.0));
}

std::optional<Correlation> spearman(std::span<const double> x, std::span<const double> y) {
  constexpr std::size_t kLargestExact = 9;
  const std::vector<double> a = centredRanks(x);
  std::vector<double> b = centredRanks(y);
  const double scale = std::sqrt(dot(a, a) * dot(b, b)), observed = dot(a, b);
  if (scale == 0) return std::nullopt;
  const double rho = std::clamp(observed / scale, -1.0, 1.0);

  if (x.size() > kLargestExact) {
    if (std::abs(rho) == 1) return Correlation{rho, 0};
    const auto freedom = static_cast<double>(x.size() - 2);
    const double t = std::abs(rho) * std::sqrt(freedom / (1 - rho * rho));
    return Correlation{rho, 2 * cdf(boost::math::students_t(freedom), -t)};
  }
  // Ranks are multiples of a half, so these sums are exact. Tied ranks repeat every arrangement equally often.
  double asExtreme = 0, arrangements = 0;
  std::ranges::sort(b);
  for (bool more = true; more; more = std::ranges::next_permutation(b).found) {
    ++arrangements;
    asExtreme += std::abs(dot(a, b)) >= std::abs(observed) ? 1 : 0;
  }
  return Correlation{rho, asExtreme / arrangements};
}

}  // namespace tagscope
