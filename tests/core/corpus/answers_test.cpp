// Predictions as language models and pipelines give them.

#include "base/random.h"
#include "base/strings.h"
#include "corpus/alignment.h"
#include "corpus/rewording.h"
#include "tests/support/reading.h"

namespace tagscope {
namespace {

using testing::HasSubstr;

class Answers : public ReadingTest {
 protected:
  /// The mentions as "TEXT/LABEL", with "?" for one that the text lacks, and then the flaws.
  std::string found(const std::filesystem::path& file, const std::string& goldFile) {
    const Split split = splitFromPath(scratch.write("gold.jsonl", goldFile));
    const Prediction prediction = readPredictions(file, split, {}, report);
    std::vector<std::string> parts;
    for (const Span& span : prediction.tagging.spans) {
      const int sentence = split.text.sentenceOf(span.begin);
      const Passage passage = passageOf(split.text, {sentence}, Task::Ner, ' ');
      parts.push_back(fmt::format(
          "{}/{}",
          span.trail < 0 ? "?" : partOf(passage.text, bytesOf(span, passage, split.text.tokensOf(sentence).begin)),
          prediction.tagging.labels[span.label]));
    }
    for (const auto& [name, count] : prediction.effort.flaws.byName())
      parts.push_back(fmt::format("{}={}", name, count));
    return join(parts, ", ");
  }
  std::string foundIn(const std::string& bytes) { return found(scratch.write("answers", bytes), gold); }
  /// Of one text, and the strings that a system listed for it.
  std::string placed(const std::string& text, const std::string& strings) {
    const std::string start = R"({"text": ")" + text + R"(", "entities": )";
    return found(scratch.write("answers", start + R"({"X": [)" + strings + "]}}"), start + "[]}");
  }

