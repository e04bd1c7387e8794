// A tagger at work, and the way back to annotation tools.

#include "base/json.h"
#include "base/strings.h"
#include "corpus/io/corpus_reader.h"
#include "corpus/io/output/marked_document.h"
#include "tests/support/program.h"
#include "tests/support/studies.h"

namespace tagscope {
namespace {

class AtWork : public ProgramTest {
 protected:
  void saveEasyModel() {
    const auto study = Study::openOrCreate(scratch / "study");
    addCorpus(*study, easyCorpus());
    saveModel(*study, trainTiny(*study, "easy", "m"), scratch / "m");
  }

  /// As "id: quote/LABEL".
  std::vector<std::string> mentionsIn(const std::string& name) {
    ReadReport report;
    const Split split = readCorpus({.test = scratch / name}, report).test;
    std::vector<std::string> all;
    for (const MarkedDocument& document : markedDocuments(split.text, {split.gold}, Task::Ner)) {
      for (const Mention& mention : document.mentions)
        all.push_back(fmt::format("{}: {}/{}", document.about.id, mention.quoteIn(document.about.text), mention.label));
    }
    std::ranges::sort(all);
    return all;
  }
};

TEST_F(AtWork, TheOutputIsNoInputAndItsExtensionPicksItsFormat) {
  saveEasyModel();
  scratch.write("letters/=a.txt", "Ann left Oslo");
  scratch.write("letters/b.txt", "");
  EXPECT_EQ(run("tag --model m letters --out letters/b.txt"), 2);
  EXPECT_EQ(run("tag --model m letters --out few.xlsx"), 2);
  EXPECT_EQ(run("tag --model m letters --offsets --out few.csv"), 2);
  EXPECT_EQ(run("tag --model m letters --out few.CSV"), 0) << errors;
  EXPECT_THAT(readFile(scratch / "few.CSV"),
              testing::StartsWith("document,id,start,end,label,text,probability\n1,'=a.txt,0,3,PER,Ann,0."));
  EXPECT_EQ(run("tag --model m . --offsets --out m/config.json"), 2);
  EXPECT_EQ(jsonOf("tag --model m letters --offsets")["documents"][1]["id"], "b.txt");
}

TEST_F(AtWork, EachLineIsAnsweredBeforeTheNextIsRead) {
  saveEasyModel();
  // The second line is sent only once the first has its answer.
  const std::string writer =
      R"(: >out; { echo '{"id": 7, "text": "Ann left Oslo"}'; for i in $(seq 600); do [ -s out ] && break; sleep 0.1; done; )"
      R"([ -s out ] && printf '%s\n' '{"text": ' '{"text": null}' '"Oslo"'; } |)";
  ASSERT_EQ(run("tag --model m --format jsonl --offsets -", writer), 0) << errors;
  const auto answers =
      mapped<nlohmann::json>(splitAt(std::string_view(out).substr(0, out.size() - 1), '\n'), parseJson);
  ASSERT_EQ(answers.size(), 4);
  EXPECT_EQ(answers[0]["id"], "7");
  EXPECT_EQ(answers[0]["spans"][1]["start"], 9);
  EXPECT_THAT(answers[1]["error"].get<std::string>(), testing::HasSubstr("<stdin>:2"));
  EXPECT_EQ(answers[2]["spans"].size(), 0);
  EXPECT_EQ(answers[3]["text"], "Oslo");
}

TEST_F(AtWork, TheLeastSureDocumentsAreKept) {
  saveEasyModel();
  scratch.write("in.jsonl", R"(["Ann left Oslo", "left left", "Ann Oslo Ann Rome Bob", "Bob Lee left Oslo"])");
  std::map<double, std::string> bySureness;
  const nlohmann::json all = jsonOf("tag --model m in.jsonl --offsets");
  for (const nlohmann::json& document : all["documents"]) {
    double least = 1;
    for (const nlohmann::json& span : document["spans"]) least = std::min(least, span["probability"].get<double>());
    bySureness[least] = document["text"];
  }
  const nlohmann::json kept = jsonOf("tag --model m in.jsonl --offsets --least-sure 2")["documents"];
  ASSERT_EQ(kept.size(), 2);
  EXPECT_EQ(kept[0]["text"], bySureness.begin()->second);
  EXPECT_EQ(kept[1]["text"], std::next(bySureness.begin())->second);
}

TEST_F(AtWork, EachToolsFileIsReadBackWithTheSameMentions) {
  scratch.write(
      "gold.jsonl",
      R"({"id": "a", "text": "😀 The Bank of\r\nOslo, 2nd.", "spans": [[2, 19, "ORG"], [15, 19, "LOC"], [21, 22, "N"]]})"
      "\n"
      R"({"id": "b", "text": "Nothing here.", "spans": []})");
  ASSERT_EQ(run("corpus add study c --task ner --test gold.jsonl"), 0) << errors;
  ASSERT_EQ(run("import study gold.jsonl --corpus c --name s"), 0) << errors;
  for (const auto& [format, file] : {std::pair("brat", "files"), {"label-studio", "t.json"}, {"doccano", "d.jsonl"}}) {
    ASSERT_EQ(run(fmt::format("export study corpus --format {} --out {}", format, file)), 0) << errors;
    EXPECT_EQ(mentionsIn(file), mentionsIn("gold.jsonl")) << format;
    ASSERT_EQ(run(fmt::format("export study predictions --format {} --out p-{}", format, file)), 0) << errors;
    EXPECT_EQ(jsonOf(fmt::format("score gold.jsonl p-{}", file))["f1"], 100) << format;
  }
  EXPECT_EQ(readFile(scratch / "files/a.ann"),
            "T1\tORG 2 13;15 19\tThe Bank of Oslo\nT2\tLOC 15 19\tOslo\nT3\tN 21 22\t2\n");
  EXPECT_EQ(parseJson(readFile(scratch / "p-t.json"))[0]["predictions"][0]["model_version"], "s");
  EXPECT_EQ(run("export study corpus --format brat --out files"), 2);
}

TEST_F(AtWork, AnIdNeverLeadsOutOfTheFolder) {
  saveEasyModel();
  scratch.write("in.jsonl", R"({"id": "../../up", "text": "Ann left Oslo"})"
                            "\n"
                            R"({"id": "/up", "text": "Oslo"})");
  ASSERT_EQ(run("tag --model m in.jsonl --out-format brat --out a/b/files"), 0) << errors;
  EXPECT_EQ(readFile(scratch / "a/b/files/up.ann"), "T1\tPER 0 3\tAnn\nT2\tLOC 9 13\tOslo\n");
  EXPECT_EQ(readFile(scratch / "a/b/files/up-2.txt"), "Oslo");
}

TEST_F(AtWork, ACorrectedBratCorpusKeepsWhatWasNotRead) {
  const std::string text = "Ann Lee met Bob in New Oslo on Monday.\r\n";
  const std::string kept = "T7\tDATE 31 37\tMonday\nN1\tReference T2 Geo:T5\tOslo\n";
  const std::string ofBob = "R1\tMet Arg1:T1 Arg2:T5\n#1\tAnnotatorNotes R1\tunsure\nA1\tNegated T5\n";
  const std::string given =
      "T1\tPER 0 7\tAnn Lee\nT5\tPER 12 15\tBob\nT2\tLOC 23 27\tOslo\n" + kept + ofBob + "*\tAlias T1 T5 T2\n";
  scratch.write("gold/june/note.txt", text);
  scratch.write("gold/june/note.ann", given);
  ASSERT_EQ(run("corpus add study c --task ner --test gold --map DATE=O"), 0) << errors;
  ASSERT_EQ(run("export study corpus --format brat --out same"), 0) << errors;
  EXPECT_EQ(readFile(scratch / "same/june/note.ann"), given);

  for (const char* edit : {"1:0:2=LOC", "1:3:4=O", "1:5:7=LOC", "1:2:3=PER"})
    ASSERT_EQ(run(fmt::format("gold study --corpus c --split test --set {}", edit)), 0) << errors;
  ASSERT_EQ(run("export study corpus --format brat --split all --out corrected"), 0) << errors;
  EXPECT_THAT(errors, testing::HasSubstr("left out 3 lines"));
  EXPECT_EQ(readFile(scratch / "corrected/june/note.txt"), text);
  EXPECT_EQ(readFile(scratch / "corrected/june/note.ann"),
            "T1\tLOC 0 7\tAnn Lee\nT2\tLOC 19 27\tNew Oslo\n" + kept + "*\tAlias T1 T2\nT8\tPER 8 11\tmet\n");
}

}  // namespace
}  // namespace tagscope
