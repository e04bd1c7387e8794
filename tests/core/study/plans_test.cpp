#include "base/sha256.h"
#include "base/strings.h"
#include "corpus/folds.h"
#include "corpus/io/fingerprints.h"
#include "report/overview_tables.h"
#include "report/result_tables.h"
#include "store/store.h"
#include "study/compare/comparing.h"
#include "study/plans/grid.h"
#include "study/runs/catalog.h"
#include "study/runs/recording.h"
#include "study/slurm/array_task.h"
#include "study/slurm/commands.h"
#include "tests/support/loopback_server.h"
#include "tests/support/studies.h"

namespace tagscope {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Plans : public testing::Test {
 protected:
  void SetUp() override {
    for (const char* name : {"a", "b"}) addCorpus(*study, easyCorpus(Task::Ner, name));
  }

  /// With made-up dev scores, and the gold tags as its predictions, except that k = 2 finds nothing.
  void pretendFinished(const RunPlan& run, double dev) {
    study->write([&](Store& store) {
      claimSystem(store, {run.system, run.settings});
      store.finishRun(
          {.corpus = run.corpus, .system = run.system, .seed = run.seed, .dev = dev, .origin = Origin::Trained},
          {{run.settings.window.k() == 2 ? Tagging() : easyCorpus().test.gold}});
    });
  }

  static std::vector<std::string> titlesOf(const std::vector<RunPlan>& runs) {
    std::vector<std::string> titles(runs.size());
    std::ranges::transform(runs, titles.begin(), &RunPlan::title);
    return titles;
  }

  Scratch scratch;
  std::shared_ptr<Study> study = Study::openOrCreate(scratch / "study");
};

std::string fingerprintIn(const Study& study) { return fingerprintOf(*study.corpus(study.contents().corpora.front())); }

TEST_F(Plans, ASweepTakesItsKFromDevScoresAndHandsItOn) {
  const Plan plan = Plan::parse(
      "corpora = ['a', 'b']\nseeds = '1-2'\n[settings]\nbatch_tokens = 60\n[[systems]]\nk = [1, 2, 4]\n"
      "[[systems]]\ncontext = 'graph'\nk-from = 'seq'\n",
      "plan");
  Grid grid = gridOf(study->contents(), plan);
  EXPECT_EQ(grid.summary(), "16 runs: 12 to train, 4 to train once their k is known");
  EXPECT_EQ(grid.ready[0].settings.training.batchTokens(), 60);
  // The sentence model is best everywhere. On a, k = 2 has the best seed, but k = 4 the best mean.
  for (const RunPlan& run : grid.ready)
    pretendFinished(run, run.settings.window.k() == 1         ? 99
                         : run.settings.window.k() == 4       ? 60
                         : run.corpus == "b" || run.seed == 1 ? 70
                                                              : 40);
  grid = gridOf(study->contents(), plan);
  EXPECT_THAT(titlesOf(grid.ready), ElementsAre("graph k=4 on a, seed 1", "graph k=2 on b, seed 1",
                                                "graph k=4 on a, seed 2", "graph k=2 on b, seed 2"));

  const Comparison comparison = compare(*study, {"sentence", "seq best k"});
  EXPECT_EQ(comparison.corpora.at(0).chosenK, 4);
  EXPECT_EQ(comparison.corpora.at(1).candidateWindows.at(0).k, 2);
  EXPECT_THAT(comparison.notes, testing::Contains("By dev scores, seq best k is k = 2 on b; k = 4 on a."));
  EXPECT_THAT(comparison.notes,
              testing::Contains(HasSubstr("On a and b, none of the windows behind seq best k beats k = 1 on dev")));
  const Evidence gains = evidence(*study, {"sentence"}, Task::Ner);
  EXPECT_EQ(gains.corpora[0].gains.at("seq best k"), 0);
  EXPECT_EQ(gains.corpora[1].gains.at("seq best k"), -100);
  EXPECT_EQ(overview(*study, {.baseline = "sentence", .systems = {"seq best k"}}, Task::Ner).systems.size(), 2);
}

TEST_F(Plans, NoKIsChosenOnTheDocumentsThatFoldsTest) {
  Random random(1);
  Corpus folded{.name = "folded", .train = randomSplit(random, 9, 4)};
  dealIntoFolds(folded, 3);
  addCorpus(*study, folded);
  const std::string sweep = "corpora = ['folded']\n[[systems]]\nk = [1, 2, 4]\n";
  const Plan handsOn = Plan::parse(sweep + "[[systems]]\ncontext = 'graph'\nk-from = 'seq'\n", "plan");
  EXPECT_THAT(refusalOf([&] { gridOf(study->contents(), handsOn); }), HasSubstr("has folds"));
}

TEST_F(Plans, MistakesAreRefusedWithTheirLineAndTheNearestName) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"seed = 1", "plan:2: there is no key \"seed\" (did you mean \"seeds\"?)"},
      {"[[systems]]\ncontxt = 'seq'", "plan:3: there is no key \"contxt\" (did you mean \"context\"?)"},
      {"[[systems]]\n\ndecoder = 'jdt'", "plan:4: there is no decoder \"jdt\" (did you mean \"jtd\"?)"},
      {"[[systems]]\nk = [3,\n0]", "plan:4: found \"0\" for k"},
      {"[[systems]]\ncorpora = 'wikigld'", "plan:3: there is no corpus \"wikigld\" (did you mean \"wikigold\"?)"},
      {"[[systems]]\nk = [2]\n[[systems]]\nk-from = 'sqe'", "plan:5: there is no earlier system"},
      {"[[systems]]\n[[systems]]\nhidden = 5", "plan:3: the name \"sentence\" is also that of an earlier system"},
      {"[[systems]]\nvectors = 'absent'", "plan:2: absent: cannot be read"},
      {"[[systems]]\n[slurm]\nmemroy = '2G'", "plan:4: there is no key \"memroy\" (did you mean \"memory\"?)"},
      {"[[systems]]\n[corpus.c]\ntask = 'nre'", "plan:4: there is no task \"nre\""},
      {"[[systems]\n", "plan:2: "},
      {"seeds = [1, }", "plan:2: "},
      {"seeds˜ = 1", "plan:2: "},
      {"", "has no [[systems]]"}};
  for (const auto& [text, message] : cases)
    EXPECT_THAT(refusalOf([&] { preparePlan(study.get(), Plan::parse("corpora = ['a']\n" + text, "plan"), ""); }),
                HasSubstr(message));
}

