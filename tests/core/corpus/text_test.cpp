#include "base/json.h"
#include "base/strings.h"
#include "corpus/io/plain_text.h"
#include "corpus/offsets.h"
#include "corpus/tokenising.h"
#include "tests/support/support.h"

namespace tagscope {
namespace {

TEST(Strings, CaseIsFoldedAsUnicodeSays) {
  EXPECT_EQ(foldCase("Straße ΟΔΟΣ"), "strasse οδοσ");
  EXPECT_EQ(capitalised("éCOLE"), "École");
  EXPECT_EQ(normalisedWord("B-52"), "b-00");
}

TEST(Strings, NumbersNeverShowASignedZero) {
  EXPECT_EQ(signedDecimal(-0.004, 2), "0.00");
  EXPECT_EQ(signedDecimal(0.004, 2), "0.00");
  EXPECT_EQ(signedDecimal(0.006, 2), "+0.01");
  EXPECT_EQ(withCommas(-123'456), "-123,456");
}

TEST(Strings, AnUnknownNameGetsTheNearest) {
  EXPECT_EQ(unknownName("corpus", "nwes", {"web", "news"}),
            "there is no corpus \"nwes\" (did you mean \"news\"?); choose \"web\" or \"news\"");
}

TEST(PlainText, IsSplitIntoSentencesAndWords) {
  EXPECT_EQ(spell(tokenise("A headline\nMr. Lee's dog ran\naway, fast. It cost 3.50!", {}), {}),
            "A headline | Mr . Lee 's dog ran away , fast . | It cost 3.50 !");
  EXPECT_EQ(spell(tokenise("我爱北京。 好", {.splitsCharacters = true}), {}), "我 爱 北 京 。 | 好");
  EXPECT_EQ(spell(tokenise("Ask Ben. Max knows Dr. Long. OK. Go"), {}),
            "Ask Ben . | Max knows Dr . Long . | OK . | Go");
  EXPECT_EQ(tokenise(" \n\t").tokenCount(), 0);
}

TEST(PlainText, IsToldFromACorpusFile) {
  const Scratch scratch;
  const auto read = [&](const std::string& bytes) { return spell(readTextToTag(scratch.write("in", bytes), {}), {}); };
  EXPECT_EQ(read("U.S. B-LOC\nwins O\n\nYes O\n"), "U.S. wins | Yes");
  EXPECT_EQ(read("Ann\nran\n\nYes\n"), "Ann ran | Yes");
  EXPECT_EQ(read("Ann ran home.\nBob did too.\n"), "Ann ran home . | Bob did too .");
  EXPECT_EQ(read("Ann ran home\nBob did too\n"), "Ann ran home | Bob did too");
  EXPECT_EQ(read("Trips to USA\nSee the UK\nBuilt in 1999\n"), "Trips to USA | See the UK | Built in 1999");
  EXPECT_THAT(read("Use it\n```\n{\"a\": 1}\n```\nThen run\n"), testing::EndsWith("Then run"));
  EXPECT_EQ(read("# Buy these\nMilk\nEggs\n\nTea\n"), "# Buy these | Milk | Eggs | Tea");
  EXPECT_EQ(read(R"(["Ann ran.", "Bob did too."])"), "Ann ran . || Bob did too .");
  EXPECT_THAT(refusalOf([&] { read("{\"Hi\" she said}\nand left\n"); }), testing::HasSubstr("use --format text"));
  EXPECT_THAT(readPartsToTag({scratch.write("in", "# by hand\nAnn B-PER\nran O\n")}, {}, {}, [](const TextPart&) {}),
              testing::Contains(testing::HasSubstr("in:1: 1 line started with")));
  EXPECT_EQ(read("Words, tags\nMore of them\n"), "Words , tags | More of them");
  EXPECT_EQ(read("Ann\tleft early\nBob\tstayed on\n"), "Ann left early | Bob stayed on");
  EXPECT_EQ(read("{\"id\": \"a\", \"text\": \"Ann ran.\"}\n{\"id\": \"b\", \"text\": \"Yes\"}\n"), "Ann ran . || Yes");
}

TEST(PlainText, IsCutAsItsCorpusWas) {
  const auto cutLike = [](const std::string& sentence, const std::string& text) {
    Corpus corpus{.train = splitFrom(sentence + " | " + sentence + " | it is so")};
    return spell(tokenise(text, TokenHabits::fromJson(TokenHabits::of(corpus).toJson())), {});
  };
  const std::string text = "Dr. Lee’s well-read son didn't pay 3.50.";
  EXPECT_EQ(cutLike("Mr. Ray 's all-in bet did n't pay .", text), "Dr. Lee ’s well-read son did n't pay 3.50 .");
  EXPECT_EQ(cutLike("Dr . Lee's all - in bet didn't pay .", text), "Dr . Lee’s well - read son didn't pay 3.50 .");
  EXPECT_EQ(cutLike("#go @bo :) | @al is #fun", "@ana_b #BigDay (http://example.org/a?b=1) :)"),
            "@ana_b #BigDay ( http://example.org/a?b=1 ) :)");
  EXPECT_EQ(cutLike("a non-stop well - made all - new 5 km run on the 4th", "non-native editor-in-chief 12KM 7th"),
            "non-native editor - in - chief 12 KM 7th");
  EXPECT_EQ(cutLike("a well-made 5km run", "editor-in-chief 12km bbc.co.uk."), "editor-in-chief 12km bbc.co.uk .");
  EXPECT_EQ(cutLike("Mr. Ray left .", "J.M. Lee and K. Holt met Joe. So did I. Ask Oak Inc.."),
            "J.M. Lee and K. Holt met Joe . | So did I . Ask Oak Inc. .");
  EXPECT_EQ(cutLike("it s a cat | it 's a dog | it 's a rat | its tail is n't | its ear is", "Its a cat with its tail"),
            "It s a cat with its tail");
}

/// Without what a reader may pass over.
std::string lettersOf(std::string_view text) {
  std::string letters;
  for (const std::string_view each : characters(text))
    letters += isBlank(firstCodePoint(each)) || each == "\u200B" || each == "-" ? "" : each;
  return letters;
}

TEST(PlainText, LosesNoLetter) {
  const std::vector<std::string> bits{"a",       "Zoë",    "n't",    "'s",     "’",      ".",   "...",  "-",
                                      "3",       "@",      "#",      "_",      " ",      " ",   "\n",   "\r\n",
                                      "\t",      "\u00A0", "\u200B", "\u200D", "\u0301", "😀",  "北京", "ก",
                                      "http://", "www.",   "dont",   "(",      "\"",     "\x01"};
  const TokenHabits learnt =
      TokenHabits::of({.train = splitFrom("do n't do nt do nt a-a 's 's @a 3.3 ... a. 3 a 3 a")});
  Random random(5);
  for (int round = 0; round < 1'500; ++round) {
    std::string text;
    for (int i = random.below(25); i > 0; --i) text += random.pick(bits);
    const Text cut = tokenise(text, round % 3 == 0 ? learnt : TokenHabits{.splitsCharacters = round % 3 == 1});
    ASSERT_EQ(lettersOf(cut.joined({0, cut.tokenCount()}, "")), lettersOf(text)) << text;
    for (int i = 0; i < cut.tokenCount(); ++i)
      ASSERT_EQ(lettersOf(partOf(text, cut.offsetsOf(i))), lettersOf(cut.token(i))) << text;
  }
}

TEST(PlainText, ComesInPartsThatMakeUpAllOfIt) {
  const Scratch scratch;
  for (const char* piece : {"Zoë ran home.\r\n", "Zoë-went-on-and-on "}) {
    std::string text, again;
    while (text.size() < 600'000) text += piece;
    int parts = 0;
    readPartsToTag({scratch.write("in", text)}, {}, {}, [&](const TextPart& part) {
      EXPECT_EQ(part.offset, OffsetMap(again).length());
      again += part.text.document(0).text;
      ++parts;
    });
    EXPECT_GT(parts, 2);
    EXPECT_TRUE(again == text);
  }
}

}  // namespace

}  // namespace tagscope
