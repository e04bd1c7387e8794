#include <thread>

#include "context/command_protocol.h"
#include "context/window_rules.h"
#include "tests/support/program.h"

namespace tagscope {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(CommandTagger, AsksWithTokensAndTextAndTakesTagsOrSpans) {
  const Text text = splitFrom("Zoë won . | US-UK left").text;
  const Window both(text, Range{0, 2}), second(text, {0, 1}, {1, 2});
  EXPECT_EQ(requestFor(text, both, Task::Ner),
            R"({"window":1,"sentences":[["Zo\u00eb","won","."],["US-UK","left"]],"text":"Zo\u00eb won . US-UK left"})");
  const auto answered = [&](const Window& window, const char* line) {
    return readAnswer(line, text, window, Task::Ner, /*scored=*/true).prediction;
  };
  const char* const tags = R"({"tags": [["B-PER", "O", "O"], ["S-LOC", "O"]]})";
  EXPECT_EQ(spell(text, answered(both, tags).tagging), "Zoë/B-PER won . | US-UK/B-LOC left");
  EXPECT_EQ(spell(text, answered(second, tags).tagging), "Zoë won . | US-UK/B-LOC left");
  const Prediction spans = answered(
      both,
      R"({"spans": [{"start": 0, "end": 4, "label": "A", "score": 0.5}, {"start": 1, "end": 2, "label": "A", "score": 0.25},
                                              {"start": 8, "end": 12, "label": "A", "score": 1}, {"start": 13, "end": 15, "label": "A", "score": 0}]})");
  EXPECT_THAT(spans.tagging.spans,
              ElementsAre(Span{0, 1, 0}, Span{0, 1, 0, 1, 1}, Span{2, 3, 0, 0, -1}, Span{3, 4, 0, 3, 0}));
  EXPECT_THAT(spans.probabilities, ElementsAre(0.5, 0.25, 1, 0));
}

