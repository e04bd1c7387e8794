// Files as other programs write them, which only their content tells how to read.

#include "corpus/io/corpus_reader.h"
#include "corpus/io/predictions.h"
#include "corpus/io/vectors.h"
#include "corpus/io/writers.h"
#include "tests/support/support.h"

namespace tagscope {
namespace {

using testing::Contains;
using testing::HasSubstr;

class ByContent : public testing::Test {
 protected:
  static constexpr const char* kText = "Eva/B-PER Moor/I-PER left Graz/B-LOC | She sang";

  std::string read(const std::string& bytes, const ReadOptions& options = {}) {
    report = {};
    return spell(readCorpus({.test = scratch.write("in", bytes), .options = options}, report).test, options.task);
  }
  std::string refusal(const std::string& bytes, const ReadOptions& options = {}) {
    return refusalOf([&] { read(bytes, options); });
  }
  std::string predicted(const std::string& bytes) {
    report = {};
    const Split gold = splitFrom(kText);
    return spell(gold.text, readPredictions(scratch.write("in", bytes), gold, {}, report).tagging);
  }
  std::string scored(const std::string& bytes) {
    report = {};
    const ScoredText both = readScoredText(scratch.write("in", bytes), {}, {}, report);
    return spell(both.split) + " -> " + spell(both.split.text, both.predicted);
  }

