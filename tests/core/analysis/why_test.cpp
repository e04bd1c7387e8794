#include "analysis/calibration.h"
#include "analysis/explanation.h"
#include "analysis/mention_index.h"
#include "analysis/suspects.h"
#include "corpus/io/predictions.h"
#include "tests/support/support.h"

namespace tagscope {
namespace {

using testing::ElementsAre;
using testing::Pair;

TEST(Reliability, TheErrorIsTheWeightedGapWithinBins) {
  const Spans gold{{0, 1, 0}, {1, 2, 0}, {2, 3, 0}}, found{{0, 1, 0}, {1, 2, 0}, {2, 3, 1}, {3, 4, 0}};
  const Calibration result = calibrationOf(gold, {found, found}, {{1, 0.875, 1, 0.25}, {}}).value();
  EXPECT_DOUBLE_EQ(result.error, (1 + 0.125 + 0.25) / 4);
  EXPECT_EQ(result.bins[9].spans, 2);
  EXPECT_EQ(result.bins[9].right, 0.5);
  EXPECT_FALSE(calibrationOf(gold, {found}, {{}}));
}

TEST(Reliability, ImportsBringTheirOwnProbabilities) {
  const Split gold = splitFrom("Ann/B-PER Lee/I-PER ran");
  const Scratch scratch;
  ReadReport report;
  for (const char* file :
       {"Ann B-PER 0.75\nLee I-PER 0.5\nran O 0.1\n",
        "token,pred,confidence\nAnn,B-PER,0.75\nLee,I-PER,0.5\nran,O,0.1\n",
        R"({"tokens": ["Ann", "Lee", "ran"], "pred": ["B-PER", "I-PER", "O"], "scores": [0.75, 0.5, 0.1]})",
        R"({"text": "Ann Lee ran", "spans": [{"start": 0, "end": 7, "label": "PER", "score": 0.5}]})"})
    EXPECT_THAT(readPredictions(scratch.write("p", file), gold, {}, report).probabilities, ElementsAre(0.5)) << file;
  EXPECT_TRUE(readPredictions(scratch.write("p", "Ann B-PER 7.5\nLee I-PER 0.5\nran O 0.1\n"), gold, {}, report)
                  .probabilities.empty());
}

TEST(ChangeSources, CountOnlyWhatContextChangedByItsStrongestSentence) {
  const Profile profile(
      std::make_shared<Corpus>(Corpus{.test = splitFrom("ann left | the end | x | the Ann/B-PER | y")}));
  Explanation span{{5, 7}, "PER", 3, 0.9, 0.2, false, {{0, 0.3, 0.9}, {1, 0.9, 0.4}, {4, 0.95, 0.1}}};
  EXPECT_THAT(sharedWords(profile, span.tokens, 0), ElementsAre(0));
  EXPECT_TRUE(sharedWords(profile, span.tokens, 1).empty());
  ChangeSources sources;
  sources.add(profile, span, true);
  span.foundAlone = true;
  sources.add(profile, span, true);
  EXPECT_THAT((std::array{sources.count, sources.rightAlone, sources.byContext, sources.sameWords, sources.before}),
              ElementsAre(2, 1, 1, 1, 1));
  EXPECT_THAT(sources.byDistance, ElementsAre(0, 1, 0, 0));
  sources.add(profile, span, false);
  EXPECT_EQ(sources.after, 1);
}

TEST(Suspects, AreRankedByAgreementKindSurenessAndTheirDocument) {
  const Corpus corpus{.train = splitFrom("Oslo/B-LOC Oslo/B-LOC Ann/B-PER Oslo/B-ORG Bank/I-ORG"),
                      .test = splitFrom("Oslo/B-PER Ann/B-PER Bo Cy/B-PER Di/B-PER")};
  EXPECT_THAT(MentionIndex(corpus.train).labelsOf(corpus.test.text, {0, 1}), ElementsAre(Pair("LOC", 2)));
  const Prediction one{splitFrom("Oslo/B-LOC Ann/B-LOC Bo/B-PER Cy Di/B-LOC").gold},
      other{splitFrom("Oslo/B-LOC Ann/B-LOC Bo/B-PER Cy Di/B-PER").gold};
  std::vector<Correction> ranked;
  for (const Suspect& suspect : findSuspects(corpus, {{one, one, one}, {other}})) ranked.push_back(suspect.suggestion);
  EXPECT_THAT(ranked, ElementsAre(Correction{2, 3, "PER"}, Correction{0, 1, "LOC"}, Correction{1, 2, "LOC"},
                                  Correction{3, 4, "O"}));
  Prediction sure = one;
  sure.probabilities = {0.5, 0.999F, 0.5, 0.5};
  EXPECT_EQ(findSuspects(corpus, {{sure}}).front().suggestion.begin, 1);
}

TEST(Suspects, ADocumentThatContradictsItselfComesFirst) {
  const Corpus corpus{.test = splitFrom("Bo ran || Cy ran | Cy/B-PER sat")};
  const Prediction run{splitFrom("Bo/B-PER ran || Cy/B-PER ran | Cy/B-PER sat").gold};
  EXPECT_EQ(findSuspects(corpus, {{run}}).front().suggestion, (Correction{2, 3, "PER"}));
}

}  // namespace

}  // namespace tagscope
