#include "corpus/flowing_text.h"

#include "corpus/io/plain_text.h"
#include "corpus/offsets.h"
#include "corpus/tokenising.h"
#include "tests/support/support.h"

namespace tagscope {
namespace {

std::string flowed(const std::string& text) { return FlowingText(text, false).text(); }

TEST(FlowingText, JoinsFullLinesButNoHeadlineOrList) {
  EXPECT_EQ(flowed("Ferry news\nThe council was told on Friday by its clerk, Edda\r\nVoss, that the road over the hill "
                   "to the town of New\nHarbour is open.\n"),
            "Ferry news\nThe council was told on Friday by its clerk, Edda Voss, that the road over the hill to the "
            "town of New Harbour is open.\n");
  EXPECT_EQ(flowed("> The council was told on Friday by its clerk, Edda\n> Voss, that it is open.\nThanks"),
            "> The council was told on Friday by its clerk, Edda Voss, that it is open.\nThanks");
  for (const char* kept : {"Edda Voss\nTom Reed\n",
                           "The Royal Society for the Protection of Birds\nThe National Trust for Scotland and Wales\n",
                           "Please bring these, if you can, to the hall of St Olav\n- Cups and saucers\n"})
    EXPECT_EQ(flowed(kept), kept);
  EXPECT_EQ(flowed("市长昨天在会议上说，新的大桥将在明年春天于北\n京市郊建成。"),
            "市长昨天在会议上说，新的大桥将在明年春天于北京市郊建成。");
}

TEST(FlowingText, DropsOnlyTheHyphensThatBreakAWord) {
  EXPECT_EQ(flowed("in Den-\nmark and NOR-\nWAY, Fin\u00AD\nland"), "in Denmark and NORWAY, Finland");
  EXPECT_EQ(flowed("in\u00A0Den-\rmark"), "in\u00A0Denmark");
  EXPECT_EQ(flowed("Baden-\nBaden, Oslo-\nbased, 3-\nday, editor-\nin-chief"),
            "Baden-Baden, Oslo-based, 3-day, editor-in-chief");
  EXPECT_EQ(flowed("an e-mail or e-\nmail, pre-\nand post-war"), "an e-mail or e-mail, pre- and post-war");
}

TEST(FlowingText, TokensPointIntoTheWrittenText) {
  const std::string written = "\u200ETo Den-\r\nmark or Fin\u00ADland\u200B.";
  const Text text = tokenise(written);
  EXPECT_EQ(spell(text, {}), "To Denmark or Finland .");
  EXPECT_EQ(partOf(written, text.offsetsOf(1)), "Den-\r\nmark");
  EXPECT_EQ(partOf(written, text.offsetsOf(3)), "Fin\u00ADland");
  EXPECT_EQ(TokenHabits().respelt(tokenise("Shef\uFB01eld Zoe\u0308")).joined({0, 2}), "Sheffield Zoë");
}

TEST(FlowingText, SentencesAreFoundInLowerCaseAndNotAfterTitles) {
  EXPECT_EQ(tokenise("dr. voss left at 5 p.m. on foot. was it far? yes.\nthe end").sentenceCount(), 4);
  EXPECT_EQ(tokenise("It weighs approx. five tons. Col. Voss met Gov. Reed on Mt. Hood.").sentenceCount(), 2);
}

TEST(Spelling, TextUnlikeTheCorpusIsNamed) {
  const auto of = [](const std::string& sentence) {
    Spelling spelling;
    for (int i = 0; i < 10; ++i) spelling.add(tokenise(sentence));
    return spelling;
  };
  const Spelling news = of("Ann left for Oslo today.");
  EXPECT_EQ(of("Then Bob came home too.").unlike(news), "");
  EXPECT_THAT(of("then bob came home too.").unlike(news), testing::HasSubstr("hardly any capitals"));
  EXPECT_THAT(of("THEN BOB CAME HOME TOO.").unlike({}), testing::HasSubstr("hardly any small letters"));
  EXPECT_THAT(of("Потом Борис пришёл домой.").unlike(news), testing::HasSubstr("Cyrillic"));
  EXPECT_EQ(of("then bob came home too.").unlike(of("ann left for oslo today.")), "");
}

TEST(TablesToTag, GiveOneDocumentForEachRow) {
  const Scratch scratch;
  const auto texts = [&](const char* name, const std::string& bytes, const ReadOptions& options = {}) {
    std::vector<std::string> all;
    readPartsToTag({scratch.write(name, bytes)}, options, {}, [&](const TextPart& part) {
      for (int i = 0; i < std::max(1, part.text.documentCount()); ++i) all.push_back(part.text.document(i).text);
    });
    return all;
  };
  const auto rows = testing::ElementsAre("Ann left Oslo.", "", "Bob, too.");
  EXPECT_THAT(texts("a.csv", "stars,review\n1,Ann left Oslo.\n,\n3,\"Bob, too.\"\n\n"), rows);
  EXPECT_THAT(texts("b.CSV", "Stars;Review\r\n1;Ann left Oslo.\r\n2;\r\n3;Bob, too.\r\n"), rows);
  EXPECT_THAT(texts("t.csv", "sep=,\nReviews of May,\n\n,review\n0,Ann left Oslo.\n \n1,\n2,\"Bob, too.\"\n"), rows);
  EXPECT_THAT(texts("c.csv", "review\nAnn left Oslo.\n\"\"\n\"Bob, too.\"\n"), rows);
  EXPECT_THAT(texts("d.txt", "note\tsaid\nA far longer note than that\tAnn left Oslo.\nx\t\ny\tBob, too.\n",
                    {.layout = {.tokens = "said"}}),
              rows);
  EXPECT_THAT(texts("e.jsonl", "{\"text\": \"Ann left Oslo.\"}\n{\"text\": null}\n{\"text\": \"Bob, too.\"}\n"), rows);
  EXPECT_THAT(refusalOf([&] { texts("f.csv", "1,Ann left Oslo.\n2,Bob did too.\n"); }),
              testing::HasSubstr("f.csv:1: found no header"));
}

}  // namespace
}  // namespace tagscope
