// The loop of real work: train, correct the gold, add documents, and train again.

#include <regex>

#include "base/input_file.h"
#include "base/strings.h"
#include "tests/support/program.h"

namespace tagscope {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Changes : public ProgramTest {
 protected:
  /// Each is about a name of its own, whose label only a model that has seen it can know.
  std::string documents(const std::string& file, int first, int count, const std::string& before = {}) const {
    std::string text = before;
    for (int number = first; number < first + count; ++number) {
      text += fmt::format("# newdoc id = d{}\n", number);
      const char* label = Random(number).chance(0.5) ? "PER" : "LOC";
      for (const char* verb : {"is", "was"})
        text += fmt::format("Name{} B-{}\n{} O\nin O\nthe O\nnews O\n\n", number, label, verb);
    }
    scratch.write(file, text);
    return text;
  }

  void addSmall(const std::string& study = "s") {
    documents("train", 0, 20);
    documents("dev", 20, 6);
    documents("test", 26, 10);
    jsonOf(fmt::format("corpus add {} c --task ner --train train --dev dev --test test", study));
  }

  void addFolded() {
    documents("all", 0, 20);
    jsonOf("corpus add s c --task ner --train all --folds 4");
  }

  json train(const std::string& options) {
    return jsonOf("train s --corpus c --hidden 6 --word-dim 6 --lr 0.05 --batch-tokens 30 --epochs 3 " +
                  options)["runs"];
  }

  json ask(const std::string& encoder = TAGSCOPE_FIXTURES "/families/roberta") {
    return jsonOf(fmt::format("ask s --corpus c --seeds 1 --encoder '{}'", encoder));
  }

  /// Such as "a 1" for seed 1 of a, and "a 1 old" if that is not current.
  std::vector<std::string> runs(const std::string& study = "s") {
    std::vector<std::string> all;
    for (const json listed = jsonOf("list " + study); const json& each : listed["runs"])
      all.push_back(fmt::format("{} {}{}", each["system"].get<std::string>(), each["seed"].dump(),
                                each["current"] ? "" : " old"));
    return all;
  }

  /// It exits with 2, and leaves the study as it was.
  std::string refusal(const std::string& arguments) {
    const std::string before = readFile(scratch / "s");
    EXPECT_EQ(run(arguments), 2) << arguments << ": " << errors;
    EXPECT_TRUE(readFile(scratch / "s") == before) << arguments;
    return errors;
  }

