#include "analysis/error_analysis.h"
#include "analysis/partial_scores.h"
#include "tests/support/support.h"

namespace tagscope {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pair;

// One right span, and one error of each kind.
const char* const kGold = "Ann/B-PER CHINA/B-LOC x New/B-LOC York/I-LOC x Air/B-ORG France/I-ORG || Bo/B-PER x y";
const char* const kFound = "Ann/B-PER CHINA/B-PER x New York/B-LOC x Air France/B-LOC || Bo x y/B-ORG";

SystemErrors errorsOf(const std::vector<std::string>& seeds) {
  const Corpus corpus{.train = splitFrom("China/B-LOC x China/B-LOC"), .test = splitFrom(kGold)};
  return analyseErrors(std::make_shared<Profile>(std::make_shared<Corpus>(corpus)),
                       mapped<Tagging>(seeds, [](const std::string& seed) { return splitFrom(seed).gold; }));
}

TEST(SystemErrors, EachKindCountsOnceAndSaysWhatFixingItWins) {
  const SystemErrors errors = errorsOf({kFound});
  EXPECT_DOUBLE_EQ(errors.overall.f1, 20);
  EXPECT_THAT(mapped<double>(errors.kinds, &SystemErrors::Kind::count), ElementsAre(1, 1, 1, 1, 1));
  const auto near = [](double f1) { return DoubleNear(f1 - 20, 1e-9); };
  EXPECT_THAT(mapped<double>(errors.kinds, &SystemErrors::Kind::gainIfFixed),
              ElementsAre(near(40), near(40), near(40), near(400.0 / 11), near(200.0 / 9)));
  EXPECT_THAT(mapped<double>(errors.documents, &SystemErrors::Document::count), ElementsAre(3, 2));
  const auto china = std::ranges::find(errors.strings, "CHINA", &SystemErrors::String::text);
  ASSERT_NE(china, errors.strings.end());
  EXPECT_THAT(china->inTrain.value(), ElementsAre(Pair("LOC", 2)));
}

TEST(SystemErrors, CountsAreMeansAndErrorsOfAllSeedsComeFirst) {
  const SystemErrors errors = errorsOf({kFound, replaced(kGold, "Bo/B-PER", "Bo")});
  EXPECT_THAT(mapped<double>(errors.kinds, &SystemErrors::Kind::count), ElementsAre(0.5, 0.5, 0.5, 1, 0.5));
  EXPECT_EQ(errors.errors.front().kind, ErrorKind::Missed);
  EXPECT_EQ(errors.errors.front().seeds, 2);
}

TEST(PartialScores, CountAsSemEval2013Does) {
  const auto countsOf = [](Matching matching) {
    const PartialCounts counts = partialScore(splitFrom(kGold), splitFrom(kFound).gold, matching);
    return std::array{counts.correct, counts.incorrect, counts.partial, counts.missed, counts.spurious};
  };
  EXPECT_THAT(countsOf(Matching::Strict), ElementsAre(1, 3, 0, 1, 1));
  EXPECT_THAT(countsOf(Matching::Exact), ElementsAre(2, 2, 0, 1, 1));
  EXPECT_THAT(countsOf(Matching::Partial), ElementsAre(2, 0, 2, 1, 1));
  EXPECT_THAT(countsOf(Matching::Type), ElementsAre(2, 2, 0, 1, 1));
  EXPECT_DOUBLE_EQ(partialScore(splitFrom(kGold), splitFrom(kFound).gold, Matching::Partial).f1(), 60);
}

}  // namespace
}  // namespace tagscope
