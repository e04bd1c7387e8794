// Sweeps through a command: what is asked twice, what it costs, and which size to choose.

#include "base/random.h"
#include "context/command_files.h"
#include "context/window_rules.h"
#include "tests/support/program.h"

namespace tagscope {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(WindowsOfWords, HoldAsManyWholeSentencesAsFit) {
  const Text text = splitFrom("a b | c d | e | f g h i j k | l").text;
  EXPECT_THAT(mapped<int>(windowsOf(text, {.k = windowOfWords(4)}), &Window::tokens), testing::ElementsAre(4, 1, 6, 1));
}

class WindowSizes : public ProgramTest {
 protected:
  /// Each split has 6 documents of 40 sentences, each of 10 tokens with one name.
  WindowSizes() {
    Random random(1);
    int names = 0;
    for (const char* split : {"dev", "test"}) {
      std::string lines;
      for (int sentence = 0; sentence < 240; ++sentence) {
        if (sentence % 40 == 0) lines += "-DOCSTART- O\n\n";
        const int place = random.below(10);
        for (int i = 0; i < 10; ++i) lines += i == place ? fmt::format("N{}x B-PER\n", ++names) : "word O\n";
        lines += '\n';
      }
      scratch.write(split, lines);
    }
    EXPECT_EQ(run("corpus add s c --task ner --dev dev --test test"), 0) << errors;
    // It reads 200 words, costs 100 a call and 1 a word, and ends at the call that LAST names.
    scratch.write("tagger.sh", R"sh(while read -r line; do
      echo call >> "$1"
      [ "$(wc -l < "$1")" = "${LAST:-0}" ] && exit 1
      text=${line##*\"text\":\"}; text=${text%\"*}
      names=$(echo "$text" | cut -d' ' -f1-200 | grep -o 'N[0-9]*x' | sed 's/.*/"&"/' | paste -sd,)
      echo "{\"PER\": [$names], \"cost\": $((100 + $(echo "$text" | wc -w)))}"
    done)sh");
    scratch.write("calls", "");
  }

  int load(const std::string& options, const std::string& before = {}) {
    return run("model load s --command 'sh tagger.sh calls' --corpus c --name own " + options, before);
  }
  std::int64_t calls() const { return std::ranges::count(readFile(scratch / "calls"), '\n'); }
};

TEST_F(WindowSizes, TheCheapestGoodSizeIsChosenAndTheCutIsFound) {
  ASSERT_EQ(load("--words 100,200,400 --parallel 3 --json"), 0) << errors;
  EXPECT_EQ(calls(), 48 + 24 + 12);
  const nlohmann::json sweep = nlohmann::json::parse(out)["sweep"];
  EXPECT_EQ(sweep["chosen"], "own words=200");
  EXPECT_EQ(sweep["sizes"][0]["cost"], 48 * 200);
  EXPECT_EQ(sweep["sizes"][1]["test"], 100);
  EXPECT_TRUE(sweep["sizes"][1]["recall_ends"].is_null());
  EXPECT_NEAR(sweep["sizes"][2]["recall_ends"]["words"].get<int>(), 200, 2);

  const nlohmann::json compared = jsonOf("compare s --baseline 'own words=100' --candidate 'own words=400'");
  EXPECT_THAT(compared["findings"]["ner"].get<std::string>(), HasSubstr("The recall of own words=400 ends about "));
  EXPECT_EQ(compared["corpora"]["c"]["attributes"]["wPos"].back()["candidate"], 0);
  EXPECT_EQ(jsonOf("errors s --corpus c --system 'own words=400'")["recall_ends"]["recall_after"], 0);
  ASSERT_EQ(run("compare s --baseline 'own words=100' --candidate 'own best k'"), 0) << errors;
  EXPECT_THAT(out, HasSubstr("Give own windows of 200 words on c."));
  EXPECT_EQ(run("export s cost --out cost.svg"), 0) << errors;

  ASSERT_EQ(run("archive save s runs.jsonl"), 0) << errors;
  ASSERT_EQ(run("corpus add t c --task ner --dev dev --test test"), 0) << errors;
  ASSERT_EQ(run("archive load t runs.jsonl"), 0) << errors;
  ASSERT_EQ(run("export t cost --out cost.json"), 0) << errors;
  EXPECT_EQ(nlohmann::json::parse(readFile(scratch / "cost.json"))["sizes"], sweep["sizes"]);
}

TEST_F(WindowSizes, AfterAFailureOnlyTheRestIsAskedFor) {
  EXPECT_EQ(load("--words 200,400", "LAST=30"), 2);
  EXPECT_THAT(errors, HasSubstr("29 answers are kept"));
  EXPECT_TRUE(jsonOf("list s")["runs"].empty());
  ASSERT_EQ(load("--words 200,400"), 0) << errors;
  EXPECT_THAT(errors, HasSubstr("Resuming with 29 stored answers"));
  EXPECT_EQ(calls(), 24 + 12 + 1);
  EXPECT_EQ(jsonOf("list s")["runs"][0]["cost"], 24 * 300);
  EXPECT_FALSE(std::filesystem::exists(scratch / "s-answers"));

  ASSERT_EQ(load("--words 100,200,400"), 0) << errors;
  EXPECT_THAT(errors, HasSubstr("already has own words=200 and own words=400"));
  EXPECT_EQ(calls(), 37 + 48);
}

TEST_F(WindowSizes, AChangedScriptOrReplaceAsksAnew) {
  const auto edit = [&] { scratch.write("tagger.sh", "# edited\n" + readFile(scratch / "tagger.sh")); };
  EXPECT_EQ(load("--words 200,400", "LAST=10"), 2);
  edit();
  ASSERT_EQ(load("--words 200,400"), 0) << errors;
  EXPECT_THAT(errors, testing::AllOf(HasSubstr("tagger.sh has changed"), Not(HasSubstr("Resuming"))));
  EXPECT_EQ(calls(), 10 + 36);

  EXPECT_EQ(load("--words 200,400 --replace", "LAST=50"), 2);
  EXPECT_EQ(jsonOf("list s")["runs"].size(), 2);
  ASSERT_EQ(load("--words 200,400"), 0) << errors;
  EXPECT_EQ(calls(), 46 + 36 + 1);
  EXPECT_EQ(jsonOf("list s")["runs"].size(), 2);

  // What was paid for stays, but is no part of the new sweep.
  edit();
  ASSERT_EQ(load("--words 300,400 --json"), 0) << errors;
  EXPECT_EQ(nlohmann::json::parse(out)["sweep"]["sizes"].size(), 2);
  EXPECT_THAT(mapped<std::string>(jsonOf("list s")["runs"],
                                  [](const auto& each) { return each["system"].template get<std::string>(); }),
              testing::UnorderedElementsAre("own words=200 (earlier)", "own words=400 (earlier)", "own words=300",
                                            "own words=400"));
}

TEST_F(WindowSizes, TwoVersionsOfAScriptUnderTwoNamesAreTwoSweeps) {
  ASSERT_EQ(load("--words 200,400"), 0) << errors;
  scratch.write("tagger.sh", "# edited\n" + readFile(scratch / "tagger.sh"));
  EXPECT_EQ(
      jsonOf("model load s --command 'sh tagger.sh calls' --corpus c --name new --words 300,400")["sweep"]["sizes"]
          .size(),
      2);
  const nlohmann::json sweeps = jsonOf("list s")["sweeps"];
  EXPECT_EQ(sweeps["own best k"]["c"]["system"], "own words=200");
  EXPECT_EQ(sweeps["new best k"]["c"]["system"], "new words=300");
}

TEST_F(WindowSizes, ALabelMapThatComesLateCostsNothing) {
  std::string script = readFile(scratch / "tagger.sh");
  scratch.write("tagger.sh", script.replace(script.find("PER"), 3, "person"));
  ASSERT_EQ(load("--words 200"), 0) << errors;
  EXPECT_THAT(errors, HasSubstr("person=PER"));
  ASSERT_EQ(load("--words 200 --map person=PER"), 0) << errors;
  EXPECT_EQ(calls(), 24);
  EXPECT_EQ(jsonOf("list s")["runs"].at(0)["test"], 100);
}

TEST(CommandFiles, AreThoseThatItsWordsName) {
  const Scratch folder;
  for (const char* name : {"a b.py", "prompt", "inner.sh", "unnamed"}) folder.write(name, name);
  const CommandFiles files(fmt::format(R"(cd '{}' && python a\ b.py --prompt="prompt" missing | sh -c 'sh inner.sh')",
                                       (folder / "").string()),
                           {});
  EXPECT_THAT(files.inputs(), testing::ElementsAre(testing::Key("file a b.py"), testing::Key("file inner.sh"),
                                                   testing::Key("file prompt")));
}

TEST_F(WindowSizes, ParallelWindowsAreInFlightTogether) {
  // No copy answers until three have a window.
  scratch.write("tagger.sh", R"sh(while read -r line; do echo call >> "$1"
    until [ "$(wc -l < "$1")" -ge 3 ]; do sleep 0.01; done; echo '{"answer": "Sorry."}'; done)sh");
  ASSERT_EQ(load("--k all --parallel 3 --timeout 20"), 0) << errors;
  EXPECT_THAT(errors, HasSubstr("own: 12 answers held no list of mentions"));
  EXPECT_EQ(jsonOf("errors s --corpus c --system own")["flaws"]["no_list"], 6);
  ASSERT_EQ(run("errors s --corpus c --system own"), 0);
  EXPECT_THAT(out, HasSubstr("Flaws in its answers: 6 answers held no list"));
}

}  // namespace
}  // namespace tagscope
