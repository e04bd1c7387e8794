// The ways in which real corpora spell one and the same thing.

#include "corpus/io/writers.h"
#include "tests/support/reading.h"

namespace tagscope {
namespace {

using testing::Contains;
using testing::HasSubstr;

using Spellings = ReadingTest;

TEST_F(Spellings, OfTagsGiveTheSameMentions) {
  const std::string right = "Mia/B-PER Holt/I-PER has now left";
  for (const char* file :
       {"Mia B-PER\nHolt I\nhas O\nnow O\nleft O\n", "Mia B-PER\nHolt I-PER\nhas B-O\nnow I-O\nleft I-O\n",
        "Mia\tB-PER\nHolt\tI-PER\nhas\t\nnow\t\nleft\n",
        "## id-1\tMia Holt has now left\nMia\tB-PER\nHolt\tI-PER\nhas\tO\nnow\tO\nleft\tO\n"})
    EXPECT_EQ(read(file), right) << file;
  for (const char* file : {"word,tag\nMia,PER\nHolt,PER\nhas,OTHER\nnow,OTHER\nleft,OTHER\n",
                           "Mia PER\nHolt PER\nhas OTHER\nnow OTHER\nleft OTHER\n"}) {
    EXPECT_THAT(refusal(file), HasSubstr("--map OTHER=O"));
    EXPECT_EQ(read(file, {.labelMap = "OTHER=O"}), right);
  }
}

TEST_F(Spellings, AHeaderSaysWhereTheTokensAre) {
  for (const char* file : {"MISC\tNE-FINE\tTOKEN\n_\tB-PER\tMia\n_\tO\t\"\n",
                           "\"TOKEN\"\t\"NE-FINE\"\t\"MISC\"\n\"Mia\"\t\"B-PER\"\t\"_\"\n\"\"\"\"\t\"O\"\t\"_\"\n"})
    EXPECT_EQ(read(file), "Mia/B-PER \"") << file;
}

TEST_F(Spellings, WhatStandsAroundTheColumnsIsNoToken) {
  const std::string rows = "Mia\tB-PER\t_\nleft\tO\t_\n", table = "TOKEN\tNE-FINE\tMISC\n" + rows;
  const std::vector<std::string> files{"Spring report\t\t\n\t\t\n" + table, "# Source: a gazette\n" + table,
                                       "```tsv\n" + table + "```\n", "```\n" + rows + "```\n",
                                       "# news:document_id = 1\n\"Mia\"\t\"B-PER\"\n\"left\"\t\"O\"\n"};
  for (const std::string& file : files) EXPECT_EQ(read(file), "Mia/B-PER left") << file;
  EXPECT_EQ(read("A x 0\nword x 0\nMia x 1\nleft x 0\n", {.labels = "O,B-PER"}), "A word Mia/B-PER left");
  EXPECT_EQ(read("A x 0\nword x 1\nleft x 0\n", {.labels = "O,B-PER"}), "A word/B-PER left");
}

TEST_F(Spellings, InnerTagsMayStandOnTheirRowsAlone) {
  const std::string file = "Oslo B-ORG B-LOC\nBank I-ORG\nshut O\n";
  EXPECT_EQ(splitIn(file).gold.spans.size(), 2);
  EXPECT_EQ(read(file, {.tagColumn = 2}), "Oslo/B-ORG Bank/I-ORG shut");
}

TEST_F(Spellings, OfWordsGiveTheSameSegments) {
  const std::string right = read("北京 很 大\n我们 去\n", {Task::Cws});
  for (const char* file : {"北/B 京/E 很/S 大/S\n我/B 们/E 去/S\n", "北京/ 很/ 大\n我们/ 去\n", "北京|很|大\n我们|去\n",
                           "北 B-SEG\n京 E-SEG\n很 S-SEG\n大 S-SEG\n\n我 B-SEG\n们 E-SEG\n去 S-SEG\n",
                           R"({"chars": ["北", "京", "很", "大"], "tags": ["B", "E", "S", "S"]}
{"chars": ["我", "们", "去"], "tags": ["B", "E", "S"]})"})
    EXPECT_EQ(read(file, {Task::Cws}), right) << file;
  EXPECT_THAT(refusal(R"({"text": "北京很大", "label": [[0, 2, "LOC"]]})", {Task::Cws}),
              HasSubstr("no word covers \"很大\""));
}

TEST_F(Spellings, OfSentencesAndDocumentsCutNoMention) {
  EXPECT_EQ(read("Dr\tB-PER\t_\n.\tI-PER\tEndOfSentence\nLee\tI-PER\t_\n.\tO\tEndOfSentence\nYes\tO\t_\n"),
            "Dr/B-PER ./I-PER Lee/I-PER . | Yes");
  EXPECT_EQ(read("MISC\tNE-FINE\tTOKEN\nEndOfSentence\tB-X\tA\n_\tO\tB\n"), "A/B-X | B");
  EXPECT_EQ(read("# newdoc id = a\nA O\n\n# newdoc id = a\nB O\n\n# newdoc id = b\nC O\n"), "A | B || C");
  const Split parts = splitIn("#begin document (a); part 0\nA O\n\n#begin document (a); part 1\nB O\n");
  EXPECT_EQ(read(toConllDocuments(parts, Task::Ner)), "A || B");
  EXPECT_EQ(read("<text id=\"t\">\n<s>\nGo\tV\n<g/>\n!\tP\n</s>\n<s>\nNo\tX\n</s>\n</text>\n", {Task::Pos}),
            "Go/V !/P | No/X");
  const auto row = [](const std::string& start, const std::string& misc) {
    return start + "\t_\t_\t_\t_\t_\t_\t_\t" + misc + "\n";
  };
  EXPECT_EQ(read(row("1\tRío", "ner=B-LOC") + row("2-3\tdel", "ner=I-LOC") + row("2\tde", "_") + row("3\tel", "_") +
                 row("4\tOro", "ner=E-LOC")),
            "Río/B-LOC de/I-LOC el/I-LOC Oro/I-LOC");
}

TEST_F(Spellings, OfStandoffFormatsKeepTheirOffsets) {
  for (const char* offsets : {"4\t7", "5\t8"})
    EXPECT_EQ(read(std::string("1|t|Flu \n1|a|Ann ran\n1\t") + offsets + "\tAnn\tPER\n"), "Flu | Ann/B-PER ran");
  EXPECT_EQ(read("#FORMAT=WebAnno TSV "
                 "3.3\n#T_SP=a.NamedEntity|value\n\n#Text=a\\\\n\\fAnn\n1-1\t0-3\ta\\n\t_\n1-2\t4-7\tAnn\tPER\n"),
            "a\\n Ann/B-PER");
  scratch.write("brat/a.txt", "Mia\nHolt left");
  scratch.write("brat/a.ann", "T1\tPER 0 8\tMia\nHolt\n");
  EXPECT_EQ(spell(readCorpus({.test = scratch / "brat"}, report).test), "Mia/B-PER Holt/I-PER left");
}

TEST_F(Spellings, OfOneLabelGetAWarning) {
  read("A B-Per\nB B-PER\nC B-Café\nD B-Cafe\u0301\n");
  EXPECT_THAT(report.warnings, Contains(HasSubstr("differ only in case, Unicode form")).Times(2));
  read("a B-PER\nb B-PER.\n");
  EXPECT_THAT(report.warnings, Contains(HasSubstr("would merge them: PER.=PER")));
  std::string documents;
  for (int i = 0; i < 6; ++i) documents += fmt::format("-DOCSTART- O\n\na{0} B-PER\nb{0} B-Per\n\n", i);
  report = {};
  readCorpus({.train = scratch.write("folds.txt", documents), .folds = 3}, report);
  EXPECT_THAT(report.warnings, Contains(HasSubstr("would merge them")));
}

TEST_F(Spellings, ThatTheLabelMapMissesGetAWarning) {
  const std::string file = "a B-Person\nb B-PERSON\nc B-per\n";
  read(file, {.labelMap = "PERSON=PER,per=PER"});
  EXPECT_THAT(report.warnings, Contains(HasSubstr("the label map has")).Times(1));
  EXPECT_THAT(report.warnings, Contains(HasSubstr("add Person=PER")));
  EXPECT_EQ(read(file, {.labelMap = "PERSON=PER,per=PER,Person=PER"}), "a/B-PER b/B-PER c/B-PER");
  EXPECT_THAT(report.warnings, Contains(HasSubstr("label")).Times(0));
}

TEST_F(Spellings, OfATablesSentenceIdsAndEmptyRowsAddNothing) {
  EXPECT_EQ(read("sentence,word,tag\n-,,\n１,Mia,B-PER\n1,Holt,I-PER\n2,,\n2,Yes,O\n"), "Mia/B-PER Holt/I-PER | Yes");
  EXPECT_THAT(report.warnings, Contains(HasSubstr(":2: 2 rows had neither a token nor a tag")));
}

}  // namespace
}  // namespace tagscope
