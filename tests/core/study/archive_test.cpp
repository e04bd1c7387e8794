#include "study/runs/archive.h"

#include "base/strings.h"
#include "study/plans/plan.h"
#include "study/sample/public_study.h"
#include "study/taggers/explaining.h"
#include "tests/support/studies.h"

namespace tagscope {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Archive : public testing::Test {
 protected:
  std::shared_ptr<Study> studyOf(const std::string& name, const std::vector<Corpus>& corpora) const {
    std::shared_ptr<Study> study = Study::openOrCreate(scratch / name);
    for (const Corpus& corpus : corpora) addCorpus(*study, corpus);
    return study;
  }

  Scratch scratch;
};

TEST_F(Archive, GivesBackEveryRunOfEveryTaskWithoutItsText) {
  const auto corpora = mapped<Corpus>(kTasks, [](Task task) { return easyCorpus(task, describe(task).name); });
  const auto first = studyOf("first", corpora), second = studyOf("second", corpora);
  for (const Corpus& corpus : corpora) {
    for (const int seed : {1, 2}) trainTiny(*first, corpus.name, "gated", {{"decoder", "jtd"}, {"epochs", "1"}}, seed);
    importImperfect(*first, corpus, "outside", 3);
  }
  const std::string archive = archiveOf(*first);
  for (const std::string& word : corpora[0].test.text.types().strings())
    EXPECT_EQ(archive.find('"' + word + '"'), std::string::npos) << word;
  EXPECT_EQ(restoreRuns(*second, {scratch.write("runs", archive)}).added, 12);
  EXPECT_EQ(restoreRuns(*second, {scratch / "runs"}).present, 12);

  const Contents before = first->contents(), after = second->contents();
  EXPECT_EQ(after.system("gated").values(), before.system("gated").values());
  for (const RunRecord& run : before.runs) {
    const RunRecord& back = after.chosenRun(run.corpus, run.system, run.seed);
    EXPECT_EQ(std::tuple(back.dev, back.test, back.bestEpoch, back.curve.size()),
              std::tuple(run.dev, run.test, run.bestEpoch, run.curve.size()));
    const std::shared_ptr<const Corpus> corpus = first->corpus(before.corpus(run.corpus));
    const Prediction given = first->prediction(run, SplitName::Test), got = second->prediction(back, SplitName::Test);
    EXPECT_EQ(spell(corpus->test.text, got.tagging, corpus->task),
              spell(corpus->test.text, given.tagging, corpus->task));
    ASSERT_EQ(got.probabilities.size(), given.probabilities.size());
    for (std::size_t i = 0; i < got.probabilities.size(); ++i)
      ASSERT_NEAR(got.probabilities[i], given.probabilities[i], 0.00501);
    ASSERT_EQ(back.hasGates, run.hasGates && run.seed == before.chosenRun(run.corpus, run.system).seed);
    for (std::size_t i = 0; i < got.gates.tokens.size(); ++i)
      ASSERT_NEAR(got.gates.tokens[i].lambda, given.gates.tokens[i].lambda, 0.0063);
  }
}

TEST_F(Archive, KeepsExplanations) {
  const auto first = studyOf("first", {easyCorpus()}), second = studyOf("second", {easyCorpus()});
  importImperfect(*first, easyCorpus(), "narrow", 2);
  trainTiny(*first, "easy", "wide", {{"context", "mentions"}});
  const CompareRequest request{"narrow", "wide", {"easy"}};
  const ExplainedGain given = Explainer(first).explainGain(request, 6);
  restoreRuns(*second, {scratch.write("runs", archiveOf(*first))});
  const ExplainedGain got = Explainer(second).explainGain(request, 6);
  ASSERT_EQ(got.items.size(), 6);
  for (std::size_t i = 0; i < got.items.size(); ++i) {
    const Explanation &before = given.items[i].explanation, &after = got.items[i].explanation;
    EXPECT_EQ(std::tuple(after.tokens.begin, after.label, after.others.size()),
              std::tuple(before.tokens.begin, before.label, before.others.size()));
    EXPECT_NEAR(after.withContext, before.withContext, 0.00051);
    EXPECT_NEAR(after.others.back().only, before.others.back().only, 0.00051);
  }
}

TEST_F(Archive, KeepsTheDevScoreOfFolds) {
  const auto first = studyOf("first", {easyCorpus()}), second = studyOf("second", {easyCorpus()});
  for (const auto& study : {first, second}) addFoldedCopy(*study, "easy", "folded");
  const RunRecord run = trainTiny(*first, "folded", "a", {{"epochs", "1"}});
  restoreRuns(*second, {scratch.write("runs", archiveOf(*first))});
  const RunRecord back = second->contents().chosenRun("folded", "a");
  EXPECT_EQ(std::pair(back.dev, back.test), std::pair(run.dev, run.test));
}

TEST_F(Archive, IsRefusedWholeIfItIsDamagedOrOfAnotherCorpus) {
  const Corpus corpus = easyCorpus(), other = easyCorpus(Task::Ner, "other");
  const auto first = studyOf("first", {corpus, other}), second = studyOf("second", {corpus});
  for (const int dropEvery : {3, 4}) importImperfect(*first, corpus, "outside", dropEvery);
  importImperfect(*first, other, "outside", 3);
  const std::string archive = archiveOf(*first);
  const auto refusal = [&](Study& study, const std::string& bytes) {
    return refusalOf([&] { restoreRuns(study, {scratch.write("runs", bytes)}); });
  };
  EXPECT_THAT(refusal(*second, "Ann B-PER\n"), HasSubstr("is no archive of runs"));
  EXPECT_THAT(refusal(*second, archive.substr(0, archive.rfind("\n{\"corpus\""))),
              HasSubstr("runs:3: the file ends here"));
  EXPECT_THAT(refusal(*second, replaced(archive, "\"missed\":[", "\"missed\":[99999,")),
              HasSubstr("runs:2: found \"99999\""));
  EXPECT_THAT(refusal(*second, replaced(archive, "\"extra\":[]", "\"extra\":[[0,0,0]]")), HasSubstr("expected a span"));
  EXPECT_THAT(refusal(*second, replaced(archive, "\"curve\"", "\"curl\"")), HasSubstr("runs:2: this line is damaged"));
  EXPECT_THAT(refusal(*studyOf("third", {easyCorpus(Task::Ner, "easy", 8)}), archive), HasSubstr("other tokens"));
  EXPECT_TRUE(second->contents().runs.empty());
  EXPECT_THAT(restoreRuns(*second, {scratch.write("runs", archive)}).lacking, ElementsAre("other"));
}

TEST_F(Archive, ThePublicStudyHasEveryRunOfItsPlan) {
  if (realData().empty()) GTEST_SKIP() << "TAGSCOPE_DATA is not set";
  const Contents contents =
      rebuildPublicStudy(scratch / "public", {.mirror = mirrorOfRealData(scratch)}).study->contents();
  const Plan plan = Plan::load("results");
  std::size_t planned = 0;
  for (const PlannedSystem& system : plan.systems) {
    const bool takesBestWindow = !system.windowFrom.empty();
    for (const int k : takesBestWindow ? std::vector{10} : system.ownWindows()) {
      // The archive names the file of vectors without its folder.
      OptionValues values = Settings::from(system.optionsAt(k)).values();
      if (values.contains("vectors")) values["vectors"] = std::filesystem::path(values["vectors"]).filename();
      EXPECT_EQ(contents.system(system.nameAt(k)).values(), values) << "a default has moved";
      for (const PlacedName& corpus : system.corpora) {
        EXPECT_EQ(contents.finishedRuns(corpus.name, system.nameAt(k)).size(), plan.seeds.size());
        planned += plan.seeds.size();
      }
    }
  }
  EXPECT_EQ(contents.runs.size(), planned);
  EXPECT_TRUE(std::ranges::all_of(contents.runs, &RunRecord::current));
}

}  // namespace
}  // namespace tagscope
