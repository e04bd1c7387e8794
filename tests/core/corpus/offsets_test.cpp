#include "base/json.h"
#include "base/strings.h"
#include "corpus/alignment.h"
#include "corpus/io/predictions.h"
#include "corpus/io/writers.h"
#include "corpus/label_map.h"
#include "corpus/tokenising.h"
#include "tests/support/support.h"

namespace tagscope {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Offsets : public testing::Test {
 protected:
  Split readPath(const std::filesystem::path& path, const ReadOptions& options = {}) {
    report = {};
    return readCorpus({.test = path, .options = options}, report).test;
  }
  Split read(const std::string& bytes, const ReadOptions& options = {}) {
    return readPath(scratch.write("in", bytes), options);
  }
  std::string refusal(const std::string& bytes, const ReadOptions& options = {}) {
    return refusalOf([&] { read(bytes, options); });
  }
  Split brat(const std::string& text, const std::string& annotations, const ReadOptions& options = {}) {
    scratch.write("brat/a.txt", text);
    scratch.write("brat/a.ann", annotations);
    return readPath(scratch / "brat", options);
  }

  /// As "LABEL:characters".
  static std::vector<std::string> mentionsOf(const Split& split) {
    std::vector<std::string> mentions;
    for (const Span& span : split.gold.spans) {
      const Text& text = split.text;
      const Range bytes{text.offsetsOf(span.begin).begin, text.offsetsOf(span.end - 1).end};
      mentions.push_back(fmt::format("{}:{}", split.gold.labels[span.label],
                                     partOf(text.document(text.documentOf(text.sentenceOf(span.begin))).text, bytes)));
    }
    return mentions;
  }

