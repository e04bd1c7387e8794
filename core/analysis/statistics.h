#pragma once

#include <optional>
#include <span>
#include <vector>

namespace tagscope {

/// 0 for no values.
double mean(std::span<const double> values);
/// The unbiased one, and 0 for fewer than two values or where they differ by rounding only.
double variance(std::span<const double> values);
/// Interpolates linearly between the sorted values, as NumPy and R do by default.
double quantile(std::span<const double> sorted, double probability);
double median(std::vector<double> values);

/// From 1. Equal values share the mean of their ranks.
std::vector<double> midRanks(std::span<const double> values);
/// The q of each p.
std::vector<double> benjaminiHochberg(std::span<const double> p);
/// Stricter: it bounds the chance of any false claim, however the tests depend on each other.
std::vector<double> holm(std::span<const double> p);

/// The two-sided p of the signed-rank test. Zeros are dropped; exact up to 50 differences, and normal above.
double wilcoxon(std::span<const double> differences);

struct Correlation {
  double rho = 0;
  double p = 1;  ///< Two-sided: by all permutations up to nine pairs, and by Student's t above.
  double q = 1;  ///< p, corrected for all the correlations that are shown with it.
};

/// Nothing if either side is constant.
std::optional<Correlation> spearman(std::span<const double> x, std::span<const double> y);

}  // namespace tagscope
