#include <unicode/unistr.h>
#include <zlib.h>

#include <algorithm>

#include "base/json.h"
#include "base/strings.h"
#include "corpus/io/corpus_reader.h"
#include "corpus/io/plain_text.h"
#include "corpus/io/predictions.h"
#include "corpus/io/vectors.h"
#include "tests/support/support.h"

namespace tagscope {
namespace {

using testing::Contains;
using testing::HasSubstr;

class Formats : public testing::Test {
 protected:
  Split splitIn(const std::filesystem::path& path, const ReadOptions& options) {
    report = {};
    return readCorpus({.test = path, .options = options}, report).test;
  }
  std::string read(const std::string& bytes, const ReadOptions& options = {}) {
    return spell(splitIn(scratch.write("in", bytes), options), options.task);
  }
  std::string refusal(const std::string& bytes, const ReadOptions& options = {}) {
    return refusalOf([&] { read(bytes, options); });
  }

  /// As editors and Windows would save the file again.
  std::map<std::string, std::filesystem::path> resaved(const std::string& text) const {
    std::string windows, tabbed = text, trailing;
    for (const std::string_view line : splitAt(text, '\n')) {
      (windows += line) += "\r\n";
      (trailing += line) += " \t\n";
    }
    std::ranges::replace(tabbed, ' ', '\t');
    const icu::UnicodeString wide = icu::UnicodeString::fromUTF8("\uFEFF" + windows);
    gzFile packed = gzopen((scratch / "gzip").c_str(), "wb1");
    gzfwrite(text.data(), 1, text.size(), packed);
    gzclose(packed);
    return {{"CRLF", scratch.write("crlf", windows)},
            {"mark", scratch.write("mark", "\uFEFF" + text)},
            {"UTF-16", scratch.write("wide", {reinterpret_cast<const char*>(wide.getBuffer()),
                                              2 * static_cast<std::size_t>(wide.length())})},
            {"tabs", scratch.write("tabs", tabbed)},
            {"blanks", scratch.write("blanks", trailing)},
            {"gzip", scratch / "gzip"}};
  }