  Scratch scratch;
  ReadReport report;
};

// "Zoë Ray" is 9 to 17 in code points, 10 to 18 in UTF-16 units and 12 to 21 in bytes. "Oslo" is 21 to 25.
const std::string kHardText = "😀 Hey.\r\n\u0020Zoe\u0308 Ray in Oslo.";
const std::vector<std::string> kHardMentions{"PER:Zoe\u0308 Ray", "LOC:Oslo"};

TEST_F(Offsets, EmojiAccentsAndCrLfAreCountedAsEachToolCountsThem) {
  const std::string text = Json(kHardText).dump(), name = Json("Zoe\u0308 Ray").dump();
  for (
      const std::string& record : {
          R"({"id": 1, "text": )" + text + R"(, "label": [[10, 18, "PER"], [22, 26, "LOC"]]})",
          R"({"id": 1, "text": )" + text + R"(, "labels": [[9, 17, "PER"], [21, 25, "LOC"]]})",
          R"({"id": 1, "text": )" + text +
              R"(, "relations": [], "entities": [{"label": "PER", "start_offset": 10, "end_offset": 18}, {"label": "LOC", "start_offset": 22, "end_offset": 26}]})",
          R"({"text": )" + text +
              R"(, "answer": "accept", "spans": [{"start": 9, "end": 17, "label": "PER"}, {"start": 21, "end": 25, "label": "LOC"}]})",
          "{\n \"text\": " + text +
              R"(, "ents": [{"start": 9, "end": 17, "label": "PER"}, {"start": 21, "end": 25, "label": "LOC"}]})",
          "[" + text + R"(, {"entities": [[9, 17, "PER"], [21, 25, "LOC"]]}])",
          "[[" + text + R"(, {"entities": [[9, 17, "PER"], [21, 25, "LOC"]]}]])",
          join(
              {R"([{"data": {"text": )", text,
               R"(}, "annotations": [{"result": [{"value": {"start": 8, "end": 16, "text": )", name,
               R"(, "labels": ["PER"]}}, {"value": {"choices": ["x"]}}, {"value": {"start": 20, "end": 24, "labels": ["LOC"]}}]}]}])"},
              ""),
      }) {
    const Split split = read(record);
    EXPECT_EQ(mentionsOf(split), kHardMentions) << record;
    EXPECT_EQ(split.text.document(0).text, kHardText);
  }
  EXPECT_EQ(mentionsOf(brat(kHardText, "T1\tPER 9 17\tZoe\u0308 Ray\r\nT2\tLOC 21 25\tOslo\r\n")), kHardMentions);
  EXPECT_EQ(mentionsOf(brat("\uFEFF" + kHardText, "T1\tPER 10 18\tZoe\u0308 Ray\nT2\tLOC 22 26\tOslo\n")),
            kHardMentions);
  EXPECT_EQ(mentionsOf(brat(kHardText, "T1\tPER 12 21\tZoe\u0308 Ray\nT2\tLOC 25 29\tOslo\n")), kHardMentions);
  EXPECT_THAT(report.notes[0], HasSubstr("offsets in bytes"));
  EXPECT_EQ(mentionsOf(read("7|t|😀 Hey.\r\n7|a|Zoe\u0308 Ray in Oslo.\r\n7\t7\t15\tZoe\u0308 "
                            "Ray\tPER\tX\r\n7\t19\t23\tOslo\tLOC\r\n7\tCID\tA\tB\r\n")),
            kHardMentions);
  EXPECT_EQ(mentionsOf(read("#FORMAT=WebAnno TSV 3.3\r\n#T_SP=a.NamedEntity|identifier|value\r\n\r\n#Text=😀 Zoe\u0308 "
                            "Ray\r\n1-1\t0-2\t😀\t_\t_\r\n1-2\t3-7\tZoe\u0308\t*[1]\tPER[1]\r\n1-3\t8-11\tRay\t*[1]"
                            "\tPER[1]\r\n\r\n#Text=in Oslo\r\n2-1\t13-15\tin\t_\t_\r\n2-2\t16-20\tOslo\t*\tLOC\r\n")),
            kHardMentions);
}

TEST_F(Offsets, WrongOffsetsAreRefusedWithTheirPlaceAndBothStrings) {
  EXPECT_THAT(refusalOf([&] { brat("Ann met Bob.", "T1\tPER 0 3\tAnn\nT2\tPER 7 10\tBob\n"); }),
              AllOf(HasSubstr("a.ann:2: "), HasSubstr("\" Bo\""), HasSubstr("\"Bob\"")));
  EXPECT_THAT(refusal(R"([{"text": "Ann", "label": []}, {"text": "Bob", "label": [[0, 9, "PER"]]}])"),
              AllOf(HasSubstr("in:1: in record 2"), HasSubstr("0 to 9"), HasSubstr("\"Bob\", which has 3")));
  EXPECT_THAT(refusal("1|t|Ann\n1|a|Bob\n2\t0\t3\tAnn\tPER\n"), HasSubstr("in:3: found an annotation of \"2\""));
  EXPECT_THAT(refusal(R"({"text": "Ann", "label": [[2, 1, "PER"]]})"), HasSubstr("2 to 1"));
  EXPECT_THAT(refusal(R"({"text": null, "genre": "news", "label": []})"), HasSubstr("found no text in \"text\""));
  EXPECT_THAT(refusalOf([&] { brat("Жанна", "T1\tPER 0 3\tAnn\n"); }), HasSubstr("give \"Жан\""));
  EXPECT_THAT(refusal(R"({"text": "Ann", "label": [[0, 3]]})"), HasSubstr("the span 0 to 3 has no label"));
  EXPECT_THAT(refusal(R"({"text": "Ann", "ents": [[0, 3, "A"]], "label": [[0, 3, "B"]]})"), HasSubstr("--tag-field"));
}

TEST_F(Offsets, ALayerIsChosenAfterTheLabelsAreMapped) {
  const std::string text = "Bank of Oslo sells red and blue cars",
                    annotations =
                        "T1\tLOC 8 12\tOslo\nT2\tORG 0 12\tBank of Oslo\nR1\tIn Arg1:T2 Arg2:T1\nT3\tCAR 19 22;32 "
                        "36\tred cars\n#1\tAnnotatorNotes T1\tsure\n";
  EXPECT_THAT(mentionsOf(brat(text, annotations)),
              ElementsAre("ORG:Bank of Oslo", "LOC:Oslo", "CAR:red and blue cars"));
  EXPECT_THAT(mentionsOf(brat(text, annotations, {.labelMap = "ORG=O,CAR=O,LOC=CAR", .layer = SpanLayer::Outer})),
              ElementsAre("CAR:Oslo"));
}

TEST_F(Offsets, NoMentionCutsATokenAndNoSentenceEndsInOne) {
  const Split split =
      read(R"({"text": "It is nondiabetic. See Wham! Live now. ", "label": [[9, 17, "X"], [22, 33, "Y"]]})");
  EXPECT_EQ(spell(split.text, {}), "It is nondiabetic . | See Wham ! Live now .");
  EXPECT_THAT(split.gold.spans, ElementsAre(Span{2, 3, 0, 3}, Span{5, 8, 1}));
  EXPECT_THAT(report.warnings, AllOf(Contains(HasSubstr("1 mention had an edge inside a token")),
                                     Contains(HasSubstr("1 mention began or ended with blanks"))));
  EXPECT_EQ(spell(brat("Mr. Lee , of Coca-Cola .\nand so on .\n", "")), "Mr. Lee , of Coca-Cola . | and so on .");
  EXPECT_EQ(spell(read(R"({"text": "我爱北京", "label": [[2, 4, "LOC"]]})")), "我 爱 北/B-LOC 京/I-LOC");
}

TEST_F(Offsets, AbbreviationsEndNoSentenceButWordsThatEndLikeThemDo) {
  EXPECT_EQ(tokenise("Dr. Jordan joined Coca-Cola Inc. in St. Louis on Jan. 5.").sentenceCount(), 1);
  EXPECT_EQ(tokenise("It binds DNA. The rest is open.").sentenceCount(), 2);
}

TEST_F(Offsets, ProdigyKeepsItsTokensAndOnlyAcceptedAnswers) {
  const Split split = read(
      R"({"text": "A-1 won", "tokens": [{"text": "A-1", "start": 0, "end": 3}, {"start": 4, "end": 7}], "answer": "accept", "meta": {"source": "web"}}
{"text": "No", "spans": [{"start": 0, "end": 2, "label": "X"}], "answer": "reject"}
{"text": "Bo", "spans": [{"start": 0, "end": 2, "label": "X"}], "answer": "accept"})");
  EXPECT_EQ(spell(split), "A-1 won || Bo/B-X");
  EXPECT_EQ(split.text.document(0).metadata, (std::map<std::string, std::string>{{"source", "web"}}));
  EXPECT_THAT(report.warnings, Contains(HasSubstr("in:2: 1 record had an answer other than accept")));
}

TEST_F(Offsets, TheUserChoosesAmongLabelStudiosAnnotations) {
  const auto by = [](int user, const char* label, bool cancelled = false) {
    return fmt::format(
        R"({{"completed_by": {}, "was_cancelled": {}, "result": [{{"value": {{"start": 0, "end": 3, "labels": ["{}"]}}}}]}})",
        user, cancelled, label);
  };
  const std::string tasks = R"([{"id": 1, "data": {"body": "Ann ran", "year": 1999}, "annotations": [)" +
                            by(3, "C", true) + "," + by(1, "A") + "," + by(2, "B") +
                            R"(]}, {"id": 2, "data": {"body": "Bob"}, "annotations": [)" + by(3, "C", true) + "]}]";
  EXPECT_THAT(refusal(tasks), AllOf(HasSubstr("by \"1\" and \"2\""), HasSubstr("--annotator")));
  EXPECT_EQ(spell(read(tasks, {.annotator = "2"})), "Ann/B-B ran");
  EXPECT_EQ(spell(read(tasks, {.annotator = "first"})), "Ann/B-A ran");
  EXPECT_EQ(read(tasks, {.annotator = "1"}).text.document(0).metadata.at("year"), "1999");
}

TEST_F(Offsets, WebAnnoHasEscapesStacksPartsOfTokensAndSeveralLayers) {
  const std::string file =
      "#FORMAT=WebAnno TSV 3.3\n#T_SP=x.pos.POS|PosValue\n#T_SP=x.NamedEntity|value\n\n\n#Text=U\\_K bank ex-Oslo\n"
      "1-1\t0-3\tU\\_K\tN\tWORK\\_OF[1]|LOC[2]\n1-2\t4-8\tbank\tN\tWORK\\_OF[1]\n1-3\t9-16\tex-Oslo\tJ\t_\n1-3.1\t12-"
      "16\tOslo\t_\tLOC\n";
  EXPECT_EQ(spell(read(file)), "U_K/B-WORK_OF bank/I-WORK_OF ex-Oslo/B-LOC(part)");
  EXPECT_EQ(spell(read(file, {Task::Pos}), Task::Pos), "U_K/N bank/N ex-Oslo/J");
  EXPECT_THAT(refusal(file, {.layout = {.tags = "nope"}}), HasSubstr("NamedEntity.value"));
  EXPECT_THAT(refusal(file + "\n#Text=Bergen\n2-1.1\t17-20\tBer\t_\t_\n"), HasSubstr(":13: found the part \"2-1.1\""));
}

TEST_F(Offsets, ParquetNamesItsOwnLabels) {
  const std::filesystem::path file = std::filesystem::path(TAGSCOPE_FIXTURES) / "datasets.parquet";
  const Split split = readPath(file);
  EXPECT_EQ(spell(split), "Ann/B-PER Lee/I-PER left | So || Oslo/B-LOC 😀");
  EXPECT_EQ(split.text.document(1).metadata.at("genre"), "travel");
  EXPECT_EQ(spell(readPath(file, {Task::Pos}), Task::Pos), "Ann/N Lee/N left/V | So/X || Oslo/N 😀/X");
  EXPECT_THAT(refusal(readFile(file).substr(0, 200)), HasSubstr("in: cannot be read as Parquet"));
}

TEST_F(Offsets, AnExportOnOneLineMayBeOfAnyLengthButARecordMayNot) {
  std::string array = "[";
  const std::string padding(1000, 'x');
  for (int i = 0; i < 1500; ++i)
    array += R"({"text": "é Ann", "_pad": ")" + padding + R"(", "label": [[2, 5, "PER"]]},)";
  array.back() = ']';
  EXPECT_EQ(read(array).gold.spans.size(), 1500);
  EXPECT_THAT(refusal(R"({"label": [], "text": ")" + std::string(17 << 20, 'x') + "\"}"),
              HasSubstr("longer than 16 MiB"));
  EXPECT_THAT(refusalOf([&] { brat(std::string(17 << 20, 'x'), ""); }), HasSubstr("a.txt: is longer than 16 MiB"));
}

