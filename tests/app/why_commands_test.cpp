#include <SQLiteCpp/Database.h>

#include "tests/support/program.h"
#include "tests/support/studies.h"

namespace tagscope {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Why : public ProgramTest {
 protected:
  Why() {
    addCorpus(*study, corpus);
    trainTiny(*study, "easy", "wide", {{"k", "3"}});
    importImperfect(*study, corpus, "outside", 3);
  }

  std::string valueOf(const std::string& query) const {
    return SQLite::Database(study->path()).execAndGet(query).getString();
  }

  Corpus corpus = easyCorpus();
  std::shared_ptr<Study> study = Study::openOrCreate(scratch / "s");
};

TEST_F(Why, ASpanIsExplainedFromItsStoredProbability) {
  const nlohmann::json example = jsonOf("examples s --corpus easy --baseline outside --candidate wide")["examples"][0];
  const std::string place = fmt::format("--sentence {} --start {} --end {}", example["sentence"].dump(),
                                        example["start"].dump(), example["end"].dump());
  const nlohmann::json result = jsonOf("explain s --corpus easy --system wide " + place);
  EXPECT_NEAR(result["with_context"].get<double>(), example["probability"].get<double>(), 1e-5);
  EXPECT_FALSE(result["sentences"].empty());
  EXPECT_EQ(
      valueOf(fmt::format(
          R"(SELECT text || correct FROM span_predictions WHERE system = 'wide' AND split = 'test' AND sentence = {} AND start = {})",
          example["sentence"].dump(), example["start"].dump())),
      example["text"].get<std::string>() + "1");
  EXPECT_EQ(run("explain s --corpus easy --system outside " + place), 2);
  EXPECT_THAT(errors, AllOf(HasSubstr("predictions only"), HasSubstr("--command")));
  EXPECT_EQ(run("explain s --corpus easy --system wide --sentence 1 --start 0 --end 99"), 2);
  EXPECT_THAT(errors, HasSubstr("is not within sentence 1"));
}

TEST_F(Why, AGainIsExplainedOnceAndThenChartedAndReported) {
  const nlohmann::json sample = jsonOf("explain s --corpus easy --baseline outside --candidate wide --sample 3");
  EXPECT_EQ(sample["fixed"]["count"].get<int>() + sample["broken"]["count"].get<int>(), 3);
  EXPECT_EQ(valueOf("SELECT count(*) FROM explanations"), "3");
  const nlohmann::json all = jsonOf("explain s --corpus easy --baseline outside --candidate wide")["fixed"];
  EXPECT_EQ(all["count"], all["total"]);
  EXPECT_EQ(all["right_alone"].get<int>() + all["by_context"].get<int>(), all["count"]);
  for (const char* what :
       {"sources --out a.svg", "calibration --out a.pdf", "suspects --out a.csv", "report --out a.html"})
    EXPECT_EQ(run(std::string("export s --baseline outside --candidate wide ") + what), 0) << errors;
  EXPECT_THAT(readFile(scratch / "a.html"),
              AllOf(HasSubstr("Where the changes of wide"), HasSubstr("by how sure it is")));
}

TEST_F(Why, AnOlderRunGetsItsProbabilitiesByTaggingAgain) {
  const char* const sum = "SELECT count(*) || ' ' || round(total(probability), 3) FROM span_predictions";
  const std::string before = valueOf(sum);
  SQLite::Database(study->path(), SQLite::OPEN_READWRITE).exec("UPDATE predicted_spans SET probability = NULL");
  EXPECT_NE(valueOf(sum), before);
  EXPECT_EQ(jsonOf("probabilities s")["runs"].size(), 1);
  EXPECT_EQ(valueOf(sum), before);
}

TEST_F(Why, AcceptingASuspectEditsTheGoldUntilItIsUndone) {
  const char* const gold = "SELECT group_concat(start || label) FROM gold_spans WHERE corpus = 'easy'";
  const std::string before = valueOf(gold), list = "suspects s --corpus easy --systems outside";
  const nlohmann::json first = jsonOf(list)["suspects"][0];
  EXPECT_EQ(first["suggested"], "O");
  EXPECT_EQ(run(list + " --corrected better"), 2);
  jsonOf(list +
         fmt::format(" --accept {}:{}:{}", first["sentence"].dump(), first["start"].dump(), first["end"].dump()));
  EXPECT_EQ(jsonOf(list)["suspects"][0]["decision"], "accepted");
  EXPECT_EQ(jsonOf(list + " --corrected better")["runs"].size(), 2);
  const Contents contents = study->contents();
  EXPECT_EQ(contents.corpus("better").size(SplitName::Test).spans + 1, corpus.test.gold.spans.size());
  EXPECT_EQ(contents.chosenRun("better", "outside").test, contents.chosenRun("easy", "outside").test);
  EXPECT_NE(valueOf(gold), before);
  jsonOf("gold s --corpus easy --undo");
  EXPECT_EQ(jsonOf(list)["suspects"][0]["decision"], "open");
  EXPECT_EQ(valueOf(gold), before);
  EXPECT_EQ(run(list + " --reject 1:50:51"), 2);
}

}  // namespace

}  // namespace tagscope
