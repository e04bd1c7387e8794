#include <gmock/gmock.h>
#include <unistd.h>

#include "corpus/io/writers.h"
#include "study/slurm/cluster.h"
#include "tests/support/mock_slurm.h"
#include "tests/support/program.h"
#include "tests/support/studies.h"

namespace tagscope {

// Clusters, shared disks, many processes at once, and damaged files.

namespace {

class Machines : public ProgramTest {
 protected:
  void SetUp() override {
    scratch.write("train.txt", toConllDocuments(easyCorpus().train, Task::Ner));
    scratch.write("plan.toml",
                  "corpora = 'c'\nseeds = [1, 2]\nsettings = { epochs = 2, hidden = 4 }\nsystems = [{ k = 1 "
                  "}]\ncorpus.c = { task = 'NER', train = 'train.txt' }\n");
  }

  /// Starts copies of the command together, and returns how many of them failed.
  int failuresAmong(int copies, const std::string& arguments) {
    run("--version",
        fmt::format("for i in $(seq {}); do ('{}' {} >/dev/null 2>>all || echo >>failed) & done; wait; touch failed;",
                    copies, TAGSCOPE_PROGRAM, arguments));
    return static_cast<int>(readFile(scratch / "failed").size());
  }
};

TEST_F(Machines, CopiesOfOneGridAndOfOneTrainAllSucceed) {
  scratch.write("all", "");
  EXPECT_EQ(failuresAmong(16, "grid study plan.toml"), 0) << readFile(scratch / "all");
  EXPECT_EQ(failuresAmong(4, "train study --corpus c --name other --epochs 20 --hidden 4"), 0)
      << readFile(scratch / "all");
  EXPECT_EQ(failuresAmong(4, "export study runs --out runs.csv"), 0) << readFile(scratch / "all");
  EXPECT_EQ(std::ranges::count_if(Study::open(scratch / "study")->contents().runs, &RunRecord::finished), 3);
}

TEST_F(Machines, TrainingAndSubmittingWorkWhereFlockDoesNot) {
  const MockSlurm mock(scratch);
  const std::string preload = "LD_PRELOAD='" TAGSCOPE_NO_FLOCK "'";
  EXPECT_EQ(run("grid study plan.toml --slurm", preload), 0) << errors;
  EXPECT_EQ(run("train study --corpus c --name here --epochs 2 --hidden 4", preload), 0) << errors;
  EXPECT_FALSE(std::filesystem::exists(scratch / "study-checkpoints"));
}

TEST_F(Machines, AJobOnAnotherClusterIsFoundWhateverTheEnvironmentSays) {
  const MockSlurm mock(scratch);
  const ScopedVariable filter("SQUEUE_STATES", "RUNNING");
  const auto study = Study::openOrCreate(scratch / "study");
  addCorpus(*study, easyCorpus());
  slurm::Cluster cluster(*study);
  const std::vector<RunPlan> runs{{"easy", "far", tinySettings()}};
  EXPECT_EQ(cluster.submit(runs, {}), 1);
  EXPECT_EQ(cluster.submit(runs, {}), 0);
  EXPECT_EQ(cluster.cancel(), 1);
  EXPECT_THAT(mock.calls(), testing::AllOf(testing::HasSubstr("scancel --clusters=far 101_0"),
                                           testing::HasSubstr(fmt::format("--user={}", getuid()))));

  mock.timeOutOnce();
  EXPECT_THAT([&] { cluster.statuses(); }, testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("timed out")));
  mock.timeOutOnce();
  int failures = 0;
  cluster.outlastFailures([&](const std::string&) { ++failures; });
  EXPECT_EQ(cluster.statuses().at(0).state, "pending");
  EXPECT_EQ(failures, 1);
}

TEST_F(Machines, AGridAboveTheLimitOfJobsIsSubmittedAsThereIsRoom) {
  const MockSlurm mock(scratch);
  const auto study = Study::openOrCreate(scratch / "study");
  addCorpus(*study, easyCorpus());
  slurm::Cluster cluster(*study);
  std::vector<RunPlan> runs;
  for (int seed = 1; seed <= 7; ++seed) runs.push_back({"easy", "many", tinySettings(), seed});
  const auto held = [&] { return std::ranges::count_if(cluster.statuses(), &slurm::TaskStatus::held); };
  if (!isBuiltWithCuda()) {
    EXPECT_THAT(refusalOf([&] { cluster.submit(runs, {.gpus = 1}); }), testing::HasSubstr("has no CUDA"));
  }
  mock.limitTo(0);
  EXPECT_THROW(cluster.submit(runs, {}), slurm::OverLimit);

  mock.limitTo(3);
  EXPECT_EQ(cluster.submit(runs, {}), 3);
  EXPECT_EQ(cluster.submit(runs, {}), 0);
  EXPECT_EQ(held(), 4);
  mock.finishAll();
  EXPECT_THAT([&] { cluster.submit({}, {.time = "99:00:00"}); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("MaxWall")));
  EXPECT_EQ(cluster.submit({}, {.time = "1:00:00"}), 3);
  EXPECT_THAT(mock.calls(), testing::HasSubstr("--time=1:00:00"));
  EXPECT_EQ(held(), 1);
  EXPECT_EQ(cluster.cancel(), 4);
  EXPECT_EQ(held(), 0);
}

TEST_F(Machines, ASavedModelTagsFilesFoldersAndPipesWithoutItsStudy) {
  addCorpus(*Study::openOrCreate(scratch / "study"), easyCorpus());
  ASSERT_EQ(run("train study --corpus easy --name m --epochs 1 --hidden 4"), 0) << errors;
  ASSERT_EQ(run("model save study --out model --corpus easy --system m"), 0) << errors;
  scratch.write("texts/a.txt", "It’s one.\r\nTwo");
  scratch.write("texts/b.jsonl", R"({"id": "x", "text": "Three"})");
  const nlohmann::json fromStudy = jsonOf("tag study --corpus easy --system m texts --offsets");
  std::filesystem::remove(scratch / "study");
  EXPECT_EQ(jsonOf("tag --model model texts --offsets"), fromStudy);
  EXPECT_THAT(errors, testing::HasSubstr("1 file, plain text"));
  ASSERT_EQ(fromStudy["documents"].size(), 2);
  EXPECT_EQ(fromStudy["documents"][0]["text"], "It’s one.\r\nTwo");
  EXPECT_EQ(fromStudy["documents"][1]["id"], "x");
  EXPECT_EQ(run("tag --model model -", "echo Four five |"), 0) << errors;
  EXPECT_THAT(out, testing::ContainsRegex("^Four .*\nfive "));
  EXPECT_EQ(run("tag --model model texts/a.txt --out texts/a.txt"), 2);
  EXPECT_EQ(run("tag --model model -", "echo |"), 2);
  EXPECT_THAT(errors, testing::HasSubstr("no text to tag"));
}

TEST_F(Machines, AStudyThatLacksItsLastBytesIsRefused) {
  addCorpus(*Study::openOrCreate(scratch / "study"), easyCorpus());
  std::filesystem::resize_file(scratch / "study", std::filesystem::file_size(scratch / "study") - 1);
  EXPECT_EQ(run("list study"), 2);
  EXPECT_THAT(errors, testing::HasSubstr("cut short"));
}

TEST_F(Machines, ADryRunDownloadsNothing) {
  const nlohmann::json plan = jsonOf("grid study public --dry-run --mirror no-such-folder");
  EXPECT_GT(plan.at("seconds"), 60);
  EXPECT_EQ(plan.at("total"), plan.at("missing").size());
}

TEST_F(Machines, APlanCanSplitACorpusByItsDocumentIds) {
  std::string text;
  for (int i = 0; i < 24; ++i)
    text += fmt::format("# newdoc id = {0}-{1}\nAnn B-PER\nleft{1} O\n\n", i % 2 == 0 ? "mail" : "news", i);
  scratch.write("ids.txt", text);
  const std::string rest =
      "\nsystems = [{ k = 1 }]\ncorpus.web = { task = 'ner', train = 'ids.txt', split-by = '^[a-z]+', strict = true "
      "}\n";
  scratch.write("split.toml", "corpora = ['web-mail', 'web-news']" + rest);
  EXPECT_EQ(jsonOf("grid study split.toml --dry-run").at("missing").at(1).at("corpus"), "web-news");
  scratch.write("split.toml", "corpora = 'web'" + rest);
  EXPECT_EQ(run("grid study split.toml --dry-run"), 2);
  EXPECT_THAT(errors, testing::HasSubstr("web-mail"));
}

}  // namespace

}  // namespace tagscope
