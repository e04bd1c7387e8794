#include <zlib.h>

#include "base/strings.h"
#include "corpus/io/corpus_reader.h"
#include "corpus/io/vectors.h"
#include "corpus/io/writers.h"
#include "tests/support/support.h"

namespace tagscope {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;

class Reader : public testing::Test {
 protected:
  std::string read(const std::string& bytes, const ReadOptions& options = {}) {
    report = {};
    return spell(readCorpus({.test = scratch.write("in.txt", bytes), .options = options}, report).test, options.task);
  }
  std::string refusal(const std::string& bytes, const ReadOptions& options = {}) {
    return refusalOf([&] { read(bytes, options); });
  }

  Scratch scratch;
  ReadReport report;
};

constexpr const char* kFourColumns =
    "-DOCSTART- -X- -X- O\n\nAda NNP B-NP B-PER\nByron NNP I-NP I-PER\nwrote VBD B-VP O\n\nI PRP B-NP O\n\n"
    "-DOCSTART- -X- -X- O\n\n( -LRB- O O\nOslo NNP B-NP B-LOC\n";
constexpr const char* kFourColumnsRead = "Ada/B-PER Byron/I-PER wrote | I || ( Oslo/B-LOC";

TEST_F(Reader, TheTaskPicksItsColumn) {
  EXPECT_EQ(read(kFourColumns), kFourColumnsRead);
  EXPECT_EQ(read(kFourColumns, {Task::Chunk}), "Ada/B-NP Byron/I-NP wrote/B-VP | I/B-NP || ( Oslo/B-NP");
  EXPECT_EQ(read(kFourColumns, {Task::Pos}), "Ada/NNP Byron/NNP wrote/VBD | I/PRP || (/-LRB- Oslo/NNP");
  EXPECT_EQ(read(kFourColumns, {.tokenColumn = 2, .tagColumn = 3}),
            "NNP/B-NP NNP/I-NP VBD/B-VP | PRP/B-NP || -LRB- NNP/B-NP");
}

TEST_F(Reader, OrdinaryFilesReadLikeCleanOnes) {
  const std::string clean = kFourColumns;
  std::string utf16 = "\xFF\xFE";
  for (const char c : replaced(clean, "\n", "\r\n")) utf16 += {c, '\0'};
  for (const std::string& variant :
       {"\uFEFF" + clean, replaced(clean, "\n", "\r\n"), replaced(clean, "\n", "\r"), replaced(clean, " ", "\t"),
        replaced(clean, " ", "   "), replaced(clean, "\n", " \t\n"), replaced(clean, "\n\n", "\n\n\n"),
        clean.substr(0, clean.size() - 1), utf16}) {
    EXPECT_EQ(read(variant), kFourColumnsRead) << variant;
  }
  EXPECT_THAT(refusalOf([&] { read(utf16.substr(2)); }), testing::HasSubstr("UTF-16 without a byte order mark"));
}

TEST_F(Reader, GzipIsUnpackedAndDamageIsNoticed) {
  gzFile file = gzopen((scratch / "in.gz").c_str(), "wb");
  gzputs(file, kFourColumns);
  gzclose(file);
  EXPECT_EQ(spell(readCorpus({.test = scratch / "in.gz"}, report).test), kFourColumnsRead);
  std::filesystem::resize_file(scratch / "in.gz", 40);
  EXPECT_THAT(refusalOf([&] { readCorpus({.test = scratch / "in.gz"}, report); }), HasSubstr("cut short"));
}

TEST_F(Reader, LineEndsAndCharactersMayStraddleTheReadBuffer) {
  std::string bytes = "\xFF\xFE";
  for (int i = 0; i < 30'000; ++i)
    bytes += std::string("\x3D\xD8\x00\xDE \0O\0\r\0\n\0", 12) + (i % 7 == 6 ? std::string("\r\0\n\0", 4) : "");
  const Text text = readCorpus({.test = scratch.write("in.txt", bytes)}, report).test.text;
  EXPECT_THAT(text.types().strings(), testing::ElementsAre("😀"));
  EXPECT_EQ(text.tokenCount(), 30'000);
  EXPECT_EQ(text.sentenceCount(), 4286);
}

TEST_F(Reader, HashTokensAreNotComments) {
  EXPECT_EQ(read("# sent_id = 1\n# # B-NP\n5 CD I-NP\n\n#tag NN O\n", {Task::Chunk}), "#/B-NP 5/I-NP | #tag");
  EXPECT_EQ(read("# made by hand\n#\tO\nx\tB-creative-work\n"), "# x/B-creative-work");
  EXPECT_THAT(report.warnings, Contains(HasSubstr("in.txt:1: 1 line started with")));
}

TEST_F(Reader, DocumentMarksMayLackAnEmptyLineOrComeLast) {
  EXPECT_EQ(read("-DOCSTART- O\na O\n-DOCSTART- O\nb I-X\n\n-DOCSTART- O\n"), "a || b/B-X");
  EXPECT_TRUE(report.warnings.empty());
  read("a O\n\nb B-X\n");
  EXPECT_THAT(report.warnings, Contains(HasSubstr("natural order")));
}

TEST_F(Reader, AnIndexColumnIsRecognised) {
  EXPECT_EQ(read("# newdoc id = a\n1\tin\tO\t-\t-\n2\tRome\tB-LOC\t-\tsomeone\n\n# newdoc id = b\n1\t7\tO\t-\t-\n"),
            "in Rome/B-LOC || 7");
}

TEST_F(Reader, TokensMayHoldSpaces) {
  EXPECT_EQ(read("New York\tB-LOC\n\u00A0\tO\n\u3000\tO\na\u0085b\tO\n"), "New York/B-LOC \u00A0 \u3000 a\u0085b");
}

constexpr const char* kConllu =
    "# newdoc\n# text = 你好吗\n1-2\t你好吗\t_\t_\t_\t_\t_\t_\t_\t_\n1\t你好\t_\tINTJ\tUH\t_\t0\troot\t_\t_\n"
    "1.1\tx\t_\tX\tX\t_\t_\t_\t_\t_\n2\t吗\t_\tPART\tSP\t_\t1\tdep\t_\t_\n";

TEST_F(Reader, ConlluGivesTagsOrWords) {
  EXPECT_EQ(read(kConllu, {Task::Pos}), "你好/INTJ 吗/PART");
  EXPECT_EQ(read(kConllu, {.task = Task::Pos, .tagColumn = 5}), "你好/UH 吗/SP");
  EXPECT_EQ(read(kConllu, {Task::Cws}), "你/B 好/E 吗/S");
  EXPECT_THAT(refusal(kConllu), HasSubstr("use --task pos"));
  EXPECT_THAT(refusal(replaced(kConllu, "\n2\t", "\n5\t"), {Task::Pos}),
              HasSubstr("in.txt:6: found the word index \"5\", but expected 2"));
}

TEST_F(Reader, SegmentationComesFromWordsOrFromPositions) {
  EXPECT_EQ(read("大学生 O\n好 O\n", {Task::Cws}), "大/B 学/M 生/E 好/S");
  EXPECT_EQ(read("大 B\n学 M\n生 E\n好 S\n", {Task::Cws}), "大/B 学/M 生/E 好/S");
}

TEST_F(Reader, OtherEncodingsAreReadOnceNamed) {
  EXPECT_THAT(refusal("a O\ncaf\xE9 B-ORG\n"),
              AllOf(HasSubstr("in.txt:2:"), HasSubstr("not valid UTF-8"), HasSubstr("--encoding")));
  EXPECT_EQ(read("caf\xE9 B-ORG\n", {.layout = {.encoding = "latin1"}}), "café/B-ORG");

  EXPECT_EQ(read("\xB1\xB1\xBE\xA9 B-LOC\n", {.layout = {.encoding = "gb18030"}}), "北京/B-LOC");
  EXPECT_THAT(refusal("a O\n\xB1\xFF B-LOC\n", {.layout = {.encoding = "gb18030"}}),
              HasSubstr("in.txt:2: this line is not valid gb18030"));
}

TEST_F(Reader, RefusalsNameThePlaceAndTheCause) {
  EXPECT_THAT(refusal("a O\nb\nc O\n"), HasSubstr("in.txt:2: found 1 column in \"b\", but expected 2"));
  EXPECT_THAT(refusal("a x O\nb O\nc O\n"), HasSubstr("in.txt:1: found 3 columns"));
  EXPECT_THAT(refusal("a B-X\nb Q-X\n"), HasSubstr("in.txt:2: found \"Q-X\", but expected a tag"));
  EXPECT_THAT(refusal("a O\nb Q-X\n"), HasSubstr("in.txt:2: found \"Q-X\", but expected a tag"));
  EXPECT_THAT(refusal("a B-X\nb E-X\n", {.layout = {.scheme = Scheme::Bio}}),
              HasSubstr("in.txt:2: found \"E-X\", but expected a tag of the scheme bio"));
  EXPECT_THAT(refusal("a DT\nb NN\n"), HasSubstr("--task pos"));
  EXPECT_THAT(refusal("a\nb\n"), HasSubstr("expected a token and its tag"));
  EXPECT_THAT(refusal("\n\n"), HasSubstr("has no tokens"));
  EXPECT_THAT(refusal("a O\n", {.tagColumn = 3}), HasSubstr("column 3 was asked for"));
  EXPECT_THAT(refusalOf([&] { readCorpus({.train = scratch / "absent"}, report); }),
              HasSubstr("absent: cannot be read: No such file"));
}

TEST_F(Reader, LimitsAreEnforced) {
  std::string unbroken, manyLabels;
  for (int i = 0; i < 10'001; ++i) unbroken += "a O\n";
  for (int i = 0; i < 2001; ++i) manyLabels += fmt::format("a B-{}\n\n", i);
  EXPECT_THAT(refusal(unbroken), HasSubstr("in.txt:10001: this sentence has more than 10,000 tokens"));
  EXPECT_THAT(refusal(manyLabels), HasSubstr("in.txt:4001: \"B-2000\" makes more than 2,000 labels"));
  EXPECT_THAT(refusal("a O\n" + std::string((1 << 20) + 1, 'x')),
              HasSubstr("in.txt:2: this line is longer than 1 MiB"));
}

TEST_F(Reader, InvalidSpansAreCounted) {
  EXPECT_EQ(read("a B-X\nb O\nc B-X\nd O\ne I-X\n", {.strict = true}), "a/B-X b c/B-X d e");
  EXPECT_THAT(report.warnings, Contains(HasSubstr("in.txt:5: 1 span is invalid in the scheme bio")));
}

TEST_F(Reader, MissingSplitsAreWholeDocumentsFromAllOverTrain) {
  std::string documents, sentences;
  for (int i = 0; i < 20; ++i) documents += fmt::format("-DOCSTART- O\na{0} B-X\n\nb{0} O\n", i);
  for (int i = 0; i < 10; ++i) sentences += fmt::format("s{} B-X\n\n", i);
  const Corpus byDocument = readCorpus({.train = scratch.write("documents", documents)}, report);
  EXPECT_EQ(byDocument.train.text.documentCount(), 16);
  EXPECT_EQ(spell(byDocument.dev), "a4/B-X | b4 || a14/B-X | b14");
  EXPECT_EQ(spell(byDocument.test), "a5/B-X | b5 || a15/B-X | b15");

  const Corpus bySentence =
      readCorpus({.train = scratch.write("sentences", sentences), .test = scratch / "documents"}, report);
  EXPECT_EQ(bySentence.train.text.sentenceCount(), 9);
  EXPECT_EQ(spell(bySentence.dev), "s9/B-X");
  EXPECT_THAT(report.notes, Contains(HasSubstr("its one document is cut")));
  const Corpus three =
      readCorpus({.train = scratch.write("three", documents.substr(0, 3 * documents.find("-DOC", 1)))}, report);
  EXPECT_EQ(spell(three.train) + "; " + spell(three.dev) + "; " + spell(three.test),
            "a0/B-X | b0; a2/B-X | b2; a1/B-X | b1");
  EXPECT_THAT(refusalOf([&] { readCorpus({.train = scratch.write("tiny", "a O\n")}, report); }), HasSubstr("too few"));
}

TEST_F(Reader, SplitsThatOverlapAreRefused) {
  const auto file = [&](const std::string& name, Range numbers, const char* words = "a b c d") {
    std::string text;
    for (int i = numbers.begin; i < numbers.end; ++i)
      text += fmt::format("-DOCSTART- O\n{} O\ns{} B-X\n\n", replaced(words, " ", " O\n"), i);
    return scratch.write(name, text);
  };
  const auto refusal = [&](const CorpusSource& source) { return refusalOf([&] { readCorpus(source, report); }); };
  const std::filesystem::path train = file("train", {0, 30}), dev = file("dev", {50, 60});
  EXPECT_NO_THROW(readCorpus({"c", train, dev, file("fifth", {28, 38})}, report));
  EXPECT_THAT(
      refusal({"c", train, dev, file("more", {27, 37})}),
      testing::AllOf(HasSubstr("30% of the test split is also in the train split"), HasSubstr("--allow-overlap")));
  EXPECT_THAT(refusal({"c", train, dev, dev}), HasSubstr("100% of the test split is also in the dev split"));
  EXPECT_THAT(refusal({"c", train, file("upper", {0, 10}, "A B C D"), dev}), HasSubstr("100% of the dev split"));
  // The held-out dev split takes the test split's twin out of train.
  EXPECT_THAT(refusal({"c", train, {}, file("twin", {15, 16})}), HasSubstr("also in the dev split"));
  EXPECT_NO_THROW(readCorpus({.train = train, .dev = dev, .test = dev, .allowOverlap = true}, report));
  const std::filesystem::path brief = file("brief", {0, 30}, "a b c");
  EXPECT_NO_THROW(readCorpus({"c", brief, brief, brief}, report));
}

TEST_F(Reader, VectorsKeepOnlyTheWantedRows) {
  const Vocabulary wanted({"cat", "a b", "absent"});
  for (const std::string header : {"", "4 2\n"}) {
    const WordVectors vectors =
        readVectors(scratch.write("v.txt", header + "dog 1 2\ncat 3 -4e-1 \n 7 8\na b 5 6\nx 0 0\n"), wanted);
    EXPECT_THAT(vectors.words.strings(), testing::ElementsAre("cat", "a b"));
    EXPECT_THAT(vectors.values, testing::ElementsAre(3, -0.4F, 5, 6));
  }
  EXPECT_THAT(refusalOf([&] { readVectors(scratch.write("v.txt", "a 1 2\nb 1 2\ncat 1\n"), wanted); }),
              HasSubstr("v.txt:3: found 1 number"));
  EXPECT_THAT(refusalOf([&] { readVectors(scratch.write("v.txt", "a 1 2\ncat 1 nan\n"), wanted); }),
              HasSubstr("v.txt:2: found \"nan\""));
}

}  // namespace
}  // namespace tagscope
