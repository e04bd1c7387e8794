#include <algorithm>

#include "analysis/measures.h"
#include "report/overview_tables.h"
#include "report/result_tables.h"
#include "study/compare/comparing.h"
#include "study/sample/sample.h"
#include "study/taggers/applying.h"
#include "tests/support/studies.h"

namespace tagscope {
namespace {

using testing::Contains;
using testing::HasSubstr;

class Workflow : public testing::Test {
 protected:
  void SetUp() override { addCorpus(*study, easyCorpus()); }

  Scratch scratch;
  std::shared_ptr<Study> study = Study::openOrCreate(scratch / "study");
};

TEST_F(Workflow, ARunIsStoredWithItsCurveGatesAndModel) {
  const RunRecord run = trainTiny(*study, "easy", "gated", {{"decoder", "jtd"}});
  const Contents contents = Study::open(scratch / "study")->contents();
  const RunRecord& stored = contents.chosenRun("easy", "gated");
  EXPECT_EQ(stored.curve.size(), 5);
  EXPECT_EQ(stored.test, run.test);
  EXPECT_GT(stored.test, 95);
  EXPECT_EQ(study->prediction(stored, SplitName::Dev).gates.tokens.size(), easyCorpus().dev.text.tokenCount());
  EXPECT_EQ(gatedRun(*study, contents, stored).gates.tokens.size(), easyCorpus().test.text.tokenCount());
  const Text text = splitFrom("Bob Lee left Oslo").text;
  EXPECT_EQ(spell(text, tagText(*study, stored, text).tagging), "Bob/B-PER Lee/I-PER left Oslo/B-LOC");
}

TEST_F(Workflow, ACachedTaggerReadsItsModelAndVectorsOnce) {
  const std::filesystem::path vectors =
      scratch.write("vectors", "Ann 4 0 0\nOslo 0 4 0\nsaw 0 0 4\nEve 4 0 0\nRiga 0 4 0\n");
  const RunRecord run = trainTiny(*study, "easy", "mine", {{"vectors", vectors}, {"chars", "none"}, {"epochs", "15"}});
  const RunTagger tagger = taggerOf(*study, run, {.texts = TaggerUse::Texts::Many});
  const auto tagged = [&](const std::string& words) {
    const Text text = splitFrom(words).text;
    return spell(text, tagger.tag(text, {}).tagging);
  };
  EXPECT_EQ(tagged("Eve saw"), "Eve/B-PER saw");
  std::filesystem::remove(vectors);
  std::filesystem::remove(study->path());
  EXPECT_EQ(tagged("Eve saw Riga"), "Eve/B-PER saw Riga/B-LOC");
}

TEST_F(Workflow, OptionsThatAreNotGivenComeFromTheSystemOfThatName) {
  trainTiny(*study, "easy", "mine", {{"k", "2"}});
  const Contents contents = study->contents();
  EXPECT_EQ(settingsNamed(contents, "mine", {{"hidden", "8"}}), tinySettings({{"k", "2"}}));
  EXPECT_EQ(settingsNamed(contents, "mine", {{"hidden", "9"}}), Settings::from({{"hidden", "9"}}));
  EXPECT_EQ(settingsNamed(contents, "other", {}), Settings::from({}));
}

TEST_F(Workflow, ANameStandsForOneConfiguration) {
  trainTiny(*study, "easy", "mine");
  EXPECT_EQ(planTraining(study->contents(), {{"easy"}, "mine", tinySettings(), {1, 2}}).size(), 1);
  EXPECT_THAT(refusalOf([&] { planTraining(study->contents(), {{"easy"}, "mine", tinySettings({{"hidden", "9"}})}); }),
              HasSubstr("hidden is 8, not 9"));
  EXPECT_THAT(refusalOf([&] { importImperfect(*study, easyCorpus(), "mine", 2); }),
              HasSubstr("already stands for a trained model"));
  EXPECT_THAT(refusalOf([&] { trainTiny(*study, "easy", "mine"); }), HasSubstr("which is finished"));
  EXPECT_TRUE(study->contents().runs.at(0).finished());
}

TEST_F(Workflow, ACancelledRunIsInterruptedAndFreesItsName) {
  std::stop_source stop;
  EXPECT_THROW(trainRun(*study, {"easy", "mine", tinySettings(), 4},
                        {.onEpoch = [&](const Epoch&) { stop.request_stop(); }}, {stop.get_token()}),
               Cancelled);
  EXPECT_EQ(study->contents().runs.at(0).state, RunState::Interrupted);
  EXPECT_EQ(study->contents().runs.at(0).curve.size(), 1);
  trainTiny(*study, "easy", "mine", {{"k", "2"}});
  ASSERT_EQ(study->contents().runs.size(), 1);
  EXPECT_TRUE(study->contents().runs[0].finished());
}

TEST_F(Workflow, SavedAndBorrowedModelsRunOnAnyCorpusOfTheirTask) {
  const RunRecord run = trainTiny(*study, "easy", "mine");
  Corpus other{.name = "other", .test = splitFrom("Ann/B-PER saw Acme/B-UNSEEN")};
  addCorpus(*study, other);
  addCorpus(*study, easyCorpus(Task::Pos, "pos"));
  saveModel(*study, run, scratch / "model");

  const RunRecord loaded = loadModels(*study, {scratch / "model"}, {{"easy", "loaded"}}).front();
  EXPECT_EQ(study->prediction(loaded, SplitName::Test).tagging.spans,
            study->prediction(run, SplitName::Test).tagging.spans);
  EXPECT_GT(applyModels(*study, {run.corpus, run.system}, {{"other", "borrowed", {{"k", "3"}}}}).front().test, 0);
  EXPECT_EQ(study->contents().system("borrowed").trained()->suggestedName(), "seq k=3");
  EXPECT_THAT(refusalOf([&] { applyModels(*study, {run.corpus, run.system}, {{"pos", "wrong"}}); }),
              HasSubstr("the model is for ner"));
  EXPECT_THAT(refusalOf([&] { saveModel(*study, run, scratch / "model"); }), HasSubstr("exists already"));
}

TEST_F(Workflow, AComparisonSaysWhatIsMissing) {
  const Corpus second = easyCorpus(Task::Pos, "second");
  addCorpus(*study, second);
  importImperfect(*study, easyCorpus(), "old", 2);
  importImperfect(*study, easyCorpus(), "new", 5);
  importImperfect(*study, second, "old", 2);

  const Comparison comparison = compare(*study, {"old", "new"});
  ASSERT_EQ(comparison.corpora.size(), 1);
  EXPECT_GT(comparison.corpora[0].overall.delta, 10);
  EXPECT_THAT(comparison.notes,
              testing::AllOf(Contains("new has no runs on second."), Contains(HasSubstr("about these two runs only"))));
  EXPECT_THAT(refusalOf([&] { compareOrRefuse(*study, {"old", "new", {"second"}}); }),
              HasSubstr("no corpus has runs of both"));
  EXPECT_THAT(
      refusalOf([&] { compare(*study, {.baseline = "old", .candidate = "new", .options = {.attributes = {"econ"}}}); }),
      HasSubstr("did you mean \"eCon\""));

  const Table table = overviewTable(overview(*study, {"old"}, Task::Ner));
  EXPECT_EQ(table.rows.at(0).at(2).value, comparison.corpora[0].overall.delta);
  EXPECT_EQ(table.rows.size(), 1) << "one corpus has no mean and no test";
  EXPECT_EQ(evidence(*study, {"old"}, Task::Ner).corpora.at(0).gains.at("new"), comparison.corpora[0].overall.delta);
}

TEST_F(Workflow, SystemsThatDifferOnlyInKAreOneFamily) {
  trainTiny(*study, "easy", "a");
  trainTiny(*study, "easy", "a k=4", {{"k", "4"}});
  trainTiny(*study, "easy", "c", {{"k", "4"}, {"context", "bow"}});
  trainTiny(*study, "easy", "d", {{"k", "4"}, {"hidden", "3"}});
  std::vector<std::string> families;
  for (const SystemResults& system : overview(*study, {"a"}, Task::Ner).systems)
    families.push_back(system.family + "/" + std::to_string(system.k));
  EXPECT_THAT(families, testing::ElementsAre("a/1", "a/4", "c/4", "d/4"));
}

TEST_F(Workflow, SystemsThatDifferInContextOrDecoderAloneShareABaseline) {
  const auto train = [&](const char* name, OptionValues options) {
    options.insert({"epochs", "1"});
    trainTiny(*study, "easy", name, options);
  };
  train("large", {});
  train("small wide", {{"hidden", "4"}, {"k", "2"}});
  train("small", {{"hidden", "4"}});
  train("large jtd", {{"decoder", "jtd"}});
  const auto groupsIn = [&](const CompareRequest& request) {
    return mapped<std::string>(overview(*study, request, Task::Ner).groups(),
                               [](const Overview& group) { return join(namesIn(group.systems), ", "); });
  };
  EXPECT_THAT(groupsIn({.baseline = "large", .grouped = true}),
              testing::ElementsAre("large, large jtd", "small, small wide"));
  EXPECT_THAT(groupsIn({.baseline = "large"}), testing::ElementsAre("large, small wide, small, large jtd"));
  EXPECT_THAT(groupsIn({.baseline = "large", .systems = {"small"}, .grouped = true}),
              testing::ElementsAre("large, small"));
  EXPECT_EQ(overview(*study, {.baseline = "large", .grouped = true}, Task::Ner).systems.back().gains.at("easy").delta,
            compare(*study, {"small", "small wide"}).mean().delta);
}

TEST_F(Workflow, ThingsCanBeRenamedAndDeleted) {
  importImperfect(*study, easyCorpus(), "a", 2);
  importImperfect(*study, easyCorpus(), "b", 3);
  renameCorpus(*study, "easy", "renamed");
  renameSystem(*study, "a", "c");
  EXPECT_EQ(compare(*study, {"c", "b"}).corpora.at(0).corpus().name, "renamed");
  EXPECT_THAT(refusalOf([&] { renameSystem(*study, "c", "b"); }), HasSubstr("already has a system"));
  EXPECT_THAT(refusalOf([&] { renameSystem(*study, "c", " "); }), HasSubstr("printable characters"));
  deleteRuns(*study, {study->contents().chosenRun("renamed", "b").id});
  EXPECT_EQ(study->contents().systems.size(), 1);
}

TEST(Seeds, AreListsAndRanges) {
  EXPECT_THAT(parseSeeds("5, 1-3,2"), testing::ElementsAre(5, 1, 2, 3));
  for (const char* bad : {"", "a", "3-1", "-1", "1,,2"})
    EXPECT_THAT(refusalOf([&] { parseSeeds(bad); }), HasSubstr("expected whole numbers"));
}

TEST(Sample, ItsCorporaAreLabelledAsSyntheticAndDiffer) {
  const Scratch scratch;
  const std::shared_ptr<Study> study = Study::openOrCreate(scratch / "study");
  const std::size_t runs = prepareSample(*study).size();
  EXPECT_EQ(prepareSample(*study).size(), runs);
  const Contents contents = study->contents();
  ASSERT_EQ(contents.corpora.size(), 5);
  std::map<std::string, std::vector<double>> measures;
  for (const CorpusRecord& corpus : contents.corpora) {
    EXPECT_THAT(corpus.description, testing::StartsWith("Synthetic"));
    for (const auto& [attribute, value] : measuresOf(*study->profile(corpus))) measures[attribute].push_back(value);
  }
  for (const char* attribute : {"eCon", "dOov", "eDen", "sLen"})
    EXPECT_GT(std::ranges::max(measures[attribute]), 1.3 * std::ranges::min(measures[attribute])) << attribute;
}

}  // namespace
}  // namespace tagscope