  /// The file's gold, without the spans of the first so many sentences.
  void import(const std::string& study, const std::string& system, const std::vector<int>& misses,
              const std::string& gold = "test") {
    std::string files;
    for (const int count : misses) {
      std::string text = readFile(scratch / gold);
      for (int i = 0; i < count; ++i) text.replace(text.find(" B-"), 6, " O");
      files += " " + scratch.write(fmt::format("{}-{}", system, count), text).filename().string();
    }
    jsonOf(fmt::format("import {} --corpus c --name {}{}", study, system, files));
  }
};

TEST_F(Changes, RunsThatAreTrainedAgainMoveToEarlierGenerations) {
  addSmall();
  train("--name a --seeds 1,2");
  jsonOf("vote s --corpus c --system a --name v");
  jsonOf("model apply s --corpus c --system a --to c --name wide --k 2");
  jsonOf("gold s --corpus c --split test --set 1:4:5=PER");
  EXPECT_THAT(runs(), ElementsAre("a 1", "a 2", "v 1", "v 2", "wide 1", "wide 2"));

  jsonOf("gold s --corpus c --split train --set 1:4:5=PER");
  EXPECT_THAT(runs(), testing::Each(HasSubstr("old")));
  EXPECT_THAT(jsonOf("compare s --baseline a --candidate v")["findings"].dump(), HasSubstr("a and v are not current"));
  train("--name a --seeds 3");
  EXPECT_THAT(errors, HasSubstr("Trained again."));
  EXPECT_THAT(runs(), ElementsAre("a 3", "v 3", "wide 1 old", "wide 2 old", "a (earlier) 1 old", "a (earlier) 2 old"));

  jsonOf("gold s --corpus c --split dev --set 1:4:5=PER");
  jsonOf("retrain s");
  jsonOf("model apply s --corpus c --system a --to c --name wide --k 2");
  jsonOf("rename s --system a --to b");
  EXPECT_THAT(runs(), ElementsAre("b 3", "v 3", "wide 3", "b (earlier) 3 old", "b (earlier 2) 1 old",
                                  "b (earlier 2) 2 old", "wide (earlier) 1 old", "wide (earlier) 2 old"));
  jsonOf("gold s --corpus c --undo");
  EXPECT_THAT(runs(), testing::IsSupersetOf({"b 3 old", "b (earlier) 3"}));
}

TEST_F(Changes, AskTrainsWhatIsNotCurrentAlsoOnACorrectedCopy) {
  addSmall();
  ask();
  jsonOf("gold s --corpus c --split train --set 1:4:5=PER");
  jsonOf("suspects s --corpus c --corrected k");
  const json answer = ask();
  EXPECT_TRUE(answer["corpora"]["c"]["current"]);
  EXPECT_THAT(answer["corpora"]["c"]["control"]["system"].get<std::string>(), Not(HasSubstr("earlier")));
  // The copy has the same gold, so it has their runs.
  EXPECT_EQ(std::ranges::count_if(runs(), [](const std::string& each) { return !each.ends_with("old"); }), 6);

  jsonOf("gold s --corpus k --split train --set 2:4:5=PER");
  EXPECT_TRUE(jsonOf("ask s --corpus k --seeds 1 --encoder '" TAGSCOPE_FIXTURES
                     "/families/roberta'")["corpora"]["k"]["current"]);
}

TEST_F(Changes, AskSeesThatItsEncoderHasChangedAndAdoptsNoForeignModel) {
  addSmall();
  std::filesystem::copy(TAGSCOPE_FIXTURES "/families/roberta", scratch / "encoder");
  documents("other", 100, 12);
  jsonOf("corpus add o c --task ner --train other");
  jsonOf("train o --corpus c --name x --context mentions --encoder encoder");
  jsonOf("model save o --corpus c --system x --out m");
  jsonOf("model load s m --corpus c --name foreign");
  EXPECT_NE(ask("encoder")["candidate"], "foreign");
  EXPECT_THAT(refusal("train s --corpus c --name foreign --seeds 2"), HasSubstr("was not trained there, but loaded"));

  std::filesystem::remove_all(scratch / "encoder");
  EXPECT_THAT(runs(), testing::Contains("encoder sentence 1")) << "A study may be far from its files.";
  std::filesystem::copy(TAGSCOPE_FIXTURES "/families/distilbert", scratch / "encoder");
  EXPECT_THAT(runs(), testing::Contains("encoder sentence 1 old"));
  ask("encoder");
  EXPECT_THAT(runs(), testing::IsSupersetOf({"encoder sentence 1", "encoder sentence (earlier) 1 old"}));
}

TEST_F(Changes, WithFoldsAnyEditCountsAndTheDevScoreFollowsIt) {
  addFolded();
  const json before = train("--name a")[0];
  // Only the first fold's test documents change, so its model stays the same, and the others' do not.
  jsonOf("gold s --corpus c --set 1:4:5=PER --set 2:4:5=PER");
  EXPECT_LT(jsonOf("list s")["runs"][0]["dev"], before["dev"]);
  EXPECT_THAT(refusal("model apply s --corpus c --system a --to c --name b"), HasSubstr("never scored there"));
  train("--name a");
  EXPECT_EQ(jsonOf("compare s --baseline 'a (earlier)' --candidate a")["corpora"]["c"]["basis"], "one run each");
}

TEST_F(Changes, AModelKnowsItsTrainingTextInAnyStudyAndFormat) {
  addSmall();
  jsonOf("gold s --corpus c --split train --set 1:4:5=PER");
  jsonOf("train s --corpus c --name a --finetune --decoder mlp --epochs 1 --encoder '" TAGSCOPE_FIXTURES
         "/families/roberta'");
  jsonOf("corpus add other seen --task ner --test train");
  documents("mixed", 200, 17, documents("mixed", 0, 3));
  jsonOf("corpus add other mixed --task ner --test mixed");
  for (const char* format : {"tagscope", "transformers"}) {
    jsonOf(fmt::format("model save s --corpus c --system a --out {0} --format {0}", format));
    EXPECT_EQ(run(fmt::format("model load other {0} --corpus seen --name {0}", format)), 2);
    EXPECT_THAT(errors, HasSubstr("100% of the test split"));
    jsonOf(fmt::format("model load other {0} --corpus mixed --name {0}", format));
    EXPECT_THAT(errors, HasSubstr("warning: 6 of 40 test sentences are also in the model's train split"));
  }
}

TEST_F(Changes, AFineTunedEncoderPassesOnItsTrainingText) {
  addSmall();
  jsonOf("train s --corpus c --name a --finetune --decoder mlp --epochs 1 --encoder '" TAGSCOPE_FIXTURES
         "/families/roberta'");
  jsonOf("model save s --corpus c --system a --out tuned --format transformers");
  documents("more", 200, 10);
  jsonOf("corpus add other leaky --task ner --train more --dev dev --test train");
  EXPECT_EQ(run("train other --corpus leaky --name b --epochs 1 --encoder tuned"), 2);
  EXPECT_THAT(errors, AllOf(HasSubstr("the encoder"), HasSubstr("100% of the test split"),
                            testing::Not(HasSubstr("allow-overlap"))));

  jsonOf("corpus add other apart --task ner --train more --dev dev --test test");
  jsonOf("train other --corpus apart --name c --epochs 1 --encoder tuned");
  EXPECT_EQ(run("model apply other --corpus apart --system c --to leaky --name d"), 2);
  EXPECT_THAT(errors, HasSubstr("100% of the test split"));
}

TEST_F(Changes, NewDocumentsJoinTrainAndTheEarlierRunsStayComparable) {
  addSmall();
  train("--name a");
  jsonOf("gold s --corpus c --split train --set 1:4:5=PER");
  documents("more", 18, 2, documents("more", 50, 5));
  const json splits = jsonOf("corpus extend s c more")["splits"];
  EXPECT_THAT(errors, AllOf(HasSubstr("left out 2 documents that train has already"), HasSubstr("a is not current")));
  EXPECT_EQ(std::tuple(splits["train"]["documents"], splits["train"]["spans"], splits["test"]["documents"]),
            std::tuple(25, 51, 10));
  train("--name a");
  EXPECT_THAT(jsonOf("compare s --baseline 'a (earlier)' --candidate a")["findings"].dump(),
              HasSubstr("training documents"));
  jsonOf("gold s --corpus c --undo");
  jsonOf("export s corpus --split train --out exported");
  EXPECT_EQ(readFile(scratch / "exported"), readFile(scratch / "train") + documents("more", 50, 5));
}

TEST_F(Changes, WithFoldsNewDocumentsJoinEveryFoldsTrain) {
  addFolded();
  documents("more", 50, 5);
  const json corpus = jsonOf("corpus extend s c more");
  EXPECT_EQ(std::tuple(corpus["folds"], corpus["splits"]["test"]["documents"]), std::tuple(4, 20));
  train("--name a");
  jsonOf("corpus add s new --task ner --test more");
  EXPECT_THAT(refusal("model apply s --corpus c --system a --to new --name b"), HasSubstr("100%"));
  EXPECT_THAT(refusal("corpus extend s c all"), HasSubstr("and 15 more are in the folds"));
}

TEST_F(Changes, APlanStillKnowsItsCorpusAfterEditsAndNewDocuments) {
  documents("all", 0, 20);
  scratch.write(
      "plan.toml",
      "corpora = ['c']\n[[systems]]\nname = 'a'\nepochs = 1\nhidden = 4\n[corpus.c]\ntask = 'ner'\ntrain = 'all'");
  jsonOf("grid s plan.toml");
  documents("more", 50, 5);
  jsonOf("corpus extend s c more");
  jsonOf("gold s --corpus c --split train --set 1:4:5=PER");
  jsonOf("grid s plan.toml");
  EXPECT_THAT(runs(), ElementsAre("a 1", "a (earlier) 1 old"));
}

TEST_F(Changes, DocumentsOfDevOrTestOrOfAnotherTaskAreRefusedByName) {
  addSmall();
  const std::string leaky = documents("leaky", 25, 2, documents("leaky", 50, 20));
  EXPECT_THAT(refusal("corpus extend s c leaky"),
              AllOf(HasSubstr("leaky: \"d25\" is in the dev split"), HasSubstr("--skip-known")));
  scratch.write("unmarked", std::regex_replace(leaky, std::regex("# newdoc.*\n"), ""));
  EXPECT_THAT(refusal("corpus extend s c unmarked"), HasSubstr("has the text of \"d25\""));
  scratch.write("chunks", "The B-NP\ncat I-NP\nran B-VP\n");
  EXPECT_THAT(refusal("corpus extend s c chunks"),
              AllOf(HasSubstr("chunks: has the labels NP and VP"), HasSubstr("another task")));
  EXPECT_THAT(refusal("corpus extend s c leaky --task chunk"), HasSubstr("is for chunk"));
  EXPECT_THAT(refusal("corpus extend s c train"), HasSubstr("has all these documents already"));
  EXPECT_EQ(jsonOf("corpus extend s c leaky --skip-known")["splits"]["train"]["documents"], 40);
}

TEST_F(Changes, CopiesOfTestDocumentsLeaveTheIntervalAsItIs) {
  std::vector<json> gains;
  for (const int times : {1, 2}) {
    std::filesystem::remove(scratch / "s");
    const std::string once = documents("test", 0, 12);
    const auto write = [&](const std::string& file, const std::string& text) {
      scratch.write(file, times == 1 ? text : text + replaced(text, "= d", "= copy"));
    };
    write("test", once);
    jsonOf("corpus add s c --task ner --test test");
    EXPECT_EQ(errors.find("12 documents are copies of others") != std::string::npos, times == 2) << errors;
    write("a", replaced(once, "B-PER", "O"));
    jsonOf("import s --corpus c --name a a");
    jsonOf("import s --corpus c --name b test");
    gains.push_back(jsonOf("compare s --baseline a --candidate b --fixed")["corpora"]["c"]["overall"]);
  }
  for (const char* figure : {"delta", "low", "high"})
    EXPECT_NEAR(gains[0][figure].get<double>(), gains[1][figure].get<double>(), 1e-9);
}

TEST_F(Changes, CopiesThatASystemTagsDifferentlyNeverNarrowTheInterval) {
  std::string document = "# newdoc\n";
  for (int i = 0; i < 30; ++i) document += fmt::format("w{} B-X\nand O\n\n", i);
  const std::string missed = replaced(document, "B-X", "O");
  const auto fiveOf = [&](int right) {
    std::string text;
    for (int i = 0; i < 5; ++i) text += i < right ? document : missed;
    return text;
  };
  scratch.write("test", fiveOf(5));
  jsonOf("corpus add s c --task ner --test test");
  for (const int right : {2, 3})
    jsonOf(fmt::format("import s --corpus c --name {0} {0}",
                       scratch.write(std::to_string(right), fiveOf(right)).filename().string()));
  EXPECT_LT(jsonOf("compare s --baseline 2 --candidate 3 --fixed")["corpora"]["c"]["overall"]["low"], 0);
}

TEST_F(Changes, AStarNeedsTheGainWithAndWithoutASystemsOwnSuggestions) {
  documents("test", 0, 40);
  jsonOf("corpus add s c --task ner --test test");
  import("s", "poor", {40});
  import("s", "good", {10});
  import("s", "perfect", {0});
  const auto compared = [&](const std::string& options) { return jsonOf("compare s --fixed " + options); };
  const json before = compared("--baseline good --candidate poor")["corpora"]["c"]["overall"];
  ASSERT_TRUE(before["significant"]);

  std::vector<std::string> places;
  for (int sentence = 1; sentence <= 40; ++sentence) places.push_back(fmt::format("{}:0:1", sentence));
  jsonOf("suspects s --corpus c --systems poor --accept " + join(places, ","));
  jsonOf("rename s --system poor --to mine");
  jsonOf("suspects s --corpus c --corrected k");
  for (const std::string corpus : {"c", "k"}) {
    const json result = compared("--baseline good --candidate mine --corpus " + corpus),
               row = result["corpora"][corpus];
    EXPECT_GT(row["overall"]["low"], 0);
    EXPECT_FALSE(row["overall"]["significant"]);
    EXPECT_EQ(row["without_suggestions"]["delta"], before["delta"]);
    EXPECT_THAT(result["findings"].dump(), HasSubstr("40 accepted suggestions of mine"));
    for (const std::string file : {"scores.csv", "gains.tex", "seeds.svg", "error-labels.csv", "runs.csv"}) {
      jsonOf(fmt::format("export s {} --corpus {} --out {}", file.substr(0, file.find('.')), corpus, file));
      EXPECT_THAT(readFile(scratch / file), HasSubstr("corrected gold")) << file;
    }
  }
  EXPECT_FALSE(compared("--baseline good --candidate perfect")["corpora"]["c"].contains("without_suggestions"));
}

TEST_F(Changes, HandEditsSurviveEveryDecisionOnASuspect) {
  scratch.write("test", "Acme B-LOC\nBank O\n\nOslo B-LOC\n\nAnn B-PER\n\nIBM B-ORG\n");
  jsonOf("corpus add s c --task ner --test test");
  scratch.write("found", replaced(readFile(scratch / "test"), "B-LOC", "B-PER"));
  jsonOf("import s --corpus c --name m found");
  const auto labelOf = [&](const std::string& words) {
    return jsonOf("find s --corpus c '" + words + "'")["hits"][0]["label"];
  };

  jsonOf("suspects s --corpus c --accept 2:0:1");
  jsonOf("gold s --corpus c --set 1:0:2=ORG");
  for (const char* decision : {"accept", "reject", "undo"}) {
    jsonOf(fmt::format("suspects s --corpus c --{} 1:0:1", decision));
    EXPECT_THAT(errors, HasSubstr("the gold at 1:0:1 stays as it is"));
    EXPECT_EQ(labelOf("Acme Bank"), "ORG");
  }
  jsonOf("suspects s --corpus c --undo 2:0:1");
  EXPECT_EQ(labelOf("Oslo"), "LOC");
  EXPECT_EQ(jsonOf("gold s --corpus c --list")["edits"].size(), 1);

  jsonOf("suspects s --corpus c --accept 2:0:1");
  jsonOf("gold s --corpus c --set 2:0:1=ORG");
  jsonOf("suspects s --corpus c --reject 2:0:1");
  EXPECT_EQ(labelOf("Oslo"), "ORG");
}

TEST_F(Changes, AnArchivesRunsAreNeverTakenForTheStudysOwn) {
  addSmall();
  addSmall("theirs");
  import("s", "bert", {2, 4, 6});
  import("theirs", "bert", {5});
  jsonOf("archive save theirs runs.jsonl");
  EXPECT_THAT(refusal("archive load s runs.jsonl"),
              AllOf(HasSubstr("another system named \"bert\""), HasSubstr("--rename")));
  EXPECT_EQ(jsonOf("archive load s runs.jsonl --rename 'bert=their k=3'")["added"], 1);
  EXPECT_EQ(jsonOf("archive load s runs.jsonl --rename 'bert=their k=3'")["present"], 1);
  EXPECT_EQ(jsonOf("compare s --baseline bert --candidate 'their k=3'")["corpora"]["c"]["basis"], "seeds");
}

TEST_F(Changes, AnArchiveHasAppliedModelsAndFitsTheOriginalFilesAfterAnEdit) {
  addSmall();
  addSmall("yours");
  train("--name a");
  jsonOf("model apply s --corpus c --system a --to c --name wide --k 2");
  const json before = jsonOf("list s")["runs"];
  jsonOf("gold s --corpus c --set 1:0:2=LOC");
  jsonOf("gold s --corpus c --split dev --set 2:0:1=O");
  jsonOf("archive save s runs.jsonl.gz");
  EXPECT_TRUE(InputFile(scratch / "runs.jsonl.gz").isGzipped());
  jsonOf("archive load yours runs.jsonl.gz");
  const json after = jsonOf("list yours")["runs"];
  ASSERT_EQ(after.size(), 2);
  for (const char* key : {"system", "origin", "dev", "test", "current"}) EXPECT_EQ(after[1][key], before[1][key]);
  jsonOf("delete yours --system a");
  EXPECT_THAT(runs("yours"), ElementsAre());
}

}  // namespace
}  // namespace tagscope