TEST_F(Plans, CorporaAndVectorsAreFoundBesideThePlan) {
  const Split train = easyCorpus().train;
  scratch.write("in/train", toConll(train.text, nullptr, train.gold, Task::Ner));
  scratch.write("in/vectors", "Ann 1 2\n");
  const Plan plan = Plan::load(scratch.write(
      "in/plan",
      "corpora = ['a', 'c']\n[[systems]]\nvectors = 'vectors'\n[corpus.c]\ntask = 'ner'\ntrain = 'train'\n"));
  EXPECT_EQ(addCorpora(*study, preparePlan(study.get(), plan, "").corpora).size(), 1);
  EXPECT_EQ(gridOf(study->contents(), plan).ready.at(1).settings.model.vectors(), scratch / "in/vectors");
}

TEST(ShippedPlans, AreValidAndThePublicOneNeedsOnlyTheCatalog) {
  for (const auto& [name, text] : shippedPlans()) {
    const Plan plan = Plan::parse(text, name);
    for (const PlannedSystem& system : plan.systems) {
      for (const PlacedName& corpus : system.corpora)
        EXPECT_TRUE(plan.publicSourceOf(corpus.name).entry ||
                    std::ranges::count(plan.sources, corpus.name, &CorpusSource::name) == 1)
            << corpus.place.text();
    }
    EXPECT_EQ(plan.sources.empty(), name == "public");
  }
}

TEST(Cutting, KeepsWholeDocumentsFromAllOfASplit) {
  Corpus corpus{.train = splitFrom("a/B-X b || c d || e/B-Y f || g h || i j || k/B-X l"),
                .dev = splitFrom("a b | c/B-X | d e"),
                .test = splitFrom("a || b")};
  EXPECT_EQ(cutToSize(corpus, {{5, 4, 2}}).size(), 2);
  EXPECT_EQ(spell(corpus.train), "c d || i j");
  EXPECT_EQ(spell(corpus.dev), "a b | c/B-X");
  EXPECT_EQ(spell(corpus.test), "a || b");
}

