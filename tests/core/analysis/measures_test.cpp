#include "analysis/gates.h"
#include "analysis/published.h"
#include "tests/support/support.h"
#include "wording/advice.h"

namespace tagscope {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Published, TheMeasuresAndGainsGiveAllCorrelationsOfFuEtAl) {
  const std::map<std::string, std::vector<double>> printed{
      {"bow", {-0.179, -0.607, 0.143, 0.396, 0.643, -0.036, 0.468, -0.571}},
      {"graph", {-0.571, -0.143, -0.393, -0.919, -0.643, 0.286, -0.288, -0.107}},
      {"seq", {-0.643, -0.857, -0.429, 0.162, 0.143, 0.071, 0.180, -0.714}},
      {"cPre", {-0.714, -0.750, -0.571, -0.306, 0.000, 0.357, -0.180, -0.643}}};
  const std::vector<std::string> attributes{"eCon", "tCon", "eFre", "tFre", "eLen", "dOov", "sLen", "eDen"};
  const Evidence evidence = publishedEvidence();
  int significant = 0;
  for (const auto& [system, row] : printed) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      const Correlation found = evidence.correlation(system, attributes[i]).value();
      EXPECT_NEAR(found.rho, row[i], 0.0005) << system << " " << attributes[i];
      significant += found.p < 0.05 ? 1 : 0;
    }
  }
  EXPECT_EQ(significant, 2);
}

TEST(Published, NoCorrelationSurvivesTheCorrectionForAll32) {
  const Evidence evidence = publishedEvidence();
  const Correlation strongest = evidence.correlation("graph", "tFre").value();
  EXPECT_NEAR(strongest.q, 32 * strongest.p, 1e-12);
  for (const auto& [system, row] : evidence.correlations) {
    for (const auto& [attribute, correlation] : row) EXPECT_GT(correlation.q, 0.05) << system << " " << attribute;
  }
}

Evidence fallingGains(int corpora) {
  Evidence evidence{.source = "this study", .attributes = {"tCon"}, .systems = {"wide"}};
  for (int i = 0; i < corpora; ++i)
    evidence.corpora.push_back(
        {std::string(1, static_cast<char>('a' + i)), {{"tCon", 0.1 * (i + 1)}}, {{"wide", 5.0 - i}}});
  evidence.corpora.push_back({"new", {{"tCon", 0.14}}});
  evidence.correlate();
  return evidence;
}

Evidence withVerdicts(Evidence evidence, double sign, double q) {
  for (MeasuredCorpus& corpus : evidence.corpora) {
    for (auto& [system, gain] : corpus.gains) corpus.tested[system] = {.count = 100, .delta = gain *= sign, .q = q};
  }
  return evidence;
}

std::vector<std::string> claimsOf(const Advice& advice) {
  std::vector<std::string> claims(advice.items.size());
  std::ranges::transform(advice.items, claims.begin(), &Advice::Item::claim);
  return claims;
}

TEST(Advice, DrawsOnTheStudysOwnSignificantGainsFirst) {
  Evidence study = withVerdicts(fallingGains(5), 1, 0.01);
  EXPECT_THAT(advise(study).basis, HasSubstr("this study's own runs"));
  EXPECT_THAT(claimsOf(advise(study)), testing::IsSupersetOf({"On a, use wide.", "On new, try wide first.",
                                                              "wide does best where tCon is low (a, new)."}));
  study.controls.insert("wide");
  EXPECT_THAT(claimsOf(advise(study)), testing::Each(testing::Not(HasSubstr("wide"))));
}

TEST(Advice, SaysWhenThereIsNoEvidenceAndNeverRecommendsAMeasuredLoss) {
  const Advice unsure = advise(withVerdicts(fallingGains(5), 1, 0.5));
  EXPECT_THAT(unsure.basis, testing::AllOf(HasSubstr("no evidence"), HasSubstr("headroom")));
  EXPECT_THAT(claimsOf(unsure),
              testing::Each(testing::AnyOf(HasSubstr("no evidence"),
                                           "On new, the published tables of Fu et al. 2021 suggest seq.")));
  EXPECT_THAT(claimsOf(unsure), testing::Contains(HasSubstr("suggest seq")));

  Evidence lost = withVerdicts(fallingGains(3), -1, 0.01);
  lost.methods["wide"] = "seq";
  EXPECT_THAT(claimsOf(advise(lost)),
              testing::AllOf(testing::Contains("On a, avoid wide."), testing::Each(testing::Not(HasSubstr("seq")))));
}

TEST(Advice, FollowsAStarOnTheMeanAndSaysThatItPickedTheBest) {
  Evidence study = withVerdicts(fallingGains(3), 1, 0.5);
  study.means = {{"wide", {.delta = 4, .q = 0.01}}, {"other", {.delta = 1}}};
  const Advice advice = advise(study);
  EXPECT_THAT(advice.basis, testing::Not(HasSubstr("no evidence")));
  EXPECT_EQ(advice.items.front().claim, "On average over the corpora, use wide.");
  EXPECT_THAT(advice.items.front().evidence, HasSubstr("best of 2 systems"));
}

TEST(Correlations, CountCorporaThatShareTestTextOnce) {
  Evidence study = fallingGains(4);
  EXPECT_TRUE(study.correlation("wide", "tCon"));
  study.corpora[1].sameTextAs = "a";
  study.correlate();
  EXPECT_FALSE(study.correlation("wide", "tCon"));
  EXPECT_EQ(study.points("wide", "tCon").front().gain, 4.5);
}

TEST(Gates, AreSummarisedAndFiltered) {
  const auto profile =
      std::make_shared<Profile>(std::make_shared<Corpus>(Corpus{.test = splitFrom("Ann/B-PER ran | ann left")}));
  const Gates gates{Vocabulary({"O", "S-PER"}), {{0.9F, 1}, {1, 0}, {0.25F, 0}, {0.75F, 0}}};
  const GatedRun run(profile, "jtd", 1, {splitFrom("Ann/B-PER ran | ann/B-PER left").gold, gates});

  const GateSummary summary = summarise(run);
  EXPECT_EQ(summary.overruled, 1);
  EXPECT_EQ(summary.all.belowHalf, 1);
  EXPECT_EQ(summary.histogram.back(), 1);
  EXPECT_EQ(summary.breakdowns[0].groups[1].median, 0.25);
  EXPECT_THAT(GateFilter{.atMost = 0.8}.apply(run), ElementsAre(2, 3));
  EXPECT_THAT(GateFilter{.word = "ANN"}.apply(run), ElementsAre(0, 2));
  EXPECT_THAT((GateFilter{.tag = "S-PER", .outcome = GateFilter::Outcome::Right}.apply(run)), ElementsAre(0));
  EXPECT_THAT(GateFilter{.overruledOnly = true}.apply(run), ElementsAre(2));
  EXPECT_THAT(sentencesByLambda(run, {0, 1, 2, 3}), ElementsAre(1, 0));
  EXPECT_NEAR(lambdaAt(gateScale(0.99)), 0.99, 1e-12);
  EXPECT_EQ(gateScale(0), -kGateScaleEnd);
}

}  // namespace
}  // namespace tagscope