TEST_F(Offsets, TheLimitsOnSentencesAndLabelsHold) {
  std::string text, annotations;
  for (int i = 0; i <= Text::kLongestSentence; ++i) text += "a ";
  EXPECT_THAT(refusal("1|t|" + text + "\n1|a|b\n"), HasSubstr("in:1: this sentence has more than 10,000 tokens"));
  for (int i = 0; i <= TaggedRows::kMostLabels; ++i)
    annotations += fmt::format("T{0}\tL{0} {1} {2}\ta\n", i, 2 * i, 2 * i + 1);
  EXPECT_THAT(refusalOf([&] { brat(text, annotations); }),
              AllOf(HasSubstr("a.ann:2001: "), HasSubstr("more than 2,000 labels")));
}

TEST_F(Offsets, ExportsAreReadBackAsTheyWere) {
  Random random(3);
  const Split columns = randomSplit(random, 4, 5);
  EXPECT_EQ(spell(read(toOffsetLines(columns.text, {columns.gold}, Task::Ner))), spell(columns));

  Split split = brat(kHardText, "T1\tPER 9 17\tZoe\u0308 Ray\nT2\tWORK OF ART 22 25\tslo\n");
  split.text.documents()[0].metadata = {{"genre", "a b"}};
  split.text.documents()[0].standoff.clear();
  const Split again = read(toOffsetLines(split.text, {split.gold}, Task::Ner));
  EXPECT_EQ(again.text.documents(), split.text.documents());
  EXPECT_EQ(mentionsOf(again), mentionsOf(split));
  EXPECT_EQ(spell(again), spell(split));
  const Split asColumns = read(toConllDocuments(split, Task::Ner));
  EXPECT_EQ(spell(asColumns), replaced(spell(split), "(part)", ""));
  EXPECT_EQ(asColumns.text.document(0), (Document{"a", "", {{"genre", "a b"}}}));
}