TEST(Cutting, FillsTestFromDevAndThenTrainButNeverWithTextThatTheyKeep) {
  const Corpus whole{.train = splitFrom("a b || c d || e f || c d || g h || e f"),
                     .dev = splitFrom("i j || k l | m n || o p"),
                     .test = splitFrom("q/B-X r")};
  const auto testWithin = [&](int limit) {
    Corpus corpus = whole;
    cutToSize(corpus, {.tokens = {2, 2, limit}, .fillsTest = true});
    EXPECT_EQ(spell(corpus.train) + " and " + spell(corpus.dev), "c d and k l");
    return spell(corpus.test);
  };
  EXPECT_EQ(testWithin(0), "q/B-X r || i j || o p || a b || e f || g h");
  EXPECT_EQ(testWithin(9), "q/B-X r || i j || o p || e f");
  EXPECT_EQ(testWithin(3), "q/B-X r");
}

TEST_F(Plans, TakeAPublicCorpusUnderAnotherNameWithACutOfItsOwn) {
  const auto planWith = [&](const std::string& table) {
    return Plan::parse("corpora = 'small'\nsystems = [{}]\ncut.train = 5000\ncorpus.small = " + table, "plan");
  };
  const auto trainTokens = [&](const std::string& table) {
    return preparePlan(nullptr, planWith(table), std::nullopt).contents.corpus("small").size(SplitName::Train).tokens;
  };
  EXPECT_NEAR(trainTokens("{ public = 'bc5cdr' }"), 5000, 1);
  EXPECT_EQ(trainTokens("{ public = 'bc5cdr', cut = {} }"), 115'803);
  EXPECT_THAT(refusalOf([&] { planWith("{ public = 'bc5cd' }"); }), HasSubstr("bc5cdr"));
  EXPECT_THAT(refusalOf([&] { planWith("{ public = 'bc5cdr', train = 'x' }"); }), HasSubstr("train"));
}

TEST_F(Plans, CutTheCorporaThatTheyReadAndRefuseAWholeOne) {
  scratch.write("c.txt", toConll(easyCorpus().train.text, nullptr, easyCorpus().train.gold, Task::Ner));
  const auto planOn = [&](const std::string& corpus) {
    return Plan::parse("corpora = '" + corpus +
                           "'\nsystems = [{}]\ncut.train = 100\n"
                           "corpus.c = { task = 'ner', train = 'c.txt', allow-overlap = true }",
                       scratch / "plan");
  };
  addCorpora(*study, preparePlan(study.get(), planOn("c"), "").corpora);
  EXPECT_THAT(study->contents().corpus("c").size(SplitName::Train).tokens,
              testing::AllOf(testing::Gt(0), testing::Le(100)));
  EXPECT_TRUE(preparePlan(study.get(), planOn("c"), "").corpora.empty());
  EXPECT_THAT(refusalOf([&] { preparePlan(study.get(), planOn("a"), ""); }), HasSubstr("cuts that to 100"));
}

TEST_F(Plans, AnOverviewOfFewCorporaSaysThatWilcoxonCannotDecide) {
  for (const char* name : {"a", "b"}) {
    importImperfect(*study, easyCorpus(Task::Ner, name), "old", 3);
    importImperfect(*study, easyCorpus(Task::Ner, name), "new", 5);
  }
  EXPECT_THAT(overviewTable(overview(*study, {"old"}, Task::Ner)).note, HasSubstr("cannot reach 0.05"));
}

TEST(Catalog, FilesComeFromAServerOrAFolderAndMustMatchTheirChecksum) {
  const Scratch scratch;
  const std::string text = "a B-X\n\nb B-X\n\nc B-X\n";
  PublicCorpus entry{"tiny",
                     Task::Ner,
                     "About",
                     "Credit",
                     "Terms",
                     "flat",
                     {{SplitName::Train, "team/data/c0ffee/in/train.txt", 1, Sha256().add(text).finish()}}};
  scratch.write("pinned/" + entry.files[0].path, text);
  scratch.write("plain/flat/train.txt", text);
  const LoopbackServer server([&](const LoopbackServer::Request& request) {
    const std::filesystem::path file = scratch / request.path.substr(1);
    return std::filesystem::exists(file) ? LoopbackServer::Response{200, readFile(file)}
                                         : LoopbackServer::Response{404};
  });
  makeFolder(scratch / "temporary");
  const ScopedVariable direct("no_proxy", "127.0.0.1"), temporary("TMPDIR", scratch / "temporary");
  const std::vector<std::string> mirrors{server.url() + "/pinned", server.url() + "/plain/", scratch / "pinned",
                                         scratch / "plain"};
  for (const std::string& mirror : mirrors) {
    const Corpus corpus = fetchCorpus({.entry = &entry}, mirror).corpus;
    EXPECT_EQ(spell(corpus.train), "a/B-X");
    EXPECT_EQ(corpus.description, "About. Credit: Credit. Terms: Terms.");
  }
  EXPECT_THAT([&] { fetchCorpus({.entry = &entry}, server.url()); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("404")));
  entry.files[0].sha256 = std::string(64, '0');
  for (const std::string& mirror : mirrors)
    EXPECT_THAT(refusalOf([&] { fetchCorpus({.entry = &entry}, mirror); }), HasSubstr("checksum"));
  EXPECT_TRUE(std::filesystem::is_empty(scratch / "temporary"));
}

TEST(Catalog, EveryEntryMatchesTheRealFiles) {
  if (realData().empty()) GTEST_SKIP() << "TAGSCOPE_DATA is not set";
  const Scratch scratch;
  const std::filesystem::path mirror = mirrorOfRealData(scratch);
  for (const PublicCorpus& entry : publicCorpora()) {
    const Corpus corpus = fetchCorpus({.entry = &entry}, mirror).corpus;
    const auto countsOf = [](const SplitSize& size) {
      return std::array{size.documents, size.sentences, size.tokens, size.spans};
    };
    for (const SplitName split : kSplitNames)
      EXPECT_EQ(countsOf(SplitSize::of(corpus.split(split))), countsOf(entry.sizes[static_cast<std::size_t>(split)]))
          << entry.name;
  }
}

TEST_F(Plans, ATasksResultEqualsALocalRunAndMergesOnce) {
  const Corpus corpus = easyCorpus(Task::Ner, "a");
  const slurm::ArrayTask made{
      scratch / "batch/tasks/one", {"a", "it's far", tinySettings({{"decoder", "jtd"}}), 2}, fingerprintOf(corpus)};
  made.save();
  makeFolder(made.inputFile().parent_path());
  addCorpus(*Study::openOrCreate(made.inputFile()), corpus);
  const slurm::ArrayTask task = slurm::ArrayTask::load(made.folder);
  const std::string before = readFile(study->path());
  task.carryOut([](const auto& own, const RunPlan& run) { trainRun(*own, run); });
  EXPECT_TRUE(readFile(study->path()) == before);
  EXPECT_TRUE(task.mergeInto(*study, fingerprintIn(*study)));
  EXPECT_FALSE(task.mergeInto(*study, fingerprintIn(*study)));
  const RunRecord local = trainTiny(*study, "a", "near", {{"decoder", "jtd"}}, 2),
                  merged = study->contents().chosenRun("a", "it's far");
  EXPECT_TRUE(merged.hasModel && merged.curve.size() == 5);
  EXPECT_EQ(study->prediction(merged, SplitName::Test).gates.tokens,
            study->prediction(local, SplitName::Test).gates.tokens);

  deleteCorpus(*study, "a");
  addCorpus(*study, easyCorpus(Task::Pos, "a"));
  EXPECT_THAT(refusalOf([&] { task.mergeInto(*study, fingerprintIn(*study)); }), HasSubstr("no longer the one"));
  EXPECT_EQ(shellQuoted("it's $x"), "'it'\\''s $x'");
}

}  // namespace
}  // namespace tagscope