  const std::string gold =
      R"({"id": "a", "text": "Mira Holt left Brevik today.", "entities": [[0, 9, "PER"], [15, 21, "LOC"]]}
{"id": "b", "text": "Nothing happened all week.", "entities": []}
{"id": "c", "text": "Then Ødegård’s ferry reached Brevik again.", "entities": [[5, 12, "PER"], [29, 35, "LOC"]]}
)";
  const std::string all = "Mira Holt/PER, Brevik/LOC, Ødegård/PER, Brevik/LOC";
};

TEST_F(Answers, NeedNotRepeatTheirTexts) {
  EXPECT_EQ(foundIn(R"({"id": "c", "entities": [[5, 12, "PER"], [29, 35, "LOC"]]}
{"id": "a", "entities": [[0, 9, "PER"], [15, 21, "LOC"]]})"),
            all + ", left_out=1");
  EXPECT_EQ(
      foundIn(
          R"({"a": {"PER": ["Mira Holt"], "LOC": ["Brevik"]}, "b": [], "c.txt": [["Ødegård", "PER"], ["Brevik", "LOC"]], "z": []})"),
      all + ", foreign=1");
  EXPECT_EQ(foundIn(R"({"doc_id": "a", "PER": ["Mira Holt"], "LOC": ["Brevik"]}
{"doc_id": "b", "PER": [], "LOC": []}
{"doc_id": "c", "PER": ["Ødegård"], "LOC": ["Brevik"]})"),
            all);
  EXPECT_EQ(foundIn(R"({"id": "a", "response": "Sorry."}
{"id": "b", "response": "[]"}
{"id": "c", "response": "Then <PER>Ødegård</PER>'s ferry reached Brevik again."})"),
            "Ødegård/PER, no_list=1");
  EXPECT_EQ(
      foundIn(
          R"([[], [], [{"entity": "B-PER", "word": "ø", "start": 5, "end": 6}, {"entity": "I-PER", "word": "##degard", "start": 6, "end": 12}]])"),
      "Ødegård/PER");
  EXPECT_THAT(refusalOf([&] { foundIn(R"([[], [{"entity_group": "PER", "start": 5, "end": 12}]])"); }),
              HasSubstr("has 2 answers with no text and no ids, but the corpus has 3 documents"));
  EXPECT_THAT(refusalOf([&] { foundIn(R"({"id": "x", "entities": [[0, 4, "PER"]]})"); }),
              HasSubstr("the corpus has no document \"x\""));
}

TEST_F(Answers, ARequestThatFailedFoundNothing) {
  EXPECT_EQ(
      foundIn(
          R"({"id": "a", "text": "Mira Holt left Brevik today.", "entities": [{"text": "Brevik", "label": "LOC", "start": null, "end": 3}]}
{"id": "b", "text": "Nothing happened all week.", "entities": null}
{"id": "c", "error": "timeout"})"),
      "Brevik/LOC, no_list=1");
}

TEST_F(Answers, MayBeATableOfMentions) {
  EXPECT_EQ(foundIn("id,text,mention,label\na,Mira Holt left Brevik today.,Brevik,LOC\nc,Then Ødegård’s ferry reached "
                    "Brevik again.,Ødegård,PER\n"),
            "Brevik/LOC, Ødegård/PER, left_out=1");
  EXPECT_THAT(refusalOf([&] { foundIn("{\"id\": \"a\", \"entities\": []}\n{\"id\": \"a\", \"entities\": []}"); }),
              HasSubstr("answers:2: found a second answer"));
  for (const char* table : {"pmid,type,start,end\na,PER,0,9\nc,PER,5,12\na,LOC,15,21\nc,LOC,29,35\n",
                            "Run 7\nID;Type;Start;End;Text\na;PER;0;9;Mira "
                            "Holt\n;LOC;15;21;Brevik\n\nc;PER;5;12;Ødegård\n;LOC;29;35;Brevik\n",
                            "id\ttext\tlabel\na\tMira Holt\tPER\na\tBrevik\tLOC\nc\tØdegård\tPER\nc\tBrevik\tLOC\n"})
    EXPECT_EQ(foundIn(table), all + ", left_out=1") << table;
}

TEST_F(Answers, MayBeFoldersWithoutAllTheirTexts) {
  makeFolder(scratch / "ann");
  scratch.write("ann/a.ann", "T1\tPER 0 9\tMira Holt\nT2\tLOC 16 22\tBrevik\n");
  scratch.write("ann/c.ann", "T1\tPER 5 12\tØdegård\nT2\tLOC 29 35\tBrevik\n");
  EXPECT_EQ(found(scratch / "ann", gold), all + ", left_out=1, miscounted=1");
  makeFolder(scratch / "marked");
  scratch.write("marked/a.txt", "Here you are: <PER>Mira Holt</PER> left <LOC>Brevik</LOC> today\n");
  scratch.write("marked/b.txt", "Nothing happened <ORG>all week.\n");
  scratch.write("marked/c.txt", "Then <PER>Ødegård</PER>'s ferry reached <LOC>Brevik</LOC> again.\n");
  EXPECT_EQ(found(scratch / "marked", gold), all + ", incomplete=1, reworded=2");
}

TEST_F(Answers, InlineTagsFollowTheTextThroughItsRewording) {
  EXPECT_EQ(foundIn("<PER>Mira Holt</PER> left <LOC>Brevik</LOC> today.\nThen <PER>Ødegård</PER>’s ferry reached "
                    "<LOC>Brevik</LOC> again, says <PER>Bo</PER>."),
            "Mira Holt/PER, Brevik/LOC, Ødegård/PER, Brevik/LOC, ?/PER, invented=1, left_out=1, reworded=1");
  EXPECT_THAT(refusalOf([&] { foundIn("<PER>Bo</PER> sang in <LOC>Rome</LOC> for some other people."); }),
              HasSubstr("but the corpus has"));
}

TEST_F(Answers, TheQuoteWinsOverItsOffsets) {
  const std::string start = R"({"text": "Bo met Bo and the US in Rome.", "entities": )";
  EXPECT_EQ(
      found(
          scratch.write(
              "answers",
              start +
                  R"([{"text": "Bo", "label": "A", "start": 1, "end": 3}, {"text": "Bo", "label": "B", "start": 2, "end": 4}, )"
                  R"({"mention": "Rome", "label": "C", "start": 60, "end": 64}, {"name": "United States", "label": "D", "start": 18, "end": 20}, {"text": "Oslo", "label": "E", "start": 24, "end": 28}]})"),
          start + "[]}"),
      "Bo/A, Bo/B, US/D, Rome/C, ?/E, invented=1, miscounted=3");
}

TEST_F(Answers, AStringMatchesLooselyOnlyWhereTheTextLacksItAsItIsSpelt) {
  EXPECT_EQ(placed("They told us of the US.", R"("US", "US")"), "US/X");
  EXPECT_EQ(placed("Ask O’Hara or Zoë in STRASSE.", R"("o'hara", "Zoe\u0308", "Straße")"),
            "O’Hara/X, Zoë/X, STRASSE/X, respelt=3");
  EXPECT_EQ(placed("Annual dues for Zoë.", R"("Ann", "Zoe")"), "?/X, ?/X, invented=2");
  EXPECT_EQ(placed("سافر ببغداد أمس.", R"("بغداد")"), "بغداد/X, respelt=1");
  EXPECT_EQ(placed("เขาไปเชียงใหม่แล้ว", R"("เชียงใหม่")"), "เชียงใหม่/X");
}

TEST_F(Answers, AFileThatIsMostlyFlawedIsRefused) {
  std::string texts, failed, invented;
  for (int i = 0; i < 5; ++i) {
    const std::string start = fmt::format(R"({{"id": "d{0}", "text": "Bo ran {0} miles.", )", i);
    texts += start + "\"entities\": [[0, 2, \"PER\"]]}\n";
    failed += start + (i < 2 ? R"("response": "[[\"Bo\", \"PER\"]]"})" : R"("response": "No."})") + '\n';
    invented += start + fmt::format("\"entities\": [[\"{}\", \"PER\"]]}}\n", i < 2 ? "Bo" : "Al");
  }
  for (const auto& [file, cause] : {std::pair(failed, "3 of its 5 answers hold no list"),
                                    {invented, "3 of its mentions, which is most"},
                                    {texts.substr(0, texts.find('\n')), "no answer for 4 of the 5 documents"},
                                    {R"({"id": "d0", "entities": [[1, 4, "A"], [4, 5, "A"], [10, 12, "A"]]}
{"id": "d1", "entities": []}
{"id": "d2", "entities": []})",
                                     "most of its offsets cut through the words"}})
    EXPECT_THAT(refusalOf([&] { found(scratch.write("answers", file), texts); }), HasSubstr(cause));
}

TEST_F(Answers, FlawedGoldIsRefusedUnlessItIsToBeLeftOut) {
  for (const char* flawed :
       {R"([["Al", "PER"]])", R"([["bo", "PER"]])", R"([{"start": 0, "end": 2}])", R"([[0, 70, "PER"]])"}) {
    const std::string file = gold + R"({"id": "d", "text": "Bo ran.", "entities": )" + flawed + "}\n";
    EXPECT_THAT(refusal(file), testing::AllOf(HasSubstr("in:4: "), HasSubstr("skip-flawed")));
    EXPECT_EQ(splitIn(file, {.skipFlawed = true}).text.documentCount(), 3);
    EXPECT_THAT(report.warnings, testing::Contains(HasSubstr("in:4: 1 record had a flaw, and had to be left out")));
  }
  EXPECT_EQ(read(R"({"tokens": ["Bo", "ran"], "tags": ["B-PER"]}
{"tokens": ["Al", "sat"], "tags": ["B-PER", "O"]})",
                 {.skipFlawed = true}),
            "Al/B-PER sat");
}

TEST(Rewording, EveryMentionThatIsKeptFindsItsOwnPlace) {
  Random random(7);
  for (int trial = 0; trial < 200; ++trial) {
    std::string original, copy;
    std::vector<std::pair<Range, Range>> mentions;
    for (int i = 0; i < 120; ++i) {
      if (i % 12 == 5) {
        const auto add = [](std::string& text) {
          return Range{static_cast<int>(text.size()), static_cast<int>((text += "Brevik ").size()) - 1};
        };
        mentions.emplace_back(add(copy), add(original));
      }
      const std::string word = fmt::format("w{} ", random.below(500));
      original += word;
      const auto change = random.below(25);
      copy += change == 0 ? "" : change == 1 ? word + "indeed, " : word;
    }
    Rewording rewording(copy, original);
    for (const auto& [inCopy, inOriginal] : mentions)
      ASSERT_EQ(rewording.place(inCopy), inOriginal) << copy << '\n' << original;
  }
}

}  // namespace
}  // namespace tagscope
