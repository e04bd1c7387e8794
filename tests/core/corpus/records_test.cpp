#include "base/strings.h"
#include "corpus/io/writers.h"
#include "tests/support/reading.h"

namespace tagscope {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;

class Records : public ReadingTest {
 protected:
  static constexpr const char* kRight = "Mia/B-PER Holt/I-PER left Oslo/B-LOC .";
  static constexpr const char* kGold = "Mia B-PER\nHolt I-PER\nleft O\nOslo B-LOC\n. O\n";

  static std::string textWith(const std::string& fields) {
    return R"({"text": "Mia Holt left Oslo.", )" + fields + "}\n";
  }
  static std::string tokensWith(const std::string& fields) {
    return R"({"tokens": ["Mia", "Holt", "left", "Oslo", "."], )" + fields + "}\n";
  }
};

TEST_F(Records, SpansAreFoundByTheirShapeUnderAnyName) {
  for (
      const char* spans :
      {R"("found": [[0, 8, "PER"], [14, 18, "LOC"]])", R"("found": [["PER", 0, 8], ["LOC", 14, 18]])",
       R"("x": [{"entity_type": "PER", "start": 0, "end": 8}, {"entity_type": "LOC", "start": 14, "end": 18}])",
       R"("x": [{"type": "PER", "pos": [0, 8]}, {"type": "LOC", "pos": ["14", "18"]}])",
       R"("x": [{"type": "PER", "offset": 0, "length": 8}, {"type": "LOC", "offset": 14, "length": 4}])",
       R"("x": {"start": [0, 14], "end": [8, 18], "label": ["PER", "LOC"]})",
       R"("label": {"PER": {"Mia Holt": [[0, 7]]}, "LOC": {"Oslo": [[14, 17]]}})",
       R"("spans": {"sc": [{"start": 0, "end": 8, "label": "PER"}, {"start": 14, "end": 18, "label": "LOC"}]})",
       R"x("entities": "[(0, 8, 'PER'), (14, 18, 'LOC')]", "weight": NaN)x",
       R"("entities": {"PER": ["Mia Holt"], "LOC": ["Oslo"]})",
       R"("x": [{"label": ["PER"], "points": [{"start": 0, "end": 8}]}, {"label": ["LOC"], "points": [{"start": 14, "end": 18}]}])",
       R"("x": [{"labels": [{"value": "PER"}], "start": 0, "end": 8}, {"labels": [{"value": "LOC"}], "start": 14, "end": 18}])",
       R"("job": {"annotations": {"labels": [{"label": "PER"}], "entities": [[0, 8, "PER"], [14, 18, "LOC"]]}})",
       R"("x": [{"cui": "PER", "value": "Mia Holt", "start": 0, "end": 8}, {"cui": "LOC", "value": "Oslo", "start": 14, "end": 18}])",
       R"("start": [0, 14], "end": [8, 18], "label": ["PER", "LOC"])"})
    EXPECT_EQ(read(textWith(spans)), kRight) << spans;
}

TEST_F(Records, TheTextIsTheFieldThatTheSpansFit) {
  EXPECT_EQ(read(R"({"masked": "[GIVEN_NAME_1] left [CITY_1].", "source": "Mia Holt left Oslo.", "privacy": )"
                 R"([{"value": "Mia Holt", "start": 0, "end": 8, "label": "PER"}, [14, 18, "LOC"]]})"),
            kRight);
  EXPECT_THAT(report.notes, Contains(HasSubstr("text in \"source\"")));
}

TEST_F(Records, ATableMayHaveARowForEachMention) {
  EXPECT_EQ(read("text,start,end,label\nMia Holt left Oslo.,0,8,PER\nNo one did.,,,\nMia Holt left Oslo.,14,18,LOC\n"),
            std::string(kRight) + " || No one did .");
  EXPECT_EQ(read("text,start,end,label\nMia,0,3,B-PER\nHolt,4,8,I-PER\nleft,9,13,O\nOslo,14,18,B-LOC\n.,18,19,O\n"),
            kRight);
}

TEST_F(Records, MayLieAtAnyDepth) {
  const std::string record = textWith(R"("entities": [[0, 8, "PER"], [14, 18, "LOC"]])");
  EXPECT_EQ(read(R"({"version": 2, "export": {"examples": [)" + record + "]}}"), kRight);
  EXPECT_EQ(read(R"({"rows": [{"row_idx": 0, "row": )" + record + "}]}"), kRight);
  EXPECT_EQ(splitIn(R"({"projects": [{"id": 4, "documents": [)" + record + "," + record + "]}]}").text.documentCount(),
            2);
  EXPECT_EQ(
      read(
          R"({"passages": [{"text": ["Hello."], "offsets": [[0, 6]]}, {"text": ["Mia left."], "offsets": [[7, 16]]}], )"
          R"("entities": [{"type": "PER", "text": ["Mia"], "offsets": [[7, 10]]}]})"),
      "Hello . | Mia/B-PER left .");
}

TEST_F(Records, TheUnitIsTheOneThatFits) {
  EXPECT_EQ(read(tokensWith(R"("ner": [{"index": [0, 1], "type": "PER"}, {"index": [3], "type": "LOC"}])")), kRight);
  const Split gap = splitIn(tokensWith(R"("ner": [{"index": [0, 1, 3], "type": "PER"}, {"index": [4], "type": "X"}])"));
  EXPECT_EQ(gap.gold.spans.at(0).parts().size(), 2);
  EXPECT_EQ(read(tokensWith(R"("ner": [[0, 1, "PER"], [3, 3, "LOC"]])")), kRight);
  EXPECT_THAT(report.notes, Contains(HasSubstr("offsets in tokens, with the end included")));
  EXPECT_EQ(read(tokensWith(R"("ner": [[0, 2, "PER"], [3, 4, "LOC"]])")), kRight);
  EXPECT_EQ(read(tokensWith(R"("text": "Mia Holt left Oslo.", "ner": [[0, 2, "PER"], [3, 4, "LOC"]])")), kRight);
  EXPECT_EQ(read(tokensWith(R"("ner": [[0, 8, "PER"], [14, 18, "LOC"]])")), kRight);
}

TEST_F(Records, TwoReadingsAreRefusedWithOptionsThatHelp) {
  const std::string either = tokensWith(R"("ner": [[0, 2, "PER"]])");
  EXPECT_THAT(refusal(either), AllOf(HasSubstr("--span-unit tokens,"), HasSubstr("--span-unit tokens-inclusive")));
  EXPECT_EQ(read(either, {.layout = {.spanUnit = SpanUnit{true, false}}}), "Mia/B-PER Holt/I-PER left Oslo .");
  EXPECT_EQ(read(either, {.layout = {.spanUnit = SpanUnit{true, true}}}), "Mia/B-PER Holt/I-PER left/I-PER Oslo .");

  const std::string two = textWith(R"("ann": [[0, 8, "PER"]], "bo": [[14, 18, "LOC"]])");
  EXPECT_THAT(refusal(two), AllOf(HasSubstr("\"ann\" or in \"bo\""), HasSubstr("--tag-field")));
  EXPECT_EQ(read(two, {.layout = {.tags = "bo"}}), "Mia Holt left Oslo/B-LOC .");
  EXPECT_THAT(refusal(textWith(R"("year": 1999)")), HasSubstr("\"text, year\", but none for the spans"));
}

TEST_F(Records, PredictionsBesideTheGoldAreTheOnesScored) {
  const std::string both =
      textWith(R"("entities": [[0, 8, "PER"], [14, 18, "LOC"]], "pred_entities": [[0, 3, "PER"]])");
  EXPECT_EQ(predicted(kGold, both), "Mia/B-PER Holt left Oslo .");
  EXPECT_EQ(predicted("", both), "Mia/B-PER Holt left Oslo .");
  EXPECT_EQ(spell(scored("", both).split), kRight);
  EXPECT_EQ(read(both), kRight);
  EXPECT_EQ(predicted("", "token,annotation,prediction\nMia,PER,O\nleft,O,O\nOslo,LOC,LOC\n"), "Mia left Oslo/B-LOC");
}

TEST_F(Records, TheGoldInOneFormIsNotScoredWhereAnotherFormDiffers) {
  const auto fileWith = [](const std::string& tags, const std::string& spans) {
    return tokensWith(fmt::format(R"("text": "Mia Holt left Oslo.", {}, {})", tags, spans));
  };
  const std::string tags = R"("ner_tags": ["B-PER", "I-PER", "O", "B-LOC", "O"])",
                    spans = R"("entities": [[0, 8, "PER"], [14, 18, "LOC"]])";
  for (const std::string& file :
       {fileWith(tags, R"("mine": [[0, 3, "PER"]])"), fileWith(R"("mine": ["B-PER", "O", "O", "O", "O"])", spans)}) {
    EXPECT_THAT(refusalOf([&] { scored(kGold, file); }), HasSubstr("which equals the gold, or in \"mine\""));
    EXPECT_EQ(predicted(kGold, file, {.layout = {.tags = "mine"}}), "Mia/B-PER Holt left Oslo .");
  }
  EXPECT_EQ(predicted(kGold, fileWith(tags, spans)), kRight);
  EXPECT_EQ(predicted("", "token pred gold\nMia O B-PER\nOslo B-LOC B-LOC\n"), "Mia Oslo/B-LOC");
}

TEST_F(Records, WhatModelsWriteIsRead) {
  EXPECT_EQ(
      predicted(kGold,
                textWith(R"("reply": "Here:\n```json\n{\"PER\": [\"Mia Holt\"], \"LOC\": [\"Oslo\"]}\n```\nMore?")")),
      kRight);
  EXPECT_EQ(predicted(kGold, "text,found\nMia Holt left Oslo.,\"[(0, 8, 'PER'), (14, 18, 'LOC')]\"\n"), kRight);
  EXPECT_EQ(predicted(kGold, R"([["B-PER", "I-PER", "O", "B-LOC", "O"]])"), kRight);
  EXPECT_EQ(
      predicted(
          kGold,
          textWith(
              R"("entities": [{"entity": "B-PER", "word": "Mia", "start": 0, "end": 3}, )"
              R"({"entity": "I-PER", "word": "Ho", "start": 4, "end": 6}, {"entity": "I-PER", "word": "##lt", "start": 6, "end": 8}, )"
              R"({"entity": "B-LOC", "word": "oslo", "start": 14, "end": 18}])")),
      kRight);
  EXPECT_EQ(predicted(kGold, "[CLS] O\nMia B-PER\nHo I-PER\n##lt O\nleft O\nOslo B-LOC\n. O\n[SEP] O\n"), kRight);
  EXPECT_EQ(predicted(kGold, "Mia LABEL_1\nHolt LABEL_2\nleft LABEL_0\nOslo LABEL_3\n. LABEL_0\n",
                      {.labels = "O,B-PER,I-PER,B-LOC"}),
            kRight);
  EXPECT_EQ(predicted("", R"({"tokens": ["<s>", "Mia", "left"], "labels": [-100, 1, 0], "predictions": [1, 0, 1]})",
                      {.labels = "O,B-PER"}),
            "Mia left/B-PER");
}

TEST_F(Records, AFenceOrACommentAroundJsonIsLeftOut) {
  const std::string line = textWith(R"("entities": [[0, 8, "PER"], [14, 18, "LOC"]])");
  for (const std::string& file : {"```json\n" + line + "```\n", "// by a model\n" + line, "```\n[\n" + line + "]\n```"})
    EXPECT_EQ(read(file), kRight) << file;
}

TEST_F(Records, NumberedTagsMayHaveAPoint) {
  const ReadOptions options{.labels = "O,B-PER"};
  EXPECT_EQ(read(R"({"tokens": ["<s>", "Mia", "left"], "tags": [-100.0, 1.0, 0.0]})", options), "Mia/B-PER left");
  EXPECT_EQ(read("word,tag\nMia,1.0\nleft,0.0\n", options), "Mia/B-PER left");
  EXPECT_THAT(refusal("word,tag\nMia,1.0\nleft,0.0\n"), HasSubstr("--labels"));
}

TEST_F(Records, AStringOrAQuoteMayBeSpacedAndComposedOtherwiseThanItsText) {
  for (const char* blank : {"\\n", "\u00A0", "  "})
    EXPECT_EQ(predicted(kGold, fmt::format(R"({{"text": "Mia{}Holt left Oslo.", "entities": {}}})", blank,
                                           R"({"PER": ["Mia Holt"], "LOC": ["Oslo"]})")),
              kRight);
  EXPECT_EQ(
      read(R"({"text": "Zoe\u0308 left", "spans": [{"start": 0, "end": 4, "text": "Zo\u00eb", "label": "PER"}]})"),
      "Zoe\u0308/B-PER left");
}

TEST_F(Records, AStringThatTheTextLacksCountsAsWrong) {
  const ScoredText text =
      scored("Mia B-PER\nleft O\n", R"({"text": "Mia left", "entities": [{"text": "Bob", "label": "PER"}]})");
  ASSERT_EQ(text.predicted.spans.size(), 1);
  EXPECT_FALSE(text.predicted.spans[0].hasBoundsOf(text.split.gold.spans[0]));
  EXPECT_THAT(report.warnings, Contains(HasSubstr("no place in the text")));
}

TEST_F(Records, TablesAndPandasLayoutsGiveTheSame) {
  for (
      const char* file :
      {"Sentence,Tags\nMia Holt left Oslo .,B-PER I-PER O B-LOC O\n",
       "sentence,word_labels\nMia Holt left Oslo .,\"B-PER,I-PER,O,B-LOC,O\"\n",
       "```csv\nword,tag\nMia,B-PER\nHolt,I-PER\nleft,\nOslo,B-LOC\n.,\n```\n",
       "id, text, label\n1, Mia Holt left Oslo., \"[(0, 8, 'PER'), (14, 18, 'LOC')]\"\n",
       "id,text,label\n1,\"Mia\r\nHolt left Oslo.\",\"[[0, 9, \"\"PER\"\"], [15, 19, \"\"LOC\"\"]]\"\n",
       R"({"tokens": {"0": ["Mia", "Holt", "left", "Oslo", "."]}, "tags": {"0": ["B-PER", "I-PER", "O", "B-LOC", "O"]}})",
       R"({"columns": ["tokens", "tags"], "data": [[["Mia", "Holt", "left", "Oslo", "."], ["B-PER", "I-PER", "O", "B-LOC", "O"]]]})",
       R"({"token": "Mia", "tag": "B-PER"}
{"token": "Holt", "tag": "I-PER"}
{"token": "left", "tag": "O"}
{"token": "Oslo", "tag": "B-LOC"}
{"token": ".", "tag": "O"})"})
    EXPECT_EQ(read(file), kRight) << file;
  EXPECT_THAT(refusal("id,tag\n1,B-PER\n2,O\n"), HasSubstr("--token-field"));
}

TEST_F(Records, TextsThatNobodyAnnotatedAreNotGold) {
  EXPECT_EQ(
      read(R"([{"id": 1, "text": "Bo ran."}, {"id": 2, "annotation_id": 5, "text": "Mia Holt left Oslo.", "ner": )"
           R"([{"start": 0, "end": 8, "labels": ["PER"]}, {"start": 14, "end": 18, "labels": ["LOC"]}]}])"),
      kRight);
  EXPECT_THAT(report.warnings, Contains(HasSubstr("1 record had not been annotated")));
  EXPECT_THAT(refusal(textWith(R"("label": [])")), HasSubstr("has no spans, so nothing could be scored"));
  EXPECT_EQ(read("{\"text\": \"Hi.\"}\n" + textWith(R"("label": [[0, 8, "PER"], [14, 18, "LOC"]])")),
            std::string("Hi . || ") + kRight);
}

TEST_F(Records, MarkupIsRead) {
  EXPECT_EQ(read("<ENAMEX TYPE=\"PER\">Mia Holt</ENAMEX> left <ENAMEX TYPE=\"LOC\">Oslo</ENAMEX>.\n"), kRight);
  EXPECT_EQ(read("<START:PER> Mia Holt <END> left <START:LOC> Oslo <END> .\n"), kRight);
  EXPECT_THAT(refusal("<PER>Mia</PER> has left <LOC>Oslo.\n"),
              HasSubstr("in:1: <LOC> opens here, and is never closed"));
  const Split bioC = splitIn(R"(<?xml version="1.0"?><collection><document><id>7</id>
<passage><offset>0</offset><text>R &amp; D</text></passage>
<passage><offset>6</offset><text>Mia left.</text><annotation><infon key="type">PER</infon>
<location offset="6" length="3"/><text>Mia</text></annotation></passage></document></collection>)");
  EXPECT_EQ(spell(bioC), "R & D | Mia/B-PER left .");
  EXPECT_EQ(bioC.text.document(0).id, "7");
}

TEST_F(Records, AFormatThatIsNotReadIsNamed) {
  EXPECT_THAT(refusal("PK\x03\x04 xl/workbook.xml"), HasSubstr("workbook; save its sheet as CSV"));
  EXPECT_THAT(refusal("\x78\x9C\x01\x02"), HasSubstr("DocBin"));
  EXPECT_THAT(refusal("\x80\x04\x95"), HasSubstr("pickle"));
  EXPECT_THAT(refusal("<?xml version=\"1.0\"?>\n<xmi:XMI xmi:version=\"2.0\">\n</xmi:XMI>\n"), HasSubstr("UIMA XMI"));
  scratch.write("saved/dataset_dict.json", "{}");
  EXPECT_THAT(refusalOf([&] { readCorpora({.test = scratch / "saved"}); }), HasSubstr("DatasetDict"));
}

TEST_F(Records, ALongDocumentGoesOutInPartsAndComesBackWhole) {
  std::string columns;
  for (int sentence = 0; sentence < 11'000; ++sentence) columns += "Zoë B-PER\nHolt I-PER\nleft O\nOslo B-LOC\n. O\n\n";
  const Split split = splitIn(columns);
  const std::string lines = toOffsetLines(split.text, {split.gold}, Task::Ner);
  EXPECT_EQ(std::ranges::count(lines, '\n'), 2);
  EXPECT_TRUE(read(lines) == spell(split));
}

}  // namespace
}  // namespace tagscope