TEST_F(Offsets, ACommentThatChangesWithinOneFileOfAFolderDescribesNoDocument) {
  const auto write = [&](const std::string& name, const std::string& second) {
    const std::string word = "\n1\tHi\t_\tX\t_\t_\t0\t_\t_\t_\n\n";
    scratch.write("talks/" + name + ".conllu",
                  "# newdoc id = " + name + "\n# genre = talk\n# speaker = Al" + word + "# speaker = " + second + word);
  };
  makeFolder(scratch / "talks");
  write("a", "Al");
  write("b", "Bo");
  write("c", "Al");
  const Text text = readPath(scratch / "talks", {Task::Pos}).text;
  for (const int document : {0, 1, 2})
    EXPECT_EQ(text.document(document).metadata, (std::map<std::string, std::string>{{"genre", "talk"}}));
}

TEST_F(Offsets, APartOfADocumentKeepsItsPartOfTheText) {
  const Split part = read(R"({"text": "One.  Ann ran.\nThree.", "label": [[6, 9, "PER"]]})").slice({1, 2});
  EXPECT_EQ(part.text.document(0).text, "Ann ran.");
  EXPECT_THAT(mentionsOf(part), ElementsAre("PER:Ann"));
}

TEST_F(Offsets, PredictionsAreAlignedByCharactersAndNeverSnapped) {
  const Split gold = splitFrom("A/B-LOC well-read New/B-LOC York/I-LOC man | US-UK/B-LOC talks");
  const Tagging predicted =
      readPredictions(
          scratch.write("p",
                        "A B-GPE\nwell O\n- O\nread O\nNewYork B-GPE\nman B-DATE\nUS B-GPE\n- O\nUK B-GPE\ntalks O\n"),
          gold, {.labelMap = "GPE=LOC,DATE=O"}, report)
          .tagging;
  EXPECT_THAT(predicted.spans, ElementsAre(Span{0, 1, 0}, Span{2, 4, 0}, Span{5, 6, 0, 0, 3}, Span{5, 6, 0, 3, 0}));
  EXPECT_THAT(report.warnings, Contains(HasSubstr("counted 2 spans as wrong")));
  EXPECT_EQ(spell(gold.text, predicted), "A/B-LOC well-read New/B-LOC York/I-LOC man | US-UK/B-LOC(part) talks");
  const std::string exported = toOffsetLines(gold.text, {predicted}, Task::Ner);
  EXPECT_THAT(exported, AllOf(HasSubstr(R"("text":"US")"), HasSubstr(R"("text":"UK")")));
  EXPECT_EQ(readPredictions(scratch.write("p", exported), gold, {}, report).tagging.spans, predicted.spans);
  EXPECT_THAT(
      refusalOf([&] { readPredictions(scratch.write("p", "A O\nwell O\n- O\nread O\nOld O\n"), gold, {}, report); }),
      HasSubstr("p:5: found \"Old\", but the corpus has \"New\""));
}

