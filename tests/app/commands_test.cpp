// These run the real program, as a script would.

#include <nlohmann/json.hpp>

#include "base/files.h"
#include "base/strings.h"
#include "corpus/io/writers.h"
#include "tests/support/program.h"

namespace tagscope {
namespace {

using nlohmann::json;
using testing::HasSubstr;

constexpr const char* kTinyOptions =
    " --hidden 8 --word-dim 8 --lr 0.03 --batch-tokens 60 --epochs 5 --dropout 0 --beam 3 --mask-names 0";

std::string keysOf(const json& object) {
  std::vector<std::string> keys;
  for (const auto& [key, value] : object.items()) keys.push_back(key);
  return join(keys, " ");
}

class Commands : public ProgramTest {
 protected:
  void SetUp() override {
    const Corpus corpus = easyCorpus();
    for (const SplitName name : kSplitNames)
      scratch.write(nameOf(name), toConll(corpus.split(name).text, nullptr, corpus.split(name).gold, Task::Ner));
    scratch.write("test", toConllDocuments(corpus.test, Task::Ner));
    Tagging worse = corpus.test.gold;
    worse.spans.resize(worse.spans.size() - 3);
    scratch.write("worse", toConll(corpus.test.text, &corpus.test.gold, worse, Task::Ner));
    added = jsonOf("corpus add s c --task ner --train train --dev dev --test test");
  }

  void importTwoSystems() {
    ASSERT_EQ(run("import s --corpus c --name worse worse"), 0) << errors;
    ASSERT_EQ(run("import s --corpus c --name best test test"), 0) << errors;
  }

