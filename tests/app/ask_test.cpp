#include "corpus/io/writers.h"
#include "study/taggers/asking.h"
#include "tests/support/program.h"
#include "tests/support/tiny_bert.h"

namespace tagscope {
namespace {

class Ask : public ProgramTest {
 protected:
  void SetUp() override {
    const Split all = easyCorpus().train;
    Split documents;
    for (int begin = 0; begin < 12; ++begin) documents.append(all, all.text.sentencesOf(begin));
    scratch.write("train", toConllDocuments(documents, Task::Ner));
    TinyBert().write(scratch);
  }

  std::ptrdiff_t cachedShards() const {
    return std::ranges::count_if(std::filesystem::directory_iterator(scratch / "tagscope/features"),
                                 [](const auto& entry) { return !entry.path().has_extension(); });
  }
};

TEST_F(Ask, ItTrainsThreeSystemsAndEncodesEachFoldOnceForEach) {
  EXPECT_EQ(jsonOf("corpus add s c --task ner --train train --folds 3 --allow-overlap")["folds"], 3);
  const nlohmann::json answer = jsonOf("ask s --corpus c --encoder tiny --seeds 1,2 --threads 1");
  EXPECT_THAT(errors, testing::HasSubstr("Provisional"));
  EXPECT_EQ(answer["candidate"], "tiny mentions k=all");
  EXPECT_TRUE(answer["corpora"]["c"].contains("over_control"));
  EXPECT_EQ(answer, jsonOf("compare s --baseline 'tiny sentence' --candidate 'tiny mentions k=all'"));
  EXPECT_EQ(cachedShards(), 3 * 3);

  EXPECT_EQ(jsonOf("ask s --corpus c --encoder tiny --seeds 1,2"), answer);
  EXPECT_EQ(jsonOf("list s")["runs"].size(), 6);
}

TEST_F(Ask, ItGoesOnWithTheTaggersOfAnOlderStudy) {
  jsonOf("corpus add s c --task ner --train train --allow-overlap");
  jsonOf("train s --corpus c --encoder tiny --least-updates 0");
  EXPECT_EQ(jsonOf("ask s --corpus c --encoder tiny --seeds 1")["baseline"], "tiny sentence");
  EXPECT_EQ(jsonOf("list s")["runs"].size(), 3);
}

TEST_F(Ask, WhatCannotWorkIsRefusedBeforeAnythingTrains) {
  EXPECT_EQ(run("corpus add s c --task ner --train train --folds 13"), 2);
  EXPECT_THAT(errors, testing::HasSubstr("use at most --folds 12"));
  jsonOf("corpus add s c --task ner --train train --allow-overlap");
  EXPECT_EQ(run("ask s --corpus c", "HF_HOME=empty HF_HUB_CACHE=empty HF_HUB_OFFLINE=1"), 2);
  EXPECT_THAT(errors, testing::HasSubstr("--from-scratch"));
  EXPECT_EQ(run("train s --corpus c --encoder tiny --layers 1-3"), 2);
  EXPECT_THAT(errors, testing::HasSubstr("from 0 to 2"));
  EXPECT_TRUE(jsonOf("list s")["runs"].empty());
}

TEST(ProposedEncoder, FollowsTheLanguage) {
  EXPECT_EQ(proposedEncoder(splitFrom("The cat and the dog").text), "FacebookAI/roberta-base");
  EXPECT_EQ(proposedEncoder(splitFrom("Hij was er of hij is er").text), "FacebookAI/xlm-roberta-base");
  EXPECT_EQ(proposedEncoder(splitFrom("我们 在 北京 。").text), "google-bert/bert-base-chinese");
  EXPECT_EQ(proposedEncoder(splitFrom("私 は 東京 に 行く").text), "FacebookAI/xlm-roberta-base");
}

}  // namespace
}  // namespace tagscope