TEST_F(Offsets, PredictedDocumentsArePairedByTheirIds) {
  const std::string first = R"({"id": "a", "text": "Ann", "label": [[0, 3, "PER"]]})",
                    second = R"({"id": "b", "text": "To Rome", "label": [[3, 7, "LOC"]]})";
  const Split gold = read(first + "\n" + second);
  EXPECT_EQ(spell(gold.text, readPredictions(scratch.write("p", second + "\n" + first), gold, {}, report).tagging),
            spell(gold));
}

TEST_F(Offsets, AMapIsProposedForForeignLabels) {
  const Split gold = splitFrom("Ann/B-PER in Rome/B-LOC today x/B-ORG");
  EXPECT_EQ(proposedLabelMap(gold.gold, splitFrom("Ann/B-PERSON in/B-org Rome/B-GPE today/B-DATE x").gold),
            "DATE=O,GPE=LOC,PERSON=PER,org=ORG");
  EXPECT_THAT(refusalOf([] { LabelMap::checked("A=B,C"); }), HasSubstr("\"C\""));
  EXPECT_THAT(refusalOf([] { LabelMap::checked("A=B,A=C"); }), HasSubstr("mapped twice"));
}

TEST_F(Offsets, MissingSentenceBreaksAreAddedOnRequest) {
  const std::string file = "\" O\nGo O\n. O\n\" O\nAsk O\nWham B-X\n! I-X\nLive I-X\n. O\nDr. O\nLee O\n";
  EXPECT_EQ(spell(read(file, {.splitSentences = true})), "\" Go . \" | Ask Wham/B-X !/I-X Live/I-X . | Dr. Lee");
  std::string endless;
  for (int i = 0; i <= Text::kLongestSentence; ++i) endless += "a O\n";
  EXPECT_THAT(refusal(endless), HasSubstr("--split-sentences"));
  EXPECT_THAT(refusal(endless, {.splitSentences = true}), HasSubstr("no full stop"));
}