  json added;
};

TEST_F(Commands, CorpusAddAndScoreKeepTheirKeys) {
  EXPECT_EQ(keysOf(added), "labels name splits task");
  EXPECT_EQ(added["labels"], json({"LOC", "PER"}));
  EXPECT_EQ(keysOf(added["splits"]["train"]), "documents sentences spans tokens");
  EXPECT_EQ(added["splits"]["train"]["sentences"], 120);

  const json scores = jsonOf("score worse");
  EXPECT_EQ(keysOf(scores), "accuracy correct f1 found gold labels precision recall semeval sentences tokens");
  EXPECT_EQ(scores["gold"].get<int>() - scores["correct"].get<int>(), 3);
  EXPECT_EQ(scores["precision"], 100);
  EXPECT_EQ(jsonOf("score test worse"), scores);
}

TEST_F(Commands, SystemsAndCorporaAreRenamedAndDeleted) {
  importTwoSystems();
  ASSERT_EQ(run("vote s --corpus c --system worse"), 0) << errors;
  EXPECT_EQ(jsonOf("rename s --system worse --to poor")["to"], "poor");
  EXPECT_EQ(run("rename s --system poor --to best"), 2);
  ASSERT_EQ(run("rename s --corpus c --to d"), 0) << errors;
  EXPECT_EQ(jsonOf("delete s --system poor")["runs"].size(), 2) << "its vote goes with it";
  EXPECT_EQ(jsonOf("delete s --corpus d --system best --seed 2")["runs"].size(), 1);
  for (const char* wrong : {"", "--corpus d --seed 1", "--corpus d --system ''", "--system best --seed 2"})
    EXPECT_EQ(run(std::string("delete s ") + wrong), 2) << wrong;
  EXPECT_EQ(jsonOf("list s")["runs"].size(), 1);
  ASSERT_EQ(run("delete s --corpus d"), 0) << errors;
  EXPECT_TRUE(jsonOf("list s")["corpora"].empty());
}

TEST_F(Commands, ExportsThatAreNotDrawnLoadNeitherQtNorLibTorch) {
  importTwoSystems();
  for (const std::string what : {"corpus --out f.txt", "predictions --out f.jsonl", "heatmap --out f.csv",
                                 "table --out f.tex", "heatmap --out f.svg"}) {
    ASSERT_EQ(run("export s " + what, "LD_DEBUG=files"), 0) << what;
    for (const char* library : {"libQt6", "libtorch"})
      EXPECT_EQ(errors.find(library) != std::string::npos, what.ends_with("svg")) << what;
  }
}

TEST_F(Commands, ImportedSystemsAreComparedAndExplained) {
  importTwoSystems();
  const json row = jsonOf("compare s --baseline worse --candidate best --buckets 2")["corpora"]["c"];
  EXPECT_EQ(keysOf(row["attributes"]), "dOov eCon eDen eFre eLen mDist sLen tCon tFre");
  EXPECT_EQ(keysOf(row["attributes"]["eLen"][1]),
            "baseline broken candidate count delta detectable fixed high low name p q significant stands_out upper");
  EXPECT_EQ(row["overall"]["fixed"], 3);
  EXPECT_EQ(row["overall"]["candidate"], 100);

  const json examples = jsonOf("examples s --baseline worse --candidate best --corpus c --error missed --limit 2");
  EXPECT_EQ(examples["counts"]["fixed"], 3);
  EXPECT_EQ(examples["examples"].size(), 2);
  const json measures = jsonOf("measures s --published");
  EXPECT_EQ(measures["corpora"]["c"]["eCon"], 1);
  EXPECT_EQ(keysOf(measures["published"]["correlations"]["seq"]["tCon"]), "p q rho");
  EXPECT_EQ(jsonOf("list s")["runs"].size(), 3);

  ASSERT_EQ(run("export s heatmap --out h.svg"), 0) << errors;
  EXPECT_THAT(readFile(scratch / "h.svg"), HasSubstr("Gain of best over worse"));
  ASSERT_EQ(run("export s predictions --corpus c --system worse --out p.txt"), 0) << errors;
  EXPECT_EQ(readFile(scratch / "p.txt"), readFile(scratch / "worse"));
}

TEST_F(Commands, AModelIsTrainedSavedLoadedAndUsed) {
  const json runs =
      jsonOf(std::string("train s --corpus c --name m --decoder jtd --k 2 --seeds 1,2") + kTinyOptions)["runs"];
  ASSERT_EQ(runs.size(), 2);
  EXPECT_EQ(keysOf(runs[0]),
            "best_epoch corpus cost current dev fingerprints flaws note origin seconds seed state system "
            "tag_tokens_per_s test "
            "train_tokens_per_s version");
  ASSERT_EQ(run("model save s --corpus c --system m --seed 2 --out folder"), 0) << errors;
  EXPECT_EQ(jsonOf("model load s folder --corpus c --name again")["runs"][0]["test"], runs[1]["test"]);
  EXPECT_EQ(jsonOf("gates s --corpus c --system m")["all"]["count"], added["splits"]["test"]["tokens"]);

  scratch.write("story", "Ann left the Oslo");
  ASSERT_EQ(run("tag s --corpus c --system again story"), 0) << errors;
  EXPECT_EQ(out, "Ann B-PER\nleft O\nthe O\nOslo B-LOC\n\n");
  ASSERT_EQ(run("tag s --corpus c --system again --jsonl - <story"), 0) << errors;
  json oslo = json::parse(out)["spans"][1];
  EXPECT_GT(oslo["probability"], 0.25);
  oslo.erase("probability");
  EXPECT_EQ(oslo, json({{"start", 3}, {"end", 4}, {"label", "LOC"}, {"text", "Oslo"}}));
}

TEST_F(Commands, TheVerdictKnowsItsBasisItsControlAndWhatElseDiffers) {
  for (const char* options : {"--name a", "--name b --k 2 --clip 1", "--name c --k 2 --clip 1 --shuffle-context"})
    ASSERT_EQ(run(fmt::format("train s --corpus c --epochs 1 --hidden 8 {}", options)), 0) << errors;
  ASSERT_EQ(run("model apply s --corpus c --system b --to c --name b1 --k 1"), 0) << errors;
  ASSERT_EQ(run("vote s --corpus c --system b --name voted"), 0) << errors;
  const auto basisOf = [&](const std::string& options) {
    return jsonOf("compare s " + options)["corpora"]["c"]["basis"];
  };
  EXPECT_EQ(basisOf("--baseline b1 --candidate b"), "same weights");
  EXPECT_EQ(basisOf("--baseline b --candidate voted"), "same weights");
  EXPECT_EQ(basisOf("--baseline a --candidate b --fixed"), "fixed");

  const json result = jsonOf("compare s --baseline a --candidate b");
  EXPECT_EQ(result["corpora"]["c"]["basis"], "one run each");
  EXPECT_EQ(result["corpora"]["c"]["control"]["system"], "c");
  EXPECT_EQ(result["corpora"]["c"]["undertrained_runs"], 2);
  EXPECT_THAT(result["notes"].dump(), HasSubstr("clip (from 5 to 1)"));
  ASSERT_EQ(run("export s report --baseline a --out r.html"), 0) << errors;
  const std::string untypeset = replaced(replaced(readFile(scratch / "r.html"), "−", "-"), "\u00A0", " ");
  EXPECT_THAT(untypeset, testing::AllOf(HasSubstr(result["findings"]["ner"]), HasSubstr("c (control) against a")));
  EXPECT_EQ(jsonOf("compare s --baseline a --candidate c")["candidate"], "c");
}

TEST_F(Commands, HeadroomAndTheVoteWorkOnImportedSystems) {
  importTwoSystems();
  const json room = jsonOf("headroom s --corpus c --system worse");
  EXPECT_EQ(room["missed"], 3);
  EXPECT_EQ(keysOf(room["within"]), "1 10 3 30");
  for (int twice = 0; twice < 2; ++twice)
    EXPECT_EQ(jsonOf("vote s --corpus c --system best --name v")["runs"].size(), 2);
  EXPECT_EQ(run("vote s --corpus c --system worse --name v"), 2);
  EXPECT_THAT(errors, HasSubstr("already stands for the document vote over best"));
  EXPECT_EQ(run("import s --corpus c --name v --append test"), 2);
  ASSERT_EQ(run("export s headroom --system worse --out h.svg"), 0) << errors;
  EXPECT_THAT(readFile(scratch / "h.svg"), HasSubstr("within 10 sentences"));
}

TEST_F(Commands, AnyModelRunsInAnyWindowAndTheUserIsToldWhatThatMeans) {
  ASSERT_EQ(run(std::string("train s --corpus c --name m --context mentions") + kTinyOptions), 0) << errors;
  EXPECT_THAT(errors, HasSubstr("no document marks, so each is one document. With k = all, it is cut"));
  ASSERT_EQ(run("model apply s --corpus c --system m --to c --name near --window centred --k 3"), 0) << errors;
  const json systems = jsonOf("list s")["systems"];
  EXPECT_EQ(systems[0]["settings"]["k"], "all");
  EXPECT_EQ(systems[1]["settings"]["window"], "centred");

  const auto secondsOf = [&](const std::string& keys) {
    scratch.write("plan", "corpora = 'c'\n[[systems]]\nk = 5\n" + keys);
    return jsonOf("grid s plan --dry-run")["seconds"].get<double>();
  };
  EXPECT_GT(secondsOf("window = 'retrieved'"), 0);
  EXPECT_THAT(errors, HasSubstr("costs about k times as much"));
}

TEST_F(Commands, AGridDoesWhatIsMissingAndOutlivesAFailedRun) {
  scratch.write("vectors", "no numbers\n");
  scratch.write("plan",
                "corpora = 'c'\n[settings]\nhidden = 8\nepochs = 2\n[[systems]]\nname = 'bad'\nvectors = 'vectors'\n"
                "[[systems]]\nk = [2, 3]\n[[systems]]\ncontext = 'graph'\nk-from = 'seq'\n");
  EXPECT_EQ(jsonOf("grid s plan --dry-run")["missing"].size(), 4);
  EXPECT_EQ(run("grid s plan --jobs 1"), 1);
  EXPECT_THAT(errors, testing::AllOf(HasSubstr("vectors:1:"), HasSubstr("1 of 4 runs failed")));
  scratch.write("vectors", "Ann 1 2\n");
  EXPECT_EQ(jsonOf("grid s plan")["runs"].size(), 4);
  EXPECT_THAT(errors, HasSubstr("4 runs: 3 finished, 1 to train"));
  EXPECT_EQ(jsonOf("compare s --baseline bad --candidate 'seq best k'")["corpora"]["c"]["k"],
            jsonOf("list s")["sweeps"]["seq best k"]["c"]["k"]);
}

TEST_F(Commands, AFullDiskFailsTheRunAndHarmsNothing) {
  importTwoSystems();
  const json before = jsonOf("list s")["runs"];
  const std::string train = std::string("train s --corpus c --name m") + kTinyOptions;
  EXPECT_EQ(run(train, fmt::format("ulimit -f {} &&", std::filesystem::file_size(scratch / "s") / 512)), 1);
  EXPECT_THAT(errors, testing::AnyOf(HasSubstr("could not be written"), HasSubstr("free space")));
  json after = jsonOf("list s")["runs"];
  EXPECT_EQ(after.back()["state"], "failed");
  after.erase(before.size());
  EXPECT_EQ(after, before);
  EXPECT_EQ(run(train), 0) << errors;
}

TEST_F(Commands, EveryCommandHasAnExample) {
  for (const std::string command :
       {"demo",    "score",        "corpus add", "corpus get", "corpus catalog", "import",      "train", "grid",
        "plan",    "slurm status", "pretrain",   "model save", "model load",     "model apply", "tag",   "list",
        "compare", "examples",     "measures",   "gates",      "headroom",       "vote",        "export"}) {
    EXPECT_EQ(run(command + " --help"), 0);
    EXPECT_THAT(out, HasSubstr("Example: tagscope " + command));
  }
}

TEST_F(Commands, BadInputExitsWithTwoAndLeavesTheStudyAlone) {
  importTwoSystems();
  scratch.write("malformed", "a O\nb\nc O\n");
  scratch.write("empty", "");
  scratch.write("mirror/wikigold/wikigold.conll.txt", "a O\n");
  const std::string before = readFile(scratch / "s");
  const std::vector<std::pair<std::string, std::string>> cases{
      {"corpus add s d --task ner --train train --test malformed", "malformed:2: found 1 column"},
      {"corpus add new d --task ner --train absent", "absent: cannot be read"},
      {"corpus add s c --task ner --train train", "already has a corpus"},
      {"corpus add s d --task nre --train train", "did you mean \"ner\""},
      {"import s --corpus c --name x worse dev", "dev:"},
      {"import s --corpus c --name worse worse", "--append"},
      {"train s --corpus d --name x", "there is no corpus \"d\""},
      {"train s --corpus c --name x --vectors malformed", "malformed:1:"},
      {"train s --corpus c --name x --k 0", "from 1 to 1000"},
      {"train s --corpus c --name x --window centred --k all", "needs a number for k"},
      {"headroom s --corpus c --system wrose", "did you mean \"worse\""},
      {"train s --corpus c --name x --device tpu", "there is no device"},
      {"compare s --baseline worse --candidate bets", "did you mean \"best\""},
      {"compare s --baseline worse", "--candidate is required"},
      {"gates s --corpus c --system best", "has no gates"},
      {"tag s --corpus c --system best test", "no model"},
      {"tag s empty", "or else --model"},
      {"model load s . --corpus c --name x", "config.json: is missing"},
      {"export s heatmap --out h.bmp", "expected .svg"},
      {"export s predictions --system best --out s", "is the study itself"},
      {"corpus get new wikigld", "did you mean \"wikigold\""},
      {"corpus get new wikigold --mirror mirror", "checksum"},
      {"grid new malformed", "malformed:1:"},
      {"train s --corpus c --system flair", "needs a language-model"},
      {"list train", "train: is not a Tagscope study"},
      {"trian s", "did you mean \"train\""},
  };
  for (const auto& [arguments, message] : cases) {
    EXPECT_EQ(run(arguments), 2) << arguments;
    EXPECT_THAT(errors, HasSubstr(message)) << arguments;
    EXPECT_EQ(out, "") << arguments;
  }
  EXPECT_TRUE(readFile(scratch / "s") == before);
  EXPECT_FALSE(std::filesystem::exists(scratch / "new"));
}

TEST_F(Commands, WithNoDisplayTheSampleStudyIsBuiltAndShowsWhereContextHelps) {
  ASSERT_EQ(run(""), 0) << errors;
  EXPECT_THAT(out, testing::AllOf(HasSubstr("synthetic"),
                                  HasSubstr("Its charts are in " + (scratch / "tagscope/sample-charts").string())));
  EXPECT_THAT(readFile(scratch / "tagscope/sample-charts/heatmap.pdf"), testing::StartsWith("%PDF"));

  const json corpora = jsonOf("demo tagscope/sample.tagscope")["corpora"];
  EXPECT_THAT(errors, testing::Not(HasSubstr("epoch"))) << "nothing should be trained twice";
  EXPECT_GT(corpora["synthetic-letters"]["overall"]["low"], 0);
  EXPECT_LT(corpora["synthetic-notices"]["overall"]["low"], 0);
}

}  // namespace
}  // namespace tagscope
