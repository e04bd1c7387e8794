#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/json.h"
#include "corpus/io/layout/keys.h"
#include "corpus/io/split_files.h"
#include "corpus/token_habits.h"
#include "corpus/tokenising.h"
#include "tests/support/reading.h"

namespace tagscope {

namespace {

using testing::HasSubstr;

class Layouts : public ReadingTest {
 protected:
  static ReadOptions with(const std::string& toml) { return {.layout = parseLayout(toml, "layout.toml")}; }

  /// The layouts that a refusal prints.
  std::vector<Layout> rivalsIn(const std::string& bytes) {
    std::vector<Layout> rivals;
    try {
      splitIn(bytes);
    } catch (const InputError& error) {
      const std::string& lines = error.appendix();
      for (std::size_t at = lines.find("# Layout"); at != std::string::npos; at = lines.find("# Layout", at + 1))
        rivals.push_back(parseLayout(lines.substr(at, lines.find("# Layout", at + 1) - at), "rival"));
    }
    return rivals;
  }
};

TEST_F(Layouts, EachChoiceIsWrittenDownWithItsMeaning) {
  read("Export of 3 May\nWord POS NER\nMia NNP B-PER\nleft VBD O\n");
  EXPECT_THAT(
      toToml(report.layouts.at(0).layout),
      testing::AllOf(HasSubstr("separator = \"space\""), HasSubstr("title-rows = 1 "), HasSubstr("header = true"),
                     HasSubstr("tag-field = \"column 3\"        # The field with the tags"),
                     HasSubstr("scheme = \"bio\""), testing::Not(HasSubstr("span-unit"))));
}

TEST_F(Layouts, AFileThatIsGuessedWronglyIsNoDeadEnd) {
  const std::string unnamed = "wort;satz;marke\nMia;1;PER\ngeht;1;x\nOslo;2;LOC\n";
  EXPECT_THAT(refusal(unnamed), HasSubstr("in:1"));
  ReadOptions options = with("format = 'csv'\ntoken_field = 'wort'\ntag-field = 3\nsentence-field = 'satz'");
  options.labelMap = "x=O";
  EXPECT_EQ(read(unnamed, options), "Mia/B-PER geht | Oslo/B-LOC");
  EXPECT_EQ(read("a Mia B-PER\nb Oslo B-LOC\n", with("token-field = 2\ndocument-field = 1")),
            "Mia/B-PER || Oslo/B-LOC");
  EXPECT_EQ(read("word tag\nMia NNP\n", {.task = Task::Pos, .layout = {.hasHeader = false}}), "word/tag Mia/NNP");
  EXPECT_EQ(
      read(R"({"text": "é Mia's", "spans": [[3, 8, "PER"]]})", with("offset-unit = 'bytes'\ntokenising = 'spaces'")),
      "é Mia's/B-PER");
}

TEST_F(Layouts, ARefusalPrintsBothLayoutsThatFitAndEachReadsTheFile) {
  const std::vector<std::array<std::string, 3>> ties{
      {"Mia B-PER B-PER\nin O O\nOslo B-LOC B-LOC\nBo B-PER O\n", "Mia/B-PER in Oslo/B-LOC Bo/B-PER",
       "Mia/B-PER in Oslo/B-LOC Bo"},
      {R"({"tokens": ["Mia"], "a": ["B-PER"], "b": ["B-LOC"]})", "Mia/B-PER", "Mia/B-LOC"},
      {R"({"a": [{"tokens": ["Mia"], "tags": ["B-PER"]}], "b": [{"tokens": ["Oslo"], "tags": ["B-LOC"]}]})",
       "Mia/B-PER", "Oslo/B-LOC"},
      {R"({"tokens": ["Mia", "Holt", "left", "us"], "spans": [[0, 2, "PER"]]})", "Mia/B-PER Holt/I-PER left us",
       "Mia/B-PER Holt/I-PER left/I-PER us"}};
  for (const auto& [file, first, second] : ties) {
    const std::vector<Layout> rivals = rivalsIn(file);
    ASSERT_EQ(rivals.size(), 2) << file;
    EXPECT_EQ(read(file, {.layout = rivals[0]}), first);
    EXPECT_EQ(read(file, {.layout = rivals[1]}), second);
  }
}

TEST_F(Layouts, OneThatDoesNotFitNamesTheLineAndTheField) {
  EXPECT_THAT(refusal("\nMia B-PER\n", with("tag-field = 5")),
              HasSubstr("in:2: found 2 columns, but column 5 was asked for as the tag-field"));
  EXPECT_THAT(refusal("Mia B-PER\n", with("format = 'conll'\ntag-field = 'ner'")),
              HasSubstr("in:1: found 2 columns, but \"ner\""));
  EXPECT_THAT(refusal("Mia B-PER\n", with("columns = 4")),
              HasSubstr("in:1: found 2 columns, but the layout has columns = 4"));
  EXPECT_THAT(refusal("Mia NNP B-PER\n", with("tag-field = 2")),
              testing::AllOf(HasSubstr("in:1"), HasSubstr("\"column 2\" is the wrong field")));
  EXPECT_THAT(refusal("word,tag\nMia,B-PER\n", with("sentence-field = 'id'")),
              testing::AllOf(HasSubstr("in:2: there is no field \"id\""), HasSubstr("sentence-field")));
  for (const char* toml : {"\nrow = 'tokens'", "\ntag-feld = 2", "\ncolumns = 0", "\nheader = 'yes'", "\nformat = []"})
    EXPECT_THAT(refusalOf([&] { with(toml); }), HasSubstr("layout.toml:2: "));
}

TEST_F(Layouts, FieldNamesStayTextInToml) {
  const std::string name = "a\"b\\c\n# d";
  EXPECT_EQ(*parseLayout(toToml({.tags = name, .fields = {name}}), "layout").tags, name);
}

TEST_F(Layouts, TheGoldBesidePredictionsIsWhatACorpusTakes) {
  EXPECT_EQ(read("Mia B-PER B-LOC\n", with("gold-field = 2\ntag-field = 3")), "Mia/B-PER");
}

TEST_F(Layouts, GermEvalHasNumbersCommentsAndAnInnerColumn) {
  std::string file;
  for (int i = 0; i < 3; ++i)
    file += "#\tsource\t[2020]\n1\tOslo\tB-ORG\tB-LOC\n2\tBank\tI-ORG\tO\n3\tin\tO\tO\n4\tGraz\tB-LOC\tO\n\n";
  const Split split = splitIn(file);
  EXPECT_EQ(split.text.tokenCount(), 12);
  EXPECT_EQ(split.gold.spans.size(), 9);
  EXPECT_EQ(splitIn(replaced(replaced(file, "#\tsource\t[2020]\n", ""), "\t", ";")).gold.spans.size(), 9);
}

TEST_F(Layouts, EachSpellingOfAKindIsRead) {
  for (const char* file : {"山/B 脚/E 下/S\n", "山/b 脚/e 下/s\n", "山_b 脚_e 下_s\n", "山/b\u00A0脚/e\u00A0下/s\n",
                           "山脚\u00A0下\n", "山脚\u2003下\n", "<s> 山脚 下 </s>\n"})
    EXPECT_EQ(read(file, {.task = Task::Cws}), read("山脚 下\n", {.task = Task::Cws})) << file;
  for (const char* file :
       {"<?xml version=\"1.0\"?>\n<doc id=\"a\">\n<s>\nMia_NNP left_VBD\n</s>\n<s>\nBo_NNP\n</s>\n</doc>\n",
        "<s>Mia_NNP left_VBD</s>\n<s n=\"2\"> Bo_NNP </s>\n"})
    EXPECT_EQ(read(file, {.task = Task::Pos}), "Mia/NNP left/VBD | Bo/NNP") << file;
  EXPECT_EQ(read("New\u00A0York/NNP won/VBD\n", {.task = Task::Pos}), "New\u00A0York/NNP won/VBD");
  for (const char* person : {"PER", "B-PER"}) {
    for (const char* padding : {"[PAD]", "<pad>", "<PAD>", "[pad]"}) {
      EXPECT_EQ(read(fmt::format("Mia {0}\nleft {1}\nus O\n{1} PAD\n", person, padding)), "Mia/B-PER left us");
      EXPECT_THAT(report.warnings,
                  testing::Contains(HasSubstr("in:2: 1 tag had a symbol such as [PAD], and counted as O")));
    }
  }
}

TEST_F(Layouts, NoFileOfAFolderIsPassedOverWithoutItsName) {
  for (const auto& [name, bytes] :
       std::map<std::string, std::string>{{"a.txt", "Mia left."},
                                          {"a.ann", "T1\tPER 0 3\tMia\n"},
                                          {"b.txt", "Not yet."},
                                          {"annotation.conf", "[entities]\n"},
                                          {".cache/x", ""},
                                          {"more.jsonl", R"({"text": "Bo came.", "spans": [[0, 2, "PER"]]})"},
                                          {"README.md", "About these notes\n"}})
    scratch.write("brat/" + name, bytes);
  EXPECT_EQ(spell(splitFromPath(scratch / "brat")), "Mia/B-PER left . || Bo/B-PER came .");
  EXPECT_THAT(
      join(report.notesAndWarnings(), "\n"),
      testing::AllOf(HasSubstr("passed over .cache, annotation.conf and b.txt"), HasSubstr("left out README.md")));

  for (const char* name : {"a.gold_conll", "b.conll", "gold_conll_notes.txt", "a.auto_conll"})
    scratch.write(std::string("columns/") + name, "Mia B-PER\n");
  EXPECT_EQ(splitFromPath(scratch / "columns").text.documentCount(), 3);
  EXPECT_THAT(report.notes.front(), HasSubstr("passed over a.auto_conll"));
}

TEST_F(Layouts, WordsAndTagsMayBeInTwinFiles) {
  scratch.write("slots/seq.in", "fly to New York\nthanks\ncall Mia\n");
  scratch.write("slots/seq.out", "O O B-LOC I-LOC\nO\nO B-PER\n");
  scratch.write("slots/label", "flight\nthanks\ncall\n");
  for (const char* path : {"slots/seq.in", "slots/seq.out", "slots"})
    EXPECT_EQ(spell(splitFromPath(scratch / path)), "fly to New/B-LOC York/I-LOC | thanks | call Mia/B-PER") << path;
  EXPECT_THAT(report.warnings, testing::Contains(HasSubstr("left out label")));

  scratch.write("pos/train.words.txt", "the cat sat\na dog\n");
  scratch.write("pos/train.tags.txt", "DT NN VBD\nDT NN\n");
  EXPECT_EQ(spell(splitFromPath(scratch / "pos", {.task = Task::Pos}), Task::Pos),
            "the/DT cat/NN sat/VBD | a/DT dog/NN");

  scratch.write("slots/seq.out", "O O B-LOC I-LOC\nO\nB-PER\n");
  EXPECT_THAT(refusalOf([&] { splitFromPath(scratch / "slots"); }),
              HasSubstr("seq.out:3: found 1 tag, but that line of seq.in has 2 words"));
}

TEST_F(Layouts, ProdigysPassesAreMergedAndItsYesOrNoAnswersAreNoGold) {
  const auto pass = [](const char* view, const char* span, int text = 0, const char* session = "ds") {
    return fmt::format(
        R"({{"text": "Mia Holt left Oslo", "_input_hash": {}, "_view_id": "{}", "_session_id": "{}", "answer": "accept", "spans": [{}]}})"
        "\n",
        text, view, session, span);
  };
  const char *person = R"([0, 8, "PER"])", *place = R"([14, 18, "LOC"])", *inner = R"([4, 8, "LOC"])";
  EXPECT_EQ(read(pass("ner_manual", person) + pass("ner_manual", place) + pass("ner_manual", person)),
            "Mia/B-PER Holt/I-PER left Oslo/B-LOC");
  EXPECT_EQ(splitIn(pass("ner_manual", inner) + pass("ner_manual", person)).gold.spans.size(), 1);
  EXPECT_THAT(report.warnings, testing::Contains(HasSubstr("1 mention overlapped one of another pass")));
  EXPECT_EQ(splitIn(pass("spans_manual", inner) + pass("spans_manual", person)).gold.spans.size(), 2);
  EXPECT_THAT(refusal(pass("ner", person) + pass("ner", place)), HasSubstr("no complete gold"));

  EXPECT_THAT(refusal(pass("ner_manual", person) + replaced(pass("ner_manual", place), "Mia", "Max")),
              HasSubstr("in:2: in record 2, the text differs"));

  std::string bySession;
  for (int text = 0; text < 5; ++text)
    bySession += pass("ner_manual", R"({"start": 0, "end": 8, "label": "PER"})", text, "people") +
                 pass("ner_manual", R"({"start": 14, "end": 18, "label": "LOC"})", text, "places");
  EXPECT_EQ(splitIn(bySession).text.documentCount(), 5);
  EXPECT_THAT(refusal(replaced(bySession, "LOC", "PER")), HasSubstr("several annotations"));
}

TEST_F(Layouts, BioCAndLabelStudioGiveEachMentionOnce) {
  const auto mention = [](const char* label, const char* text, int offset) {
    return fmt::format(R"({{"infons": {{"type": "{}"}}, "text": "{}", "locations": [{{"offset": {}, "length": {}}}]}})",
                       label, text, offset, std::string_view(text).size());
  };
  EXPECT_EQ(read(fmt::format(R"({{
      "documents": [{{"id": "d", "annotations": [{0}, {2}], "passages": [
      {{"offset": 0, "text": "Mia left.", "annotations": [{0}], "sentences": [{{"offset": 0, "text": "Mia left.", "annotations": [{0}]}}]}},
      {{"offset": 10, "annotations": [{1}], "sentences": [{{"offset": 10, "text": "Bo saw Oslo."}}]}}]}}]}})",
                             mention("PER", "Mia", 0), mention("PER", "Bo", 10), mention("LOC", "Oslo", 17))),
            "Mia/B-PER left . | Bo/B-PER saw Oslo/B-LOC .");
  EXPECT_THAT(report.warnings, testing::Not(testing::Contains(HasSubstr("twice"))));