  Scratch scratch;
  ReadReport report;
};

std::string ontoNotes(const std::string& id, const std::vector<std::string>& rows) {
  std::string text = fmt::format("#begin document ({}); part 000\n", id);
  for (const std::string& row : rows) {
    const std::vector<std::string_view> parts = splitAt(row, ' ');
    text += fmt::format("{}  0  0  {}  NN  *  -  -  -  Speaker#1  {}  (ARG0*)  -\n", id, parts[0], parts[1]);
  }
  return text + "\n#end document\n";
}

TEST_F(Formats, OntoNotesHasBracketsAndComesInFolders) {
  const std::string talk = ontoNotes("bc/show/00", {"Ada (PERSON*", "K. *", "Byron *)", "Oslo (GPE)", "# *"});
  EXPECT_EQ(read(talk), "Ada/B-PERSON K./I-PERSON Byron/I-PERSON Oslo/B-GPE #");
  EXPECT_EQ(read(ontoNotes("a", {"Ada (X)"}), {Task::Pos}), "Ada/NN");
  scratch.write("split/nw/b.v4_gold_conll", ontoNotes("nw/wire/00", {"Riga (GPE)"}));
  scratch.write("split/bc/a.gold_conll", talk);
  scratch.write("split/bc/a.gold_skel", "not read");
  EXPECT_THAT(spell(splitIn(scratch / "split", {})), testing::EndsWith("# || Riga/B-GPE"));
  scratch.write("split/nw/c.gold_conll", ontoNotes("x", {"a *", "Ada (PERSON*"}));
  EXPECT_THAT(refusalOf([&] { splitIn(scratch / "split", {}); }),
              HasSubstr("c.gold_conll:3: the entity \"PERSON\" opens here"));
  EXPECT_THAT(refusal(ontoNotes("x", {"a *)"})), HasSubstr("in:2: found \"*)\", but no entity is open"));
  EXPECT_THAT(refusal(ontoNotes("x", {"[WORD] *"})), HasSubstr("skeleton"));
}

TEST_F(Formats, JsonLinesTakeNamedOrNumberedTags) {
  const std::string numbered = R"({"id": 1, "tokens": ["Ada", 7], "pos_tags": ["N", "D"], "ner_tags": [1, 0]})";
  EXPECT_EQ(read(numbered, {.labels = "O, B-PER"}), "Ada/B-PER 7");
  EXPECT_EQ(read(numbered, {.labels = scratch.write("labels", "O\r\nB-PER\r\n")}), "Ada/B-PER 7");
  EXPECT_EQ(read(numbered, {Task::Pos}), "Ada/N 7/D");
  EXPECT_THAT(refusal(numbered),
              HasSubstr("in:1: found the number 1 in \"ner_tags\"; say what the numbers stand for, as with --labels"));
  EXPECT_THAT(refusal(numbered, {.labels = "O,"}), HasSubstr("found the tag 1, but the list of labels names 0 to 0"));
  const std::string twoWays = R"({"tokens": ["a"], "tags": ["O"], "labels": ["B-X"]})";
  EXPECT_THAT(refusal(twoWays), HasSubstr("could be in \"labels\" or in \"tags\"; choose one with --tag-field"));
  EXPECT_EQ(read(twoWays, {.layout = {.tags = "labels"}}), "a/B-X");
  EXPECT_THAT(refusal(R"({"tokens": ["a", "b"], "tags": ["O"]})"), HasSubstr("found 2 tokens, but 1 tag"));
  EXPECT_THAT(refusal(R"({"tokens": ["a\u0000"], "tags": ["O"]})"), HasSubstr("zero byte"));
  EXPECT_THAT(refusal("{\"tokens\": [\"a\"], \"tags\": [\"O\"]}\n{\"tok"), HasSubstr("in:2: is not valid JSON"));
  EXPECT_THAT(refusal("{\"tokens\": " + std::string(64, '[')),
              HasSubstr("in:1: the JSON is nested more than 64 levels"));
  EXPECT_EQ(read("{ O\n\" O\n"), "{ \"");
}

TEST_F(Formats, TablesAreReadAsSpreadsheetsSaveThem) {
  const std::string expected = "Ada/B-PER , \" | ; Oslo/B-LOC";
  for (const char* table :
       {"Sentence #,Word,POS,Tag\nSentence: 1,Ada,NNP,B-PER\n,\",\",\",\",O\n,\"\"\"\",x,O\nSentence: "
        "2,;,x,O\n,Oslo,NNP,B-LOC\n,,,\n",
        "sep=;\nMy corpus;;\n;;\nsent_id;token;label;\n1;Ada;B-PER;\n1;,;O\n;;\n1;\"\"\"\";O\n2;\";\";O\n2; Oslo ; "
        "B-LOC\n",
        "Token\tNER\nAda\tB-PER\n,\tO\n\"\tO\n\t\n;\tO\nOslo\tB-LOC\n",
        "\"id\",\"word\",\"tag\",\"note\"\n1,Ada,B-PER,\"two\nlines\"\n1,\",\",O,\n1,\",O,\nid,word,tag,note\n2,;,O\n2,"
        "Oslo,B-LOC,\n"})
    EXPECT_EQ(read(table), expected) << table;
  EXPECT_EQ(read("id,word,tag\n1,a,O\n2,b,O\n,,\n3,c,O\n"), "a b | c");
  EXPECT_EQ(read("doc_id,sentence,word,tag\nx,1,a,O\ny,1,b,O\n"), "a || b");
  EXPECT_EQ(read("wort,marke\na,B-X\n", {.layout = {.format = "csv", .tags = "marke"}, .tokenColumn = 1}), "a/B-X");
  EXPECT_THAT(refusal("sentence,word,tag\n1,,,O\n"), HasSubstr("in:2: found 4 cells, but the header has 3"));
  EXPECT_THAT(refusal("sentence,word,tag\n1,a,\n"), HasSubstr("in:2: found an empty value in \"tag\""));
  EXPECT_THAT(refusal("word,tag,note\na,O,\"open\nb,O,\n"), HasSubstr("in:2: a quote opens here"));
  EXPECT_THAT(refusal("sentence,word,pos\n1,a,N\n"), HasSubstr("none for the tags; name it with --tag-field"));
}

TEST_F(Formats, OneSentenceALine) {
  EXPECT_EQ(read("1/2/CD and/or/CC //SYM\n\nhi/UH\n", {Task::Pos}), "1/2/CD and/or/CC //SYM | hi/UH");
  EXPECT_EQ(read("北京/ns 的/u\n", {Task::Cws}), "北/B 京/E 的/S");
  EXPECT_THAT(refusal("a/O b/O c/O\nd/O e\n"), HasSubstr("in:2: found \"e\", but expected word/TAG"));
  EXPECT_EQ(read("北京\u3000的  大学生 \n我 在 A1\n好\n", {Task::Cws}),
            "北/B 京/E 的/S 大/B 学/M 生/E | 我/S 在/S A/B 1/E | 好/S");
  EXPECT_EQ(read("北京 的\n我 在\n", {Task::Cws}), "北/B 京/E 的/S | 我/S 在/S");
}

TEST_F(Formats, AnyOfThemHoldsPredictionsOrTextToTag) {
  const Split gold = splitFrom("Ada/B-PER left");
  for (const char* file : {"word,gold,predicted\nAda,B-PER,O\nleft,O,B-PER\n",
                           R"({"tokens": ["Ada", "left"], "predictions": ["O", "B-PER"]})"}) {
    EXPECT_EQ(spell(gold.text, readPredictions(scratch.write("p", file), gold, {}, report).tagging), "Ada left/B-PER");
    EXPECT_EQ(readTextToTag(scratch / "p", {}).joined({0, 2}), "Ada left");
  }
  EXPECT_EQ(spell(gold.text, readPredictions(scratch.write("p", "Ada/O left/S-PER"), gold, {}, report).tagging),
            "Ada left/B-PER");
}

std::string writtenAs(const std::string& format, const Split& split, Scheme scheme) {
  const TagColumn tags = encodeTags(split.text, split.gold, scheme);
  std::string out = format == "csv" ? "document,sentence,word,tag\n" : "";
  for (int sentence = 0; sentence < split.text.sentenceCount(); ++sentence) {
    const int document = split.text.documentOf(sentence);
    const Range tokens = split.text.tokensOf(sentence);
    if (format != "csv" && format != "jsonl" && split.text.sentencesOf(document).begin == sentence)
      out += fmt::format("# newdoc id = d{}\n", document);
    Json object{{"document", document}};
    for (int i = tokens.begin; i < tokens.end; ++i) {
      const std::string &word = split.text.token(i), &tag = tags[i];
      const Spans within = overlapping(split.text, split.gold.spans, {i, i + 1});
      const bool opens = !within.empty() && within[0].begin == i, closes = !within.empty() && within[0].end == i + 1;
      const std::string bracket =
          (opens ? "(" + split.gold.labels[within[0].label] : "") + (opens && closes ? "" : "*") + (closes ? ")" : "");
      object["tokens"].push_back(word);
      object["tags"].push_back(tag);
      out += std::map<std::string, std::string>{
          {"conll", fmt::format("{} {}\n", word, tag)},
          {"conllu", fmt::format("{}\t{}\t_\tX\t_\t_\t0\t_\t_\t{}\n", i - tokens.begin + 1, word, tag)},
          {"ontonotes", fmt::format("d{} 0 0 {} X * - - - - {} -\n", document, word, bracket)},
          {"csv", fmt::format("{},{},{},{}\n", document, sentence, word, tag)},
          {"slashed", fmt::format("{}/{} ", word, tag)}}[format];
    }
    out += format == "jsonl" ? object.dump() + "\n" : format == "csv" ? "" : "\n";
  }
  return out;
}

TEST_F(Formats, RandomSpansSurviveEveryFormatInEverySchemeHoweverItIsSaved) {
  Random random(4);
  for (const std::string format : {"conll", "conllu", "ontonotes", "jsonl", "csv", "slashed"}) {
    for (const Scheme scheme :
         {Scheme::Iob1, Scheme::Bio, Scheme::Ioe1, Scheme::Ioe, Scheme::Bioes, Scheme::Bilou, Scheme::Bmes}) {
      const Split split = randomSplit(random, 4, 5);
      for (const auto& [how, file] : resaved(writtenAs(format, split, scheme)))
        ASSERT_EQ(spell(splitIn(file, {.tagColumn = format == "conllu" ? 10 : 0})), spell(split))
            << format << " " << nameOf(scheme) << " " << how;
    }
  }
}

TEST_F(Formats, RealFilesReadTheSameHoweverTheyAreSaved) {
  if (realData().empty()) GTEST_SKIP() << "TAGSCOPE_DATA is not set";
  int files = 0;
  for (const std::filesystem::path& file : std::filesystem::recursive_directory_iterator(realData())) {
    const std::string folder = file.parent_path().filename();
    if (!std::filesystem::is_regular_file(file) || std::filesystem::equivalent(file.parent_path(), realData()))
      continue;
    const auto digest = [&](const std::filesystem::path& path) {
      if (folder == "vectors") return Json(readVectors(path, Vocabulary({"the", "Oslo", "zero"})).values).dump();
      const Task task = folder == "ud-ewt" ? Task::Pos : folder == "conll00" ? Task::Chunk : Task::Ner;
      return spell(splitIn(path, {.task = task, .tagColumn = folder == "predictions" ? 3 : 0}), task);
    };
    const std::string expected = digest(file);
    for (const auto& [how, copy] : resaved(readFile(file))) EXPECT_TRUE(digest(copy) == expected) << file << " " << how;
    ++files;
  }
  EXPECT_GT(files, 0);
}

TEST_F(Formats, DocumentIdsSplitACorpusIntoGroups) {
  std::string text;
  for (int i = 0; i < 8; ++i)
    text += fmt::format("# newdoc id = {}-{}\nw{} B-X\n\n", i % 2 == 0 ? "web" : "news", i, i);
  CorpusSource source{.name = "c", .train = scratch.write("train", text), .splitBy = "^(\\w+)-"};
  const std::vector<ReadCorpus> corpora = readCorpora(source);
  ASSERT_EQ(corpora.size(), 2);
  EXPECT_EQ(corpora[1].corpus.name, "c-web");
  EXPECT_EQ(spell(corpora[1].corpus.train), "w0/B-X || w6/B-X");
  EXPECT_EQ(spell(corpora[0].corpus.test), "w5/B-X");
  const auto refusalWith = [&](const char* pattern) {
    source.splitBy = pattern;
    return refusalOf([&] { readCorpora(source); });
  };
  EXPECT_THAT(refusalWith("web"), HasSubstr("no group in the id of document 2, \"news-1\""));
  EXPECT_THAT(refusalWith("("), HasSubstr("expected a regular expression"));
  source.train = scratch.write("train", "a O\n");
  EXPECT_THAT(refusalWith("."), HasSubstr("has no document ids"));
}

TEST_F(Formats, ANewCorpusIsChecked) {
  readCorpus({"c", scratch.write("train", "a B-X\nb O\n\nc O\n\nd I-X\n\ne B-X\n"), scratch.write("dev", "d O\n"),
              scratch.write("test", "c O\n\na B-Y\nb O\n\na O\n")},
             report);
  for (const char* warning : {"train:6: 1 span is invalid", "no example of Y", "has no document marks",
                              "2 of 3 test sentences are also in train; the longest is sentence 2, \"a b\""})
    EXPECT_THAT(report.warnings, Contains(HasSubstr(warning)));
}

TEST_F(Formats, BinaryVectorsAreToldFromText) {
  const auto row = [](const std::string& word, float a, float b) {
    const auto bytes = std::bit_cast<std::array<char, 8>>(std::array{a, b});
    return word + " " + std::string(bytes.begin(), bytes.end());
  };
  const std::string file = "3 2\n" + row("</s>", 0.0123F, -0.77F) + "\n" + row("é", 1, 2) + row("b", 3, 4) + "\n";
  const Vocabulary wanted({"b", "é"});
  EXPECT_THAT(readVectors(scratch.write("v", file), wanted).values, testing::ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(readVectors(scratch.write("v", "2 2\nb 3 4\né 1 2\n"), wanted).values, testing::ElementsAre(3, 4, 1, 2));
  EXPECT_THAT(refusalOf([&] { readVectors(scratch.write("v", file.substr(0, file.size() - 3)), wanted); }),
              HasSubstr("cut short at word 3 of 3"));
}

}  // namespace
}  // namespace tagscope
