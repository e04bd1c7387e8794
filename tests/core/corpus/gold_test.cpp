// Gold that nests, overlaps or has gaps, and its corrections.

#include "analysis/scores.h"
#include "base/strings.h"
#include "corpus/corrections.h"
#include "corpus/io/predictions.h"
#include "corpus/io/writers.h"
#include "corpus/search.h"
#include "tests/support/support.h"

namespace tagscope {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

class WholeGold : public testing::Test {
 protected:
  Split read(const std::string& bytes, const ReadOptions& options = {}) {
    return readCorpus({.test = scratch.write("in", bytes), .options = options}, report).test;
  }
  Split brat(const std::string& text, const std::string& annotations) {
    scratch.write("brat/a.txt", text);
    scratch.write("brat/a.ann", annotations);
    return readCorpus({.test = scratch / "brat"}, report).test;
  }
  static std::vector<std::string> mentionsOf(const Split& split) {
    return mapped<std::string>(split.gold.spans, [&](const Span& span) {
      const auto parts =
          mapped<std::string>(span.parts(), [&](const Span& part) { return split.text.joined(part.tokens()); });
      return split.gold.labels[span.label] + ":" + join(parts, "…");
    });
  }

  Scratch scratch;
  ReadReport report;
};

const std::vector<std::string> kBank{"ORG:Bank of Oslo", "LOC:Oslo", "LOC:Rome"};
const std::string kBankOffsets =
    R"({"text": "Bank of Oslo in Rome", "label": [[0, 12, "ORG"], [8, 12, "LOC"], [16, 20, "LOC"]]})";

TEST_F(WholeGold, NestedMentionsAreTheSameInEveryFormat) {
  const std::string conllu = R"(# global.Entity = eid-etype
1 Bank _ _ _ _ 0 _ _ Entity=(1-ORG
2 of _ _ _ _ 0 _ _ MSeg=E-mail
3 Oslo _ _ _ _ 0 _ _ Entity=(2-LOC)1)
4 in _ _ _ _ 0 _ _ MSeg=Australi-an
5 Rome _ _ _ _ 0 _ _ Entity=(3-LOC)
)";
  for (const std::string& file :
       {kBankOffsets, conllu, std::string("Bank B-ORG\nof I-ORG\nOslo I-ORG|B-LOC\nin O\nRome B-LOC\n"),
        std::string("Bank B-ORG O\nof I-ORG O\nOslo I-ORG B-LOC\nin O O\nRome B-LOC O\n")})
    EXPECT_EQ(mentionsOf(read(file)), kBank) << file;
}

TEST_F(WholeGold, ALayerMakesAFlatCorpus) {
  EXPECT_THAT(mentionsOf(read(kBankOffsets, {.layer = SpanLayer::Outer})), ElementsAre("ORG:Bank of Oslo", "LOC:Rome"));
  EXPECT_THAT(mentionsOf(read(kBankOffsets, {.layer = SpanLayer::Inner})), ElementsAre("LOC:Oslo", "LOC:Rome"));
  EXPECT_EQ(mostFlatSpans(read(kBankOffsets).gold.spans), 2);
}

TEST_F(WholeGold, EveryMentionComesBackFromAnExport) {
  const Split nested = read(kBankOffsets);
  EXPECT_EQ(mentionsOf(read(toConllDocuments(nested, Task::Ner))), kBank);
  const Split odd = brat("left and right arms, antihistamine",
                         "T1\tX 0 4;15 19\tleft arms\nT2\tX 9 19\tright arms\nT3\tY 25 34\thistamine\n");
  EXPECT_THAT(mentionsOf(odd), ElementsAre("X:left…arms", "X:right arms", "Y:antihistamine"));
  EXPECT_EQ(odd.gold.spans.back().lead, 4);
  EXPECT_EQ(read(toOffsetLines(odd.text, {odd.gold}, Task::Ner)).gold.spans, odd.gold.spans);
}

TEST_F(WholeGold, AMentionWithGapsIsRightOnlyWithAllItsFragments) {
  const Split gold = brat("left and right arms", "T1\tX 0 4;15 19\tleft arms\n");
  const auto isRight = [&](const std::string& spans) {
    const auto file = scratch.write("p", R"({"text": "left and right arms", "spans": [)" + spans + "]}");
    return readPredictions(file, gold, {}, report).tagging.spans == gold.gold.spans;
  };
  EXPECT_FALSE(isRight(R"({"start": 0, "end": 4, "label": "X"})"));
  EXPECT_FALSE(isRight(R"({"start": 0, "end": 19, "label": "X"})"));
  EXPECT_TRUE(isRight(R"({"start": 0, "end": 19, "label": "X", "fragments": [[0, 4], [15, 19]]})"));
  EXPECT_TRUE(brat("left arms", "T1\tX 0 4;5 9\tleft arms\n").gold.spans.front().fitsTokens());
}

TEST_F(WholeGold, ACorrectionReplacesWhatItTouchesUnlessTheGoldNests) {
  const Split flat = splitFrom("a/B-X b/I-X c/B-X d/B-X e");
  EXPECT_EQ(spell(flat.text, corrected(flat.text, flat.gold, Task::Ner, false, {{1, 3, "Y"}, {3, 4, "O"}})),
            "a b/B-Y c/I-Y d e");
  Split nested = read(kBankOffsets);
  nested.gold = corrected(nested.text, nested.gold, Task::Ner, true, {{2, 3, "ORG"}, {0, 1, "LOC"}});
  EXPECT_THAT(mentionsOf(nested), ElementsAre("LOC:Bank", "ORG:Bank of Oslo", "ORG:Oslo", "LOC:Rome"));
  const Split words = splitFrom("甲/B 乙/M 丙/E 丁/S", Task::Cws);
  EXPECT_EQ(spell(words.text, corrected(words.text, words.gold, Task::Cws, false, {{2, 4, ""}}), Task::Cws),
            "甲/B 乙/E 丙/B 丁/E");
}

TEST(Search, FindsWholeTokensInEverySplitWithTheirLabels) {
  const Corpus corpus{.train = splitFrom("China/B-LOC and Air/B-ORG China/I-ORG a.c"),
                      .test = splitFrom("CHINA/B-LOC china Chinatown/B-LOC abc")};
  EXPECT_THAT(countsByLabel(findInCorpus(corpus, {"china"})),
              testing::UnorderedElementsAre(Pair("LOC", 2), Pair("O", 1), Pair("part of ORG", 1)));
  EXPECT_EQ(findInCorpus(corpus, {"a.c"}).size(), 1);
  EXPECT_EQ(findInCorpus(corpus, {.text = "\\ba.c\\b", .isPattern = true}).size(), 2);
  EXPECT_THAT(refusalOf([&] { findInCorpus(corpus, {.text = "(", .isPattern = true}); }),
              HasSubstr("regular expression"));
}

}  // namespace
}  // namespace tagscope