  const std::string region = R"({"start": 0, "end": 4, "text": "Oslo", "labels": ["LOC", "ORG"]})";
  for (const std::string& file :
       {R"([{"id": 1, "data": {"text": "Oslo won"}, "annotations": [{"result": [{"value": )" + region + "}]}]}]",
        R"([{"id": 1, "annotation_id": 1, "text": "Oslo won", "label": [)" + region + "]}]"})
    EXPECT_THAT(splitIn(file).gold.labels.strings(), testing::UnorderedElementsAre("LOC", "ORG"));
}

TEST_F(Layouts, ParquetHasJsonColumnsAndPredictionsInAnOrderOfTheirOwn) {
  const std::filesystem::path fixtures = TAGSCOPE_FIXTURES;
  EXPECT_EQ(spell(splitFromPath(fixtures / "json-spans.parquet")), "Mia/B-PER left .");
  const std::string file = readFile(fixtures / "own-order.parquet");
  EXPECT_THAT(predicted("", file, {.labels = "O,B-LOC,I-LOC,B-PER,I-PER"}),
              testing::StartsWith("Mia/B-PER Holt/I-PER left Oslo/B-LOC"));
  EXPECT_THAT(refusalOf([&] { predicted("", file); }), HasSubstr("say what the numbers stand for"));
}