  Scratch scratch;
  ReadReport report;
};

TEST_F(ByContent, TagsMayBeSpelledInManyWays) {
  for (const char* file : {"Eva b-PER\nMoor i-PER\nleft o\nGraz B-LOC\n\nShe o\nsang O\n",
                           "Eva PER-B\nMoor PER-I\nleft O\nGraz LOC-B\n\nShe O\nsang O\n",
                           "Eva PER_b\nMoor PER_e\nleft -\nGraz LOC_s\n\nShe -\nsang -\n",
                           "Eva B.PER\nMoor I.PER\nleft 0\nGraz B:LOC\n\nShe 0\nsang 0\n",
                           "Eva PER\nMoor PER\nleft 0\nGraz LOC\n\nShe 0\nsang 0\n",
                           "Eva B-PER\u00A0\nMoor I-PER\nleft O\u200B\nGraz B-LOC\n\nShe O\nsang O\n"})
    EXPECT_EQ(read(file), kText) << file;
  EXPECT_EQ(read("a e_mail\nb O\nc phone\nd fax\n"), "a/B-e_mail b c/B-phone d/B-fax");
  EXPECT_THAT(refusal("a 0\nb 1\nc 2\n"), HasSubstr("expected a tag"));
  EXPECT_EQ(read("a B-C#\nb B-X|B-Y\nc I-X|O\n"), "a/B-C# b/B-X c/I-X");
}

TEST_F(ByContent, TheTokensAreFoundAfterAnyNumbersOrTags) {
  for (const char* file :
       {"4 Eva B-PER\n4 Moor I-PER\n4 left O\n4 Graz B-LOC\n5 She O\n5 sang O\n",
        "1 1 Eva B-PER\n1 2 Moor I-PER\n1 3 left O\n1 4 Graz B-LOC\n\n2 1 She O\n2 2 sang O\n",
        "# web [1]\n1 Eva B-PER\n2 Moor I-PER\n3 left O\n4 Graz B-LOC\n\n# web [2]\n1 She O\n2 sang O\n",
        "B-PER Eva\nI-PER Moor\nO left\nB-LOC Graz\n\nO She\nO sang\n",
        "Token Label\nEva B-PER\nMoor I-PER\nleft O\nGraz B-LOC\n\nToken Label\nShe O\nsang O\n"})
    EXPECT_EQ(read(file), kText) << file;
  EXPECT_EQ(read("word NN O\nof IN O\n"), "word of");
}

TEST_F(ByContent, TheOutermostLayerIsTakenAndEqualsAreRefused) {
  const std::string nested =
      "Bank B-NP B-ORG O O\nof B-PP I-ORG O O\nGraz B-NP I-ORG B-LOC O\nfell B-VP O O O\n. O O O O\n";
  EXPECT_EQ(read(nested), "Bank/B-ORG of/I-ORG Graz/I-ORG fell .");
  EXPECT_THAT(report.notes, Contains(HasSubstr("without the other spans in 1 column")));
  EXPECT_EQ(read(nested, {.tagColumn = 4}), "Bank of Graz/B-LOC fell .");
  EXPECT_EQ(read("Eva B-PER B-PER.actor\nsang O O\n"), "Eva/B-PER sang");
  EXPECT_EQ(read("北 B B-LOC\n京 E I-LOC\n好 S O\n"), "北/B-LOC 京/I-LOC 好");
  EXPECT_EQ(read("很 S O\n好 S O\n"), "很 好");
  EXPECT_EQ(read("Eva B-PER S-PER\nsang O O\n"), "Eva/B-PER sang");
  EXPECT_THAT(refusal("Eva B-PER B-PER\nMoor I-PER I-PER\nGraz B-LOC B-ORG\n"),
              HasSubstr("could be in column 2 or in column 3; choose one with --tag-column"));
}

TEST_F(ByContent, PartsOfSpeechAreNotLemmasHeadsOrNotes) {
  for (const char* file :
       {"Geese NNS goose\nwalked VBD walk\nhome RB home\n", "Geese NNS 2 subj\nwalked VBD 0 root\nhome RB 2 mod\n",
        "1 Geese NNS O _\n2 walked VBD O _\n3 home RB O SpaceAfter=No\n"})
    EXPECT_EQ(read(file, {Task::Pos}), "Geese/NNS walked/VBD home/RB") << file;
}

TEST_F(ByContent, RowsOfAnotherWidthAreReadWhereThatIsSafe) {
  EXPECT_EQ(read("a O\n  O\nb B-X\n"), "a \u00A0 b/B-X");
  EXPECT_EQ(read("a\tO\n\tO\nb\tB-X\n"), "a \u00A0 b/B-X");
  EXPECT_THAT(report.warnings, Contains(HasSubstr("in:2: 1 blank token became a no-break space")));
  EXPECT_EQ(read("a O\nb B-work of art\nc O\n"), "a b/B-work of art c");
  EXPECT_EQ(read("a\tN\ta\tO\nb\tN\tB-X\nc\tN\tc\tO\n"), "a b/B-X c");
  EXPECT_THAT(refusal("a N O\nNew York N B-X\nc N O\n"), HasSubstr("in:2: found 4 columns"));
}

TEST_F(ByContent, OtherMarksEndSentencesAndDocuments) {
  EXPECT_EQ(read("###PMID:1\n\na B-X\n-X- O\nb O\n\n###PMID:2\n\nc O\n"), "a/B-X | b || c");
  EXPECT_EQ(read("\uFEFF-DOCSTART- O\na B-X\n\uFEFF-DOCSTART- O\nb O\n"), "a/B-X || b");
  EXPECT_EQ(read("TOKEN\tNE-LIT\tMISC\n# news:document_id = 1\na\tB-X\tEndOfSentence\nb\tO\t_\n# news:document_id = "
                 "2\nc\tO\t_\n"),
            "a/B-X | b || c");
}

TEST_F(ByContent, SpansComeInTablesArraysAndLines) {
  for (const char* file :
       {"1,Eva,B-PER\n1,Moor,I-PER\n1,left,O\n1,Graz,B-LOC\n2,She,O\n2,sang,O\n",
        "Eva;B-PER\nMoor;I-PER\nleft;O\nGraz;B-LOC\n;\nShe;O\nsang;O\n",
        "words,tags\n\"['Eva', 'Moor', 'left', 'Graz']\",['B-PER' 'I-PER' 'O' 'B-LOC']\nShe sang,O O\n",
        R"([{"tokens": ["Eva", "Moor", "left", "Graz"], "tags": ["B-PER", "I-PER", "O", "B-LOC"], "note": "]\""},
               {"tokens": ["She",
                "sang"], "tags": ["O", "O"]}])",
        R"([[{"text": "Eva", "ner": "B-PER"}, {"text": "Moor", "ner": "I-PER"}, {"text": "left", "ner": "O"},
                {"text": "Graz", "ner": "B-LOC"}], [{"text": "She", "ner": "O"}, {"text": "sang", "ner": "O"}]])",
        "Eva|N|B-PER Moor|N|I-PER left|V|O Graz|N|B-LOC\nShe|P|O sang|V|O\n",
        "Eva|B-PER\nMoor|I-PER\nleft|O\nGraz|B-LOC\n\nShe|O\nsang|O\n"})
    EXPECT_EQ(read(file), kText) << file;
  EXPECT_EQ(read("words,tags\n\"[\"\"it's\"\", 'a\\\\b']\",\"['O', 'B-X']\"\n"), "it's a\\b/B-X");
  EXPECT_EQ(read("1\tEva\t_\tX\t_\t_\t0\t_\t_\tSpaceAfter=No|NE=B-PER\n2\t!\t_\tX\t_\t_\t1\t_\t_\t_\n"), "Eva/B-PER !");
  EXPECT_THAT(refusal("[\n{\"tokens\": [\"a\"], \"tags\": [\"O\"]},\n"), HasSubstr("in:2: the file ends here"));
}

