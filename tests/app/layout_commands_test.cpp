#include <gmock/gmock.h>

#include "corpus/io/writers.h"
#include "tests/support/program.h"
#include "tests/support/studies.h"

namespace tagscope {

namespace {

using testing::HasSubstr;

class LayoutCommands : public ProgramTest {};

TEST_F(LayoutCommands, ALayoutIsPrintedChangedReplayedAndStored) {
  scratch.write("a.csv", "word,tag,second\nMia,B-PER,B-LOC\nleft,O,B-LOC\n");
  ASSERT_EQ(run("layout a.csv"), 0) << errors;
  const std::string changed = replaced(out, "tag-field = \"tag\"", "tag-field = \"second\"");
  scratch.write("layout.toml", changed);
  EXPECT_EQ(jsonOf("corpus add s one --task ner --test a.csv --layout layout.toml")["labels"], nlohmann::json({"LOC"}));
  EXPECT_EQ(jsonOf("corpus add s two --task ner --test a.csv --tag-field tag --layout layout.toml")["labels"],
            nlohmann::json({"PER"}));
  ASSERT_EQ(run("export s layout --corpus one --out stored.toml"), 0) << errors;
  EXPECT_EQ(jsonOf("layout a.csv --layout stored.toml")["tag-field"], "second");

  scratch.write("plans/layout.toml", "tag-field = 'third'");
  scratch.write("plans/plan.toml",
                "corpora = ['c']\n[[systems]]\n[corpus.c]\ntask = 'ner'\ntrain = '../a.csv'\nlayout = 'layout.toml'\n");
  EXPECT_EQ(run("grid s plans/plan.toml --dry-run"), 2);
  EXPECT_THAT(errors, HasSubstr("there is no field \"third\""));

  scratch.write("tie.jsonl", R"({"tokens": ["Mia"], "a": ["B-PER"], "b": ["B-LOC"]})");
  EXPECT_EQ(run("layout tie.jsonl"), 2);
  EXPECT_THAT(out, HasSubstr("token-field = \"tokens\""));
  EXPECT_THAT(errors, testing::AllOf(HasSubstr("tag-field = \"a\""), HasSubstr("tag-field = \"b\"")));
}

TEST_F(LayoutCommands, SplitsAreFoundFoldsAreCopiedAndTheNextStepIsTaken) {
  const Corpus corpus = easyCorpus();
  for (const SplitName split : kSplitNames)
    scratch.write("data/" + nameOf(split) + ".txt", toConllDocuments(corpus.split(split), Task::Ner));
  EXPECT_EQ(jsonOf("corpus add s easy data --task ner")["splits"]["dev"]["tokens"], corpus.dev.text.tokenCount());
  const nlohmann::json copy = jsonOf("corpus fold s easy --folds 3");
  EXPECT_EQ(copy["name"], "easy folds");
  EXPECT_EQ(copy["folds"], 3);

  for (const char* k : {"1", "3"})
    trainTiny(*Study::open(scratch / "s"), "easy", std::string("k") + k, {{"k", k}, {"epochs", "1"}});
  EXPECT_EQ(jsonOf("next s --baseline k1 --candidate k3")["runs"].size(), 4);
  EXPECT_EQ(jsonOf("list s")["runs"].size(), 2);
  EXPECT_EQ(jsonOf("next s --baseline k1 --candidate k3 --train")["corpora"]["easy"]["basis"], "seeds");

  ASSERT_EQ(run("export s headroom --system k1 --out room.json"), 0) << errors;
  EXPECT_EQ(nlohmann::json::parse(readFile(scratch / "room.json")), jsonOf("headroom s --corpus easy --system k1"));
  ASSERT_EQ(run("export s runs --corpus easy --out runs.json"), 0) << errors;
  EXPECT_EQ(nlohmann::json::parse(readFile(scratch / "runs.json"))["rows"][0]["Test"],
            jsonOf("list s")["runs"][0]["test"]);
}

}  // namespace

}  // namespace tagscope
