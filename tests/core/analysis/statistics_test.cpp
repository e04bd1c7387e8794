// The expected values were recorded from SciPy 1.18: wilcoxon, spearmanr, permutation_test and
// false_discovery_control.

#include "analysis/statistics.h"

#include "tests/support/support.h"

namespace tagscope {
namespace {

using Values = std::vector<double>;

TEST(Wilcoxon, IsExactForFewCorpora) {
  EXPECT_DOUBLE_EQ(wilcoxon(Values{1.2, -0.4, 2.5, 0.7, 3.1, -1.9, 0.2, 1.6}), 0.1953125);
  EXPECT_DOUBLE_EQ(wilcoxon(Values{0.5, 1, 2, 3, 4}), 0.0625);
  Values thirty;
  for (int i = 0; i < 30; ++i) thirty.push_back((i + 1) * (i % 3 == 0 ? -1 : 1));
  EXPECT_NEAR(wilcoxon(thirty), 0.07324407435953617, 1e-15);
}

TEST(Wilcoxon, HandlesTiesAndZeros) {
  EXPECT_DOUBLE_EQ(wilcoxon(Values{0, 1, 1, -1, 2, 0, 3, -2, 2, 4, 0.5}), 0.12890625);
  EXPECT_EQ(wilcoxon(Values{0, 0}), 1);
}

TEST(Wilcoxon, IsNormalAboveFifty) {
  Values differences;
  for (int i = 0; i < 60; ++i) differences.push_back((i * 37 % 23 - 8) / 2.0);
  EXPECT_NEAR(wilcoxon(differences), 0.0031533488349645717, 1e-15);
}

TEST(Spearman, IsExactUpToNinePairs) {
  const Correlation plain = spearman(Values{1, 2, 3, 4, 5, 6}, Values{2, 1, 4, 3, 6, 5}).value();
  EXPECT_NEAR(plain.rho, 0.8285714285714287, 1e-15);
  EXPECT_NEAR(plain.p, 0.058333333333333334, 1e-15);
  const Correlation tied = spearman(Values{1, 2, 2, 3, 0, 5}, Values{0, 0, 1, 3, -1, 2}).value();
  EXPECT_NEAR(tied.rho, 0.8970588235294118, 1e-15);
  EXPECT_NEAR(tied.p, 0.022222222222222223, 1e-15);
  EXPECT_FALSE(spearman(Values{1, 2, 3, 4}, Values{5, 5, 5, 5}));
}

TEST(Spearman, UsesStudentsTAboveNine) {
  Values x, y;
  for (int i = 0; i < 13; ++i) y.push_back(x.emplace_back(i * 7 % 5) + i * i % 7);
  const Correlation found = spearman(x, y).value();
  EXPECT_NEAR(found.rho, 0.8025697729895797, 1e-15);
  EXPECT_NEAR(found.p, 0.0009595361170110003, 1e-15);
}

TEST(Holm, MultipliesByTheTestsThatAreLeftAndNeverFalls) {
  EXPECT_THAT(holm(std::array{0.04, 0.01, 0.03, 0.6}),
              testing::Pointwise(testing::DoubleEq(), {0.09, 0.04, 0.09, 0.6}));
}

TEST(BenjaminiHochberg, MatchesSciPy) {
  EXPECT_THAT(benjaminiHochberg(Values{0.01, 0.04, 0.03, 0.005, 0.5}),
              testing::Pointwise(testing::DoubleEq(), Values{0.025, 0.05, 0.05, 0.025, 0.5}));
}

TEST(Quantile, Interpolates) {
  EXPECT_DOUBLE_EQ(quantile(Values{1, 2, 4, 8}, 0.25), 1.75);
  EXPECT_DOUBLE_EQ(quantile(Values{1, 2, 4, 8}, 1), 8);
}

}  // namespace
}  // namespace tagscope