TEST_F(ByContent, TaggedProseMayHaveOtherJoinersAndBrackets) {
  EXPECT_EQ(read("A_DT b_c_NN\nOh_UH ._.\n", {Task::Pos}), "A/DT b_c/NN | Oh/UH ./.");
  EXPECT_EQ(read("Eva|N|B-PER left|V|O\n", {Task::Pos}), "Eva/N left/V");
  EXPECT_EQ(read("=====\n\n[ A/DT cat/NN ]\nsat/VBD\n\nOh/UH\n", {Task::Pos}), "A/DT cat/NN sat/VBD | Oh/UH");
  EXPECT_EQ(read("[北京/ns 大学/n]nt [/w\n", {Task::Pos}), "北京/ns 大学/n [/w");
}

TEST_F(ByContent, PredictionsAreNeverTheGoldTagsBesideThem) {
  EXPECT_EQ(scored("a B-X O 0.9\nb O B-X 0.51\n"), "a/B-X b -> a b/B-X");
  EXPECT_EQ(scored("[CLS] [CLS] [CLS]\na X O\nb O X\n[SEP] [SEP] O\n"), "a/B-X b -> a b/B-X");
  EXPECT_EQ(scored(R"({"tokens": ["a", "b"], "true_labels": ["B-X", "O"], "y_pred": ["O", "B-X"]})"),
            "a/B-X b -> a b/B-X");
  EXPECT_THAT(refusalOf([&] { predicted(R"({"tokens": ["Eva"], "ner_tags": ["B-PER"], "bert": ["O"]})"); }),
              HasSubstr("could be in \"ner_tags\" or in \"bert\"; choose one with --tag-field"));
}

TEST_F(ByContent, PredictionsMayLackTheirTokens) {
  for (const char* file : {"B-PER O O O\nB-PER O\n", "B-PER\nO\nO\nO\n\nB-PER\nO\n", "B-PER\nO\nO\nO\nB-PER\nO\n"})
    EXPECT_EQ(predicted(file), "Eva/B-PER Moor left Graz | She/B-PER sang") << file;
  EXPECT_THAT(refusalOf([&] { predicted("B-PER O O\nO O O\n"); }),
              HasSubstr("in:1: found 3 tags, but the corpus has 4 tokens"));
  EXPECT_THAT(refusalOf([&] { predicted("B-PER O O O\n"); }),
              HasSubstr("has tags for 1 sentence, but the corpus has 2"));
}

TEST_F(ByContent, AResultThatCannotBeMeantGetsAWarning) {
  read("a O\nb O\n");
  EXPECT_THAT(report.warnings, Contains(HasSubstr("has no spans at all")));
  read("a 3\nb 0\n", {Task::Pos});
  EXPECT_THAT(report.warnings, Contains(HasSubstr("has the odd label \"3\"")));
  predicted("B-PER I-PER O B-LOC\nO O\n");
  EXPECT_THAT(report.warnings, Contains(HasSubstr("equal the gold tags")));
}

TEST_F(ByContent, LabelsWithSpacesSurviveAnExport) {
  const Split split = readCorpus({.test = scratch.write("in", "a\tB-work of art\nb\tI-work of art\n")}, report).test;
  EXPECT_EQ(scored(toConll(split.text, &split.gold, split.gold, Task::Ner)), spell(split) + " -> " + spell(split));
}

TEST_F(ByContent, VectorsSkipBrokenKeysAndMustBeWhole) {
  const Vocabulary wanted({"b"});
  const WordVectors vectors = readVectors(scratch.write("v", "3 2\na 1 2\nna\xC3 3 4\nb 5 6\n"), wanted);
  EXPECT_THAT(vectors.values, testing::ElementsAre(5, 6));
  EXPECT_EQ(vectors.brokenKeys, 1);
  EXPECT_THAT(refusalOf([&] { readVectors(scratch.write("v", "3 2\na 1 2\nb 5 6\n"), wanted); }),
              HasSubstr("v:3: the file ends after 2 vectors, but its first line promises 3"));
  EXPECT_THAT(refusalOf([&] { readVectors(scratch.write("v", "PK\x03\x04rest"), wanted); }),
              HasSubstr("is a zip archive"));
}

}  // namespace
}  // namespace tagscope
