#include "analysis/noise.h"
#include "tests/support/simulation.h"
#include "tests/support/support.h"

namespace tagscope {
namespace {

// These are seeded, so they cannot fail by chance. The bounds allow two standard errors over the trials.

TEST(Noise, MatchesStudentsAndTheNormalDistributionFarIntoTheTails) {
  EXPECT_NEAR((Noise{{1, 1}}.reach(0.05)), 12.7062047, 1e-5);
  EXPECT_NEAR((Noise{.seeds = {4, 4}}.reach(0.05)), 2 * 2.7764451, 1e-6);
  EXPECT_NEAR((Noise{{1, 2}}.p(100)) / (1 - 100 / std::sqrt(10'002)), 1, 1e-5);
  EXPECT_NEAR((Noise{{1, 3000}}.reach(0.05)), 1.9607551, 1e-6);
  EXPECT_NEAR((Noise{{1, 1e7}}.detectable(0.05)), 1.9599640 + 0.8416212, 1e-5);
  // Two terms with one degree of freedom are Cauchy's, whose scales add.
  EXPECT_NEAR((Noise{{4, 1}, {9, 1}}.reach(0.05)), 5 * 12.7062047, 1e-4);
}

TEST(Noise, OfBothKindsIsTheirSum) {
  constexpr int kDraws = 200'000;
  Random random(1);
  const double reach = Noise{{1, 1e6}, {0.25, 2}}.reach(0.05);
  double beyond = 0;
  for (int i = 0; i < kDraws; ++i) {
    const double t = random.normal() / std::sqrt(-std::log(1 - random.uniform()));  // With two degrees of freedom.
    beyond += std::abs(random.normal() + 0.5 * t) > reach ? 1 : 0;
  }
  EXPECT_NEAR(beyond / kDraws, 0.05, 0.002);
}

const CompareOptions kQuick, kOverall = kQuick.overallOnly();

TEST(Calibration, WithNoTrueDifferenceLittleIsStarredOrClaimed) {
  for (const int documents : {5, 10, 40}) {
    for (const Basis basis : {Basis::Seeds, Basis::Fixed, Basis::SameWeights}) {
      const Scenario scenario{
          .documents = documents, .spread = basis == Basis::Seeds ? 1.0 : 0, .interaction = 4, .basis = basis};
      const Rates rates = simulate(scenario, 300, kOverall);
      EXPECT_LE(rates.starred, 0.075) << documents << " " << nameOf(basis);
      EXPECT_GE(rates.covers, 0.925) << documents << " " << nameOf(basis);
    }
  }
}

TEST(Calibration, TheWholeHeatmapIsOneFamily) {
  const Rates rates = simulate(
      {.documents = 10, .seeds = 1, .spread = 0, .corpora = 6, .interaction = 4, .basis = Basis::Fixed}, 100, kQuick);
  EXPECT_LE(rates.starred, 0.09);
  EXPECT_EQ(rates.starred, rates.claimed);
}

TEST(Calibration, OneRunEachNeverClaimsAnythingUnlessTheModelsAreFixed) {
  Scenario scenario{.documents = 40, .seeds = 1, .gain = 6};
  const Rates rates = simulate(scenario, 20, kQuick);
  EXPECT_GT(rates.excludesZero, 0.9);
  EXPECT_EQ(rates.starred, 0);
  scenario.basis = Basis::Fixed;
  EXPECT_GT(simulate(scenario, 20, kQuick).claimed, 0.9);
}

TEST(Calibration, ATrueGainIsFoundAndADetectableOneFourTimesInFive) {
  EXPECT_GE(simulate({.gain = 2}, 100, kOverall).overallStarred, 0.75);
  const double detectable = simulate({.documents = 40, .spread = 1}, 200, kOverall).detectable;
  EXPECT_NEAR(simulate({.documents = 40, .spread = 1, .gain = detectable}, 200, kOverall).overallStarred, 0.8, 0.1);
}

TEST(Calibration, ABucketStandsOutOnlyIfItGainsMoreThanTheRest) {
  const Rates even = simulate({.documents = 40, .dropped = 0.16}, 200, kQuick);
  EXPECT_GT(even.overallStarred, 0.95);
  EXPECT_LE(even.standsOut, 0.08);
  EXPECT_GE(simulate({.dropped = 0.185, .droppedUpToLength = 9}, 20, kQuick).lengthStandsOut, 0.8);
}

}  // namespace
}  // namespace tagscope