TEST_F(Layouts, KoreanWordsLoseTheirParticlesAndOnlyTrainTeachesFurtherOnes) {
  const auto record = [](const char* text, int length) {
    return fmt::format(R"({{"text": "{}", "spans": [[0, {}, "X"]]}})"
                       "\n",
                       text, length);
  };
  EXPECT_EQ(read(record("부산에서는 비", 2)), "부산/B-X 에서 는 비");

  const Corpus corpus =
      readCorpus({.train = scratch.write("train", record("민수씨가 왔다", 2)),
                  .dev = scratch.write("dev", record("지수씨가 갔다", 2)),
                  .test = scratch.write("test", record("준호님 안녕", 2) + record("서연씨가 웃다", 2))},
                 report);
  EXPECT_EQ(spell(corpus.dev), "지수/B-X 씨 가 갔다");
  EXPECT_EQ(corpus.test.text.token(0), "준호님");
  const Text tagged = tokenise("하윤씨가 서울로", TokenHabits::fromJson(TokenHabits::of(corpus).toJson()));
  EXPECT_EQ(tagged.joined({0, tagged.tokenCount()}), "하윤 씨 가 서울 로");
}

TEST_F(Layouts, NamesTellWhichFileIsWhichSplit) {
  for (const char* name : {"eng.train", "eng.testa", "eng.testb", "README"})
    scratch.write(std::string("all/") + name, "");
  CorpusSource source;
  EXPECT_THAT(sortIntoSplits({scratch / "all"}, source), testing::ElementsAre(HasSubstr("passed over README")));
  EXPECT_EQ(source.dev.filename(), "eng.testa");
  CorpusSource beside{.train = source.train};
  findSplitsBesideTrain(beside);
  EXPECT_EQ(beside.test, source.test);
  CorpusSource given;
  sortIntoSplits({"other.txt", "Train.txt"}, given);
  EXPECT_EQ(given.dev, "other.txt");
  EXPECT_THAT(refusalOf([&] { sortIntoSplits({"a", "b"}, given); }), HasSubstr("b: each split has a file already"));
}

}  // namespace

}  // namespace tagscope
