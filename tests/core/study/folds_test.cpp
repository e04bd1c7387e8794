#include "corpus/folds.h"

#include "analysis/attributes.h"
#include "corpus/io/writers.h"
#include "study/runs/reviewing.h"
#include "study/taggers/applying.h"
#include "study/taggers/explaining.h"
#include "tests/support/studies.h"

namespace tagscope {
namespace {

Corpus foldedCorpus(Task task = Task::Ner) {
  const Split all = easyCorpus(task).train;
  Corpus corpus{"folded", task};
  for (int begin = 0; begin < 120; begin += 12) corpus.train.append(all, {begin, begin + 12});
  dealIntoFolds(corpus, 3);
  return corpus;
}

TEST(Folds, EachDocumentIsTestedOnceByAModelThatNeverSawIt) {
  Corpus corpus{.train = splitFrom("a/B-X || b/B-Y || c || d/B-X e || f || g/B-Y || h")};
  dealIntoFolds(corpus, 3);
  const Corpus last = corpusOfFold(corpus, 3);
  EXPECT_EQ(spell(last.test), "c || g/B-Y");
  EXPECT_EQ(spell(last.dev), "a/B-X || d/B-X e || h");
  EXPECT_EQ(spell(last.train), "b/B-Y || f");

  std::vector<Prediction> perfect;
  for (const int fold : {1, 2, 3}) perfect.push_back({corpusOfFold(corpus, fold).test.gold});
  EXPECT_EQ(spell(corpus.test.text, joinFolds(corpus.test.text, perfect).tagging), spell(corpus.test));
}

TEST(Folds, AttributesUseTheTrainSplitOfTheUnitsOwnFold) {
  // Fold 1 is tested by a model of fold 3, fold 2 by one of fold 1, and fold 3 by one of fold 2.
  auto corpus = std::make_shared<Corpus>(Corpus{.train = splitFrom("Ann/B-PER a || Ann/B-PER b || Ann/B-LOC c")});
  dealIntoFolds(*corpus, 3);
  const Profile profile(corpus);
  const auto consistency = [&](const Span& span) { return attributeNamed(Task::Ner, "eCon").value(profile, span); };
  EXPECT_THAT(mapped<double>(profile.gold(), consistency), testing::ElementsAre(0, 1, 0));
}

TEST(Folds, NoWindowReachesIntoAnotherFold) {
  const Text text = foldedCorpus().test.text;
  for (const WindowRule& rule : {WindowRule{.k = kWholeDocument, .shuffled = true}, {.kind = "retrieved", .k = 3}}) {
    const Windows windows = windowsOf(text, rule);
    checkTargets(text, windows);
    for (const Window& window : windows) {
      for (const int sentence : window.sentences) ASSERT_EQ(text.foldOf(sentence), text.foldOf(window.sentences[0]));
    }
  }
}

TEST(Folds, ARunIsItsFoldsModelsInEveryTaskAndEachExplainsItsOwnSpans) {
  for (const Task task : kTasks) {
    const Scratch scratch;
    const std::shared_ptr<Study> study = Study::openOrCreate(scratch / "s");
    const Corpus corpus = foldedCorpus(task);
    addCorpus(*study, corpus);
    const RunRecord run = trainTiny(*study, "folded", "mine", {{"k", "3"}, {"decoder", "jtd"}, {"epochs", "4"}});
    const Prediction stored = study->prediction(run, SplitName::Test);
    ASSERT_EQ(stored.gates.tokens.size(), corpus.test.text.tokenCount());
    EXPECT_TRUE(run.dev);

    std::vector<Prediction> parts;
    for (const int fold : {1, 2, 3})
      parts.push_back(taggerOf(*study, run, {.fold = fold}).tag(corpusOfFold(corpus, fold).test.text, {}));
    EXPECT_EQ(spell(corpus.test.text, joinFolds(corpus.test.text, parts).tagging),
              spell(corpus.test.text, stored.tagging));

    Explainer explainer(study);
    for (std::size_t i = 0; i < stored.tagging.spans.size(); i += 15) {
      const Span& span = stored.tagging.spans[i];
      EXPECT_NEAR(explainer.explain(run, span.tokens(), stored.tagging.labels[span.label]).withContext,
                  stored.probabilities[i], 1e-3);
    }
    EXPECT_EQ(addVote(*study, "folded", "mine", "vote").size(), 1);
  }
}

TEST(Folds, TheFinalModelIsNeverScoredOnItsOwnCorpus) {
  const Scratch scratch;
  const std::shared_ptr<Study> study = Study::openOrCreate(scratch / "s");
  addCorpus(*study, foldedCorpus());
  trainTiny(*study, "folded", "mine", {{"epochs", "1"}});
  EXPECT_THAT(refusalOf([&] { applyModels(*study, {"folded", "mine"}, {{"folded", "again"}}); }),
              testing::HasSubstr("never scored there"));
}

}  // namespace
}  // namespace tagscope