TEST_F(Offsets, CommentsColumnsAndIdsGiveAttributes) {
  const std::string file =
      "# newdoc id = mail-1\n# year = 1999\n# speaker = A\na N O\n\n# speaker = B\nb V O\n\n# newdoc id = blog-7\nc N "
      "B-X\n";
  const Text text = readCorpus({.test = scratch.write("in", file),
                                .options = {.attributeColumns = {{"pos", "2"}}},
                                .idAttributes = {{"genre", "^[a-z]+"}}},
                               report)
                        .test.text;
  EXPECT_EQ(text.document(0).metadata, (std::map<std::string, std::string>{{"genre", "mail"}, {"year", "1999"}}));
  EXPECT_EQ(text.columns().at("pos")[1], "V");
  EXPECT_EQ(read("word,kind,tag\na,N,O\nb,V,O\n", {.attributeColumns = {{"pos", "kind"}}}).text.columns().at("pos")[1],
            "V");
  EXPECT_EQ(read(R"({"tokens": ["a", "b"], "tags": ["O", "O"], "by": "Al"})", {.attributeColumns = {{"who", "by"}}})
                .text.columns()
                .at("who")[1],
            "Al");
  EXPECT_THAT(refusal("a O\n", {.attributeColumns = {{"pos", "3"}}}), HasSubstr("in:1: found 2 columns"));
  EXPECT_THAT(refusal("1|t|a\n1|a|b\n", {.attributeColumns = {{"pos", "3"}}}), HasSubstr("has no further columns"));
}

TEST_F(Offsets, ATableWithNoHeaderIsReadAsSpreadsheetsSaveIt) {
  for (const char* file :
       {"1,Ann,B-X\n1,ran,O\n1,off,O\n2,So,O\n2,long,O\n",
        "\"1\",\"Ann\",\"B-X\"\n\"1\",\"ran\",\"O\"\n\"1\",\"off\",\"O\"\n\"2\",\"So\",\"O\"\n\"2\",\"long\",\"O\"\n",
        "My data\n1.0;Ann;B-X;\n1.0;ran;O;\n1.0;off;O;\n# a remark\n2.0;So;O;\n2.0;long;O;\n"})
    EXPECT_EQ(spell(read(file)), "Ann/B-X ran off | So long") << file;
}

TEST_F(Offsets, ThePublicCorporaHaveTheirPublishedCounts) {
  const std::filesystem::path folder = realData() / "../offset-data";
  if (realData().empty() || !std::filesystem::exists(folder))
    GTEST_SKIP() << "there is no folder offset-data beside TAGSCOPE_DATA";
  for (const auto& [path, documents, mentions] : {std::tuple("ncbi-disease/NCBItrainset_corpus.txt", 593, 5145),
                                                  {"bc5cdr/CDR_TestSet.PubTator.txt", 500, 9809},
                                                  {"litbank/test", 10, 1263}}) {
    const Split split = readPath(folder / path);
    EXPECT_EQ(split.text.documentCount(), documents);
    EXPECT_EQ(split.gold.spans.size(), mentions);
    EXPECT_EQ(read(toOffsetLines(split.text, {split.gold}, Task::Ner)).gold.spans, split.gold.spans);
  }
}

}  // namespace

}  // namespace tagscope
