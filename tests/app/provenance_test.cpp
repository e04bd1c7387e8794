// A result knows what it was made from, and a command that fails changes nothing.

#include <SQLiteCpp/SQLiteCpp.h>

#include "base/strings.h"
#include "corpus/io/writers.h"
#include "tests/support/program.h"

namespace tagscope {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;

class Provenance : public ProgramTest {
 protected:
  Provenance() {
    Random random(1);
    for (const char* name : {"train", "dev", "test", "other"})
      scratch.write(name, toConllDocuments(randomSplit(random, 12, 5), Task::Ner));
    jsonOf("corpus add s c --task ner --train train --dev dev --test test");
  }

  /// It exits with 2, and leaves the study as it was.
  std::string refusal(const std::string& arguments) {
    const std::string before = readFile(scratch / "s");
    EXPECT_EQ(run(arguments), 2) << arguments << ": " << errors;
    EXPECT_TRUE(readFile(scratch / "s") == before) << arguments;
    return errors;
  }

  json train(const std::string& options) { return jsonOf(kTrain + options); }
  json compared(const std::string& baseline, const std::string& candidate) {
    return jsonOf(fmt::format("compare s --baseline {} --candidate {}", baseline, candidate));
  }

  static inline const std::string kTrain =
      "train s --corpus c --hidden 6 --word-dim 6 --lr 0.05 --batch-tokens 30 --epochs 4 ";
};

TEST_F(Provenance, ASavedModelTakesItsVectorsAlong) {
  scratch.write("vectors", "w1 1 0 0\nnovel 0 90 0\n");
  train("--name v --vectors vectors");
  ASSERT_EQ(run("model save s --corpus c --system v --out saved"), 0) << errors;
  scratch.write("text", "w1 novel");
  const json before = jsonOf("tag --model saved text");
  std::filesystem::remove(scratch / "vectors");
  EXPECT_EQ(jsonOf("tag --model saved text"), before);
  EXPECT_THAT(errors, testing::Not(HasSubstr("is gone")));
  std::filesystem::remove(scratch / "saved/word-vectors");
  jsonOf("tag --model saved text");
  EXPECT_THAT(errors, HasSubstr("vectors is gone"));
}

TEST_F(Provenance, OtherVectorsAreRefusedForANewSeedAndForTaggingButNotForTrainingAgain) {
  scratch.write("vectors", "w1 1 0 0\nnew 0 1 0\n");
  const json fingerprints = train("--name v --vectors vectors")["runs"][0]["fingerprints"];
  for (const char* input : {"corpus", "train", "dev", "vectors"})
    EXPECT_EQ(fingerprints[input].get<std::string>().size(), 64);

  scratch.write("vectors", "w1 5 5 0\nnew 0 5 5\n");
  EXPECT_EQ(jsonOf("list s")["runs"][0]["current"], false);
  scratch.write("story", "A new word\n");
  EXPECT_THAT(refusal("tag s --corpus c --system v story"), HasSubstr("has changed since this model"));
  EXPECT_THAT(refusal(kTrain + "--name v --vectors vectors --seeds 2"),
              AllOf(HasSubstr("has changed since seed 1"), HasSubstr("another name")));
  train("--name v --vectors vectors --seeds 1,2");
  EXPECT_THAT(compared("'v (earlier)'", "v").dump(), HasSubstr("differ only in their vectors"));
}

TEST_F(Provenance, APlanWhoseCorpusHasChangedIsRefused) {
  const auto plan = [&](const std::string& table) {
    scratch.write("plan.toml", "corpora = ['p']\n[[systems]]\nepochs = 1\nhidden = 4\n[corpus.p]\n" + table);
    return "grid s plan.toml";
  };
  jsonOf(plan("task = 'ner'\ntrain = 'other'"));
  scratch.write("other", replaced(readFile(scratch / "other"), "\n", "\r\n"));
  jsonOf("grid s plan.toml");
  EXPECT_THAT(refusal(plan("task = 'chunk'\ntrain = 'other'")), HasSubstr("is for ner, but the plan's is for chunk"));
  EXPECT_THAT(refusal(plan("task = 'ner'\ntrain = 'other'\ntest = 'test'")), HasSubstr("is not what the plan's files"));
  scratch.write("other", replaced(readFile(scratch / "other"), "w1 ", "w2 "));
  EXPECT_THAT(refusal(plan("task = 'ner'\ntrain = 'other'")),
              AllOf(HasSubstr("plan.toml:1"), HasSubstr("another name")));
  std::filesystem::remove(scratch / "other");
  jsonOf("grid s plan.toml");
}

TEST_F(Provenance, ApplyingTakesEverySeedAndNoSystemGainsOverItself) {
  train("--name a --seeds 1,2");
  const std::string apply = "model apply s --corpus c --system a --to c --name ";
  EXPECT_EQ(jsonOf(apply + "b")["runs"].size(), 2);
  EXPECT_EQ(jsonOf(apply + "one --seed 2")["runs"].size(), 1);
  train("--name a --seeds 3");
  for (const char* name : {"b", "one"}) {
    const json row = compared("a", name)["corpora"]["c"];
    EXPECT_EQ(row["overall"]["delta"], 0);
    EXPECT_EQ(row["basis"], "same weights");
  }
  EXPECT_EQ(jsonOf(apply + "b")["runs"].size(), 3);
}

TEST_F(Provenance, AModelIsNotScoredOnItsTrainingText) {
  train("--name a");
  jsonOf("model save s --corpus c --system a --out model");
  jsonOf("corpus add s seen --task ner --test train");
  jsonOf("corpus add s tuned --task ner --test dev");
  EXPECT_THAT(refusal("model apply s --corpus c --system a --to seen --name b"),
              AllOf(HasSubstr("100% of the test split of"), HasSubstr("--allow-overlap")));
  EXPECT_THAT(refusal("model load s model --corpus tuned --name b"), HasSubstr("chose its epoch"));
  jsonOf("model load s model --corpus seen --name b --allow-overlap");

  // Another study knows the text, though not the run.
  jsonOf("corpus add t renamed --task ner --train train --dev dev --test other");
  jsonOf("corpus add t seen --task ner --test train");
  EXPECT_EQ(run("model load t model --corpus seen --name b"), 2);
}

TEST_F(Provenance, ADamagedModelIsRefusedInAFolderAndInTheStudy) {
  train("--name a");
  jsonOf("model save s --corpus c --system a --out model");
  std::string weights = readFile(scratch / "model/model.safetensors");
  scratch.write("model/model.safetensors", weights.replace(weights.size() - 64, 64, 64, 0));
  EXPECT_THAT(refusal("model load s model --corpus c --name b"), HasSubstr("model.safetensors: is damaged"));

  SQLite::Database((scratch / "s").string(), SQLite::OPEN_READWRITE)
      .exec(
          "UPDATE model_files SET bytes = unhex(substr(hex(bytes), 1, 2 * length(bytes) - 128) || hex(zeroblob(64))) "
          "WHERE name = 'model.safetensors'");
  EXPECT_THAT(refusal("model save s --corpus c --system a --out again"), HasSubstr("does not match its checksum"));
}

TEST_F(Provenance, AVoteNeedsDocuments) {
  scratch.write("flat", replaced(readFile(scratch / "other"), "# newdoc\n", ""));
  jsonOf("corpus add s flat --task ner --test flat");
  jsonOf("import s --corpus flat --name gold flat");
  EXPECT_THAT(refusal("vote s --corpus flat --system gold"),
              AllOf(HasSubstr("no document marks"), HasSubstr("-DOCSTART-")));
}

TEST_F(Provenance, ACommandOfSeveralPartsStoresAllOrNothing) {
  train("--name a");
  train("--name 'b k=3' --k 3");
  EXPECT_THAT(refusal("model apply s --corpus c --system a --to c --name b --k 2,3"), HasSubstr("already has a run"));

  scratch.write("found", replaced(readFile(scratch / "test"), "B-A", "B-B-b"));
  jsonOf("import s --corpus c --name outside found");
  const json suspect = jsonOf("suspects s --corpus c --systems outside")["suspects"][0];
  EXPECT_THAT(refusal(fmt::format("suspects s --corpus c --systems outside --accept {}:{}:{} --corrected c",
                                  suspect["sentence"].dump(), suspect["start"].dump(), suspect["end"].dump())),
              HasSubstr("already has a corpus"));
}

TEST_F(Provenance, AFullDiskLeavesTheStudyWholeByItselfAndNoHalfOfAModel) {
  train("--name a");
  Random random(2);
  scratch.write("large", toConllDocuments(randomSplit(random, 500, 40), Task::Ner));
  const std::string before = readFile(scratch / "s");
  // More than SQLite's cache holds, so that it has begun to change the file.
  EXPECT_EQ(
      run("corpus add s large --task ner --train large", fmt::format("ulimit -f {};", (before.size() + 300'000) / 512)),
      1);
  EXPECT_THAT(errors, HasSubstr("The study is as it was"));
  EXPECT_FALSE(std::filesystem::exists(scratch / "s-journal"));
  EXPECT_TRUE(readFile(scratch / "s") == before);

  EXPECT_EQ(run("model save s --corpus c --system a --out saved/model", "ulimit -f 8;"), 1);
  EXPECT_TRUE(std::filesystem::is_empty(scratch / "saved"));
}

TEST_F(Provenance, EveryViewHasTheFiguresOfCompareWhateverElseTheStudyHolds) {
  train("--name a --seeds 1,2 --averaging 0");
  train("--name b --seeds 1,2 --context graph --k 2 --dropout 0.1");
  const json alone = compared("a", "b")["corpora"]["c"];
  train("--name shuffled --seeds 1,2 --context graph --k 2 --dropout 0.1 --shuffle-context");
  const json result = compared("a", "b"), row = result["corpora"]["c"];
  EXPECT_EQ(row["overall"], alone["overall"]);
  EXPECT_EQ(row["attributes"], alone["attributes"]);
  EXPECT_THAT(result["findings"].dump(), HasSubstr("dropout (from 0.5 to 0.1)"));
  EXPECT_THAT(result["method"].get<std::string>(), HasSubstr("the 12 test documents"));

  for (const auto& [key, baseline, candidate] :
       {std::tuple("control", "a", "shuffled"), {"over_control", "shuffled", "b"}}) {
    json cell = row[key];
    EXPECT_EQ(cell["system"], "shuffled");
    cell.erase("system");
    EXPECT_EQ(cell, compared(baseline, candidate)["corpora"]["c"]["overall"]);
  }

  const json& cell = row["overall"];
  const std::string figures = fmt::format("{},{},{},{},{}", cell["delta"].get<double>(), cell["low"].get<double>(),
                                          cell["high"].get<double>(), cell["p"].get<double>(), cell["q"].get<double>());
  for (const char* what : {"gains", "heatmap", "length"}) {
    jsonOf(fmt::format("export s {} --baseline a --candidate b --out table.csv", what));
    EXPECT_THAT(readFile(scratch / "table.csv"), HasSubstr(figures)) << what;
  }
}

}  // namespace
}  // namespace tagscope
