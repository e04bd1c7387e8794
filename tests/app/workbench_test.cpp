// The commands for one tagger: gold, errors, find, and what they export.

#include <SQLiteCpp/Database.h>

#include "tests/support/program.h"
#include "tests/support/studies.h"

namespace tagscope {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Workbench : public ProgramTest {
 protected:
  Workbench() {
    scratch.write("gold", "Ann B-PER\nmet O\nOslo B-PER\n\nBo O\nleft O\nNew B-LOC\nYork I-LOC\n");
    scratch.write("found", "Ann B-PER\nmet O\nOslo B-LOC\n\nBo B-PER\nleft O\nNew O\nYork B-LOC\n");
    jsonOf("corpus add s c --task ner --test gold");
    jsonOf("import s --corpus c --name 'my_tagger & co' found");
  }

  double f1(const std::string& options = {}) {
    return jsonOf("errors s --corpus c --system 'my_tagger & co' " + options)["f1"];
  }
  std::string valueOf(const std::string& query) const {
    return SQLite::Database(scratch / "s").execAndGet(query).getString();
  }
};

TEST_F(Workbench, EditsChangeEveryFigureAndCanBeUndone) {
  EXPECT_DOUBLE_EQ(f1(), 200.0 / 7);
  jsonOf("gold s --corpus c --set 1:2:3=LOC");
  EXPECT_EQ(jsonOf("gold s --corpus c --set 2:0:1=PER")["edits"].size(), 2);
  EXPECT_DOUBLE_EQ(f1(), 75);
  EXPECT_EQ(valueOf("SELECT test FROM run_scores"), "75.0");
  EXPECT_DOUBLE_EQ(f1("--original-gold"), 200.0 / 7);
  jsonOf("import s --corpus c --name later found");
  EXPECT_EQ(jsonOf("compare s --baseline later --candidate 'my_tagger & co'")["corpora"]["c"]["overall"]["baseline"],
            75);
  jsonOf("gold s --corpus c --undo");
  EXPECT_DOUBLE_EQ(f1(), 400.0 / 7);
  jsonOf("gold s --corpus c --undo");
  EXPECT_EQ(run("gold s --corpus c --undo"), 2);
}

TEST_F(Workbench, AnEditOutsideItsSentenceOrWithANewLabelIsRefused) {
  EXPECT_EQ(run("gold s --corpus c --set 1:0:1=LOC --set 1:2:4=LOC"), 2);
  EXPECT_THAT(errors, HasSubstr("sentence 1"));
  EXPECT_EQ(run("gold s --corpus c --set 1:0:1=PRE"), 2);
  EXPECT_THAT(errors, HasSubstr("--new-label"));
  EXPECT_TRUE(jsonOf("gold s --corpus c --list")["edits"].empty());
  EXPECT_EQ(jsonOf("gold s --corpus c --set 1:0:1=PRE --new-label")["edits"][0]["added"][0]["label"], "PRE");
}

TEST_F(Workbench, TheViewOfErrorsAgreesWithTheCommand) {
  const nlohmann::json kinds = jsonOf("errors s --corpus c --system 'my_tagger & co'")["kinds"];
  for (const auto& [kind, figures] : kinds.items())
    EXPECT_EQ(std::stod(valueOf(fmt::format("SELECT count(*) FROM errors WHERE kind = '{}'", kind))), figures["count"])
        << kind;
  EXPECT_EQ(valueOf("SELECT text FROM errors WHERE kind = 'wrong boundary'"), "New York");
  EXPECT_EQ(valueOf("SELECT group_concat(text) FROM gold_spans"), "Ann,Oslo,New York");
  EXPECT_EQ(jsonOf("find s --corpus c 'new york'")["labels"]["LOC"], 1);
}

TEST_F(Workbench, ThePapersTableHasTheBestInBoldAndKeepsNamesAsText) {
  jsonOf("import s --corpus c --name perfect gold");
  ASSERT_EQ(run("export s scores --baseline 'my_tagger & co' --out t.tex"), 0) << errors;
  EXPECT_THAT(readFile(scratch / "t.tex"), AllOf(HasSubstr("my\\_tagger \\& co"), HasSubstr("\\textbf{100.0"),
                                                 Not(HasSubstr("\\textbf{28")), HasSubstr("\\label{")));
}

TEST_F(Workbench, ErrorsWorkForEveryTask) {
  const std::shared_ptr<Study> study = Study::open(scratch / "s");
  for (const Task task : kTasks) {
    const Corpus corpus = easyCorpus(task, fmt::format("task{}", static_cast<int>(task)));
    addCorpus(*study, corpus);
    importImperfect(*study, corpus, "imperfect", 5);
    const nlohmann::json all = jsonOf("errors s --system imperfect --corpus " + corpus.name);
    EXPECT_DOUBLE_EQ(all["f1"], study->contents().chosenRun(corpus.name, "imperfect").test.value());
    EXPECT_FALSE(all["strings"].empty());
    EXPECT_EQ(run("export s errors --system imperfect --out e.svg --corpus " + corpus.name), 0) << errors;
  }
}

}  // namespace
}  // namespace tagscope