TEST(CommandTagger, TakesAnswersAsTheyComeAndCountsTheirFlaws) {
  const Text text = splitFrom("Zoë won . | Oslo fell").text;
  const Window both(text, Range{0, 2});
  const std::string right = "Zoë/B-PER won . | Oslo/B-LOC fell", half = "Zoë/B-PER won . | Oslo fell",
                    none = "Zoë won . | Oslo fell";
  for (
      const auto& [line, spelt, flaws] : std::vector<std::tuple<std::string, std::string, Flaws::ByName>>{
          {R"([["Zoë", "PER"], ["Oslo", "LOC"]])", right, {}},
          {R"({"PER": ["Zoë"], "LOC": ["OSLO"], "cost": 2})", right, {{"respelt", 1}}},
          {R"({"entities": [{"text": "Zoë", "label": "PER", "start": 2, "end": 5}]})", half, {{"miscounted", 1}}},
          {R"({"answer": "<think>[1]</think>Sure [see below]: ```json\n{\"entities\": [{\"text\": \"Zoë\", \"type\": \"PER\"}]}```"})",
           half,
           {}},
          {R"({"answer": "<PER>Zoë</PER> has won. <LOC>Oslo</LOC> fell"})", right, {{"reworded", 1}}},
          {R"({"answer": "Zoë won. Oslo fell"})", none, {}},
          {R"({"answer": "[]"})", none, {}},
          {R"({"answer": "Sorry, no."})", none, {{"no_list", 1}}},
          {R"({"answer": "[{\"text\": \"Zoë\", \"type\": \"PER\"}, {\"te"})", none, {{"no_list", 1}}},
          {R"({"answer": {"error": "timeout"}})", none, {{"no_list", 1}}},
          {R"({"spans": [{"text": "Zoë", "label": "PER"}, {"start": 10, "end": 14}]})", half, {{"incomplete", 1}}},
          {R"({"tags": [["B-PER", "O", "O"], ["B-LOC"]]})", half, {{"untagged", 1}}}}) {
    const WindowAnswer answer = readAnswer(line, text, both, Task::Ner, /*scored=*/true);
    EXPECT_EQ(spell(text, answer.prediction.tagging), spelt) << line;
    EXPECT_EQ(answer.prediction.effort.flaws.byName(), flaws) << line;
    EXPECT_EQ(answer.fault, "") << line;
  }
  const char* const invented =
      R"({"spans": [{"start": 0, "end": 99, "label": "A"}, {"text": "Bergen", "label": "A"}]})";
  EXPECT_THAT(readAnswer(invented, text, both, Task::Ner, true).prediction.tagging.spans,
              ElementsAre(Span{0, 1, 0, 0, -1}, Span{1, 2, 0, 0, -1}));
  EXPECT_TRUE(readAnswer(invented, text, both, Task::Ner, false).prediction.tagging.spans.empty());
  EXPECT_THAT(refusalOf([&] { readAnswer(R"({"error": "busy"})", text, both, Task::Ner, true); }),
              HasSubstr("an error"));
  EXPECT_THAT(refusalOf([&] { readAnswer(R"({"tags": [["N", "V", "."], []]})", text, both, Task::Pos, true); }),
              HasSubstr("has 0 tags"));
}

class OwnProgram : public ProgramTest {
 protected:
  OwnProgram() {
    const std::string split = "Ann B-PER\nran O\n\nBob B-PER\nsat O\n\nCy B-PER\nhid O\n";
    scratch.write("split", split);
    EXPECT_EQ(run("corpus add s c --task ner --train split --dev split --test split"), 0) << errors;
  }

  int load(const std::string& script, const std::string& more = "") {
    scratch.write("tagger.sh", script);
    return run("model load s --command 'sh tagger.sh' --corpus c --name own " + more);
  }

  /// Of the process whose number the script wrote down. The system takes a moment to collect it.
  bool childHasEnded() const {
    const std::string state = "/proc/" + lastLineOf(readFile(scratch / "child")) + "/stat";
    for (int attempt = 0; attempt < 500; ++attempt, std::this_thread::sleep_for(std::chrono::milliseconds(10))) {
      std::string line;
      if (!std::getline(std::ifstream(state), line) || line.find(") Z") != std::string::npos) return true;
    }
    return false;
  }

  const std::string firstWord =
      R"(echo started >> starts; while read -r line; do echo '{"spans": [{"start": 0, "end": 3, "label": "PERSON"}]}'; done)";
  const std::string withChild = "sleep 600 & echo $! > child; ";
};

TEST_F(OwnProgram, AnswersThatAreOutOfStepAreRefused) {
  const std::string before = readFile(scratch / "s"), answer = R"(echo '{"spans": []}';)";
  for (const std::string& script : {fmt::format("while read -r line; do {0} {0} done", answer),
                                    fmt::format("while read -r line; do {0} done; sleep 0.2; {0}", answer),
                                    std::string(R"(while read -r line; do echo '{"window": 1, "spans": []}'; done)")}) {
    EXPECT_EQ(load(script, "--k 1,2"), 2) << script;
    EXPECT_THAT(errors, testing::AnyOf(HasSubstr("out of step"), HasSubstr("is for window 1, and not for 2")));
    EXPECT_TRUE(readFile(scratch / "s") == before);
  }
}

TEST_F(OwnProgram, LinesThatAreNotJsonAreMessages) {
  ASSERT_EQ(load(R"(echo 2024-01-01 loading; echo; while read -r line; do echo '[info] next';
                    echo '{"spans": [{"start": 0, "end": 3, "label": "PER"}]}'; echo done; done; printf bye)"),
            0)
      << errors;
  EXPECT_EQ(jsonOf("list s")["runs"][0]["test"], 100);
}

TEST_F(OwnProgram, ASweepStartsItOnceAndItsBestKCanBeCompared) {
  ASSERT_EQ(load(firstWord, "--k 1,2,all --map PERSON=PER"), 0) << errors;
  EXPECT_EQ(readFile(scratch / "starts"), "started\n");
  const nlohmann::json row = jsonOf("compare s --baseline 'own k=1' --candidate 'own best k'")["corpora"]["c"];
  // It finds the first name of each window: all three at k = 1, two at k = 2, and one in the whole document.
  EXPECT_EQ(row["overall"]["baseline"], 100);
  EXPECT_EQ(row["overall"]["candidate"], 80);
}

TEST_F(OwnProgram, AStoredCommandRunsOnlyWhenItIsGivenAgain) {
  ASSERT_EQ(load(firstWord), 0) << errors;
  EXPECT_THAT(errors, HasSubstr("PERSON=PER"));
  for (const char* harmless : {"list s", "export s report --out r.html", "headroom s --corpus c --system own"})
    EXPECT_EQ(run(harmless), 0) << errors;
  for (const char* refused :
       {"tag s --corpus c --system own split", "model apply s --corpus c --system own --to c --name again"}) {
    EXPECT_EQ(run(refused), 2);
    EXPECT_THAT(errors, AllOf(HasSubstr("sh tagger.sh"), HasSubstr("--command")));
  }
  EXPECT_EQ(run("train s --corpus c --name own"), 2);
  EXPECT_EQ(readFile(scratch / "starts"), "started\n");
  EXPECT_EQ(run("tag s --corpus c --system own split --command 'sh tagger.sh'"), 0) << errors;
  EXPECT_THAT(out, HasSubstr("Ann B-PERSON"));
  scratch.write("sorry.sh", R"(while read -r line; do echo '{"answer": "Sorry."}'; done)");
  EXPECT_EQ(run("tag s --corpus c --system own split --command 'sh sorry.sh'"), 0) << errors;
  EXPECT_THAT(errors, HasSubstr("warning: 3 answers held no list of mentions"));
}

TEST_F(OwnProgram, OneThatDiesHangsOrAnswersWronglyFailsTheJobAndLeavesNoProcess) {
  for (const auto& [script, cause] :
       {std::pair(R"(read -r a; echo '{"spans": []}'; echo out of luck >&2; exit 3)",
                  "window 2 of 3, from sentence 2 (\"Bob sat\"), the command ended with status 3\nIts last messages "
                  "were:\nout of luck"),
        {"wait", "gave no answer within 1 s"},
        {R"(while read -r a; do echo '{"tags": [["O"]]}'; done)", "has 1 tag for sentence 3, which has 2 tokens"},
        {"echo Loading; wait", "last messages were:\nLoading"},
        {"while read -r a; do echo {tags; done", "gave the answer \"{tags\", which is not valid JSON"}}) {
    EXPECT_EQ(load(withChild + script, "--timeout 1"), 2);
    EXPECT_THAT(errors, HasSubstr(cause));
    EXPECT_TRUE(childHasEnded());
  }
  EXPECT_TRUE(jsonOf("list s")["runs"].empty());
}

TEST_F(OwnProgram, ItEndsWhenTagscopeIsInterruptedOrKilled) {
  for (const char* signal : {"INT", "KILL"}) {
    // The script looks for Tagscope among its own ancestors.
    EXPECT_NE(load(withChild + fmt::format("p=$$; until grep -q tagscope /proc/$p/comm; do p=$(cut -d' ' -f4 "
                                           "/proc/$p/stat); done; read -r a; kill -{} $p; wait",
                                           signal)),
              0);
    EXPECT_TRUE(childHasEnded()) << signal;
  }
}

TEST_F(OwnProgram, ImportsWithDevFilesFormASweep) {
  scratch.write("worse", "Ann B-PER\nran O\n\nBob O\nsat O\n\nCy O\nhid O\n");
  for (const char* system : {"f-1 --k 1 worse", "f-3 --k 3 --dev split worse", "f-5 --k 5 --dev worse split"})
    ASSERT_EQ(run(std::string("import s --corpus c --name ") + system), 0) << errors;
  ASSERT_EQ(run("compare s --baseline f-1 --candidate 'f best k'"), 0) << errors;
  EXPECT_THAT(out, HasSubstr("is k = 3 on c"));
  EXPECT_EQ(run("import s --corpus c --name g --dev split split worse"), 2);
}

}  // namespace

}  // namespace tagscope
