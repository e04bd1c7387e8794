#include "store/store.h"

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>

#include "base/file_lock.h"
#include "base/files.h"
#include "base/strings.h"
#include "store/migrations.h"
#include "store/sql.h"
#include "study/runs/contents.h"
#include "tests/support/support.h"

namespace tagscope {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class StudyFile : public testing::Test {
 protected:
  void write(const std::function<void(Store&)>& work) const {
    Store::transact(path, Store::Access::Create, [](Store&) {});
    Store::transact(path, Store::Access::Write, work);
  }

  Contents contents() const {
    Contents result;
    Store::transact(path, Store::Access::Read, [&](const Store& store) { result = Contents::of(store.records()); });
    return result;
  }

  void addRun(const Corpus& corpus, const Prediction& prediction) const {
    write([&](Store& store) {
      store.addCorpus(corpus, {});
      store.putSystem({"s'; --", "null"});
      store.finishRun({.corpus = corpus.name, .system = "s'; --", .seed = 7}, {prediction});
    });
  }

  /// As any other SQLite client would see it.
  std::vector<std::string> rowsOf(const std::string& query) const {
    const SQLite::Database database(path.string(), SQLite::OPEN_READWRITE);
    std::vector<std::string> rows;
    for (SQLite::Statement statement(database, query); statement.executeStep();) {
      std::vector<std::string> fields(statement.getColumnCount());
      for (int i = 0; i < statement.getColumnCount(); ++i) fields[i] = statement.getColumn(i).getString();
      rows.push_back(join(fields, "|"));
    }
    return rows;
  }

  Scratch scratch;
  std::filesystem::path path = scratch / "study";
};

TEST_F(StudyFile, GivesBackWhatWasPutIn) {
  Random random(1);
  const Corpus corpus{"c", Task::Chunk, "about", randomSplit(random, 4, 3), {}, randomSplit(random, 3, 1)};
  const Store::Files files{{"big", std::string(2'500'000, '\0') + "end"}, {"small", "x"}};
  write([&](Store& store) {
    store.addCorpus(corpus, {"a note"});
    store.putSystem({"s", "{}"});
    store.finishRun({.corpus = "c", .system = "s", .bestEpoch = 1, .curve = {{1, 0.5, 80, 2}}}, {.model = files});
  });
  const Contents all = contents();
  EXPECT_THAT(all.corpus("c").notes, ElementsAre("a note"));
  EXPECT_THAT(all.runs.at(0).curve, ElementsAre(Epoch{1, 0.5, 80, 2}));
  Store::transact(path, Store::Access::Read, [&](const Store& store) {
    const Corpus loaded = store.loadCorpus(all.corpus("c"));
    for (const SplitName split : kSplitNames) EXPECT_EQ(spell(loaded.split(split)), spell(corpus.split(split)));
    EXPECT_TRUE(store.loadModel(all.runs[0].id) == files);
  });
}

TEST_F(StudyFile, ViewsHaveTheDocumentedColumns) {
  const Gates gates{Vocabulary({"O"}), {{1}, {0.5}, {0.25}, {0}}};
  addRun({.name = "c", .test = splitFrom("a/B-X b/I-X c || d/B-Y")}, {splitFrom("a b/B-X c/B-X || d").gold, gates});
  EXPECT_THAT(rowsOf("SELECT * FROM run_scores"), ElementsAre("c|s'; --|7||0.0"));
  EXPECT_THAT(rowsOf("SELECT * FROM token_predictions"),
              ElementsAre("c|s'; --|7|test|1|1|1|a|B-X|O", "c|s'; --|7|test|1|1|2|b|I-X|B-X",
                          "c|s'; --|7|test|1|1|3|c|O|B-X", "c|s'; --|7|test|2|2|1|d|B-Y|O"));
  EXPECT_THAT(rowsOf("SELECT token, lambda FROM token_gates"), ElementsAre("a|1.0", "b|0.5", "c|0.25", "d|0.0"));
  const auto columnsOf = [&](const std::string& view) {
    return join(rowsOf("SELECT name FROM pragma_table_info('" + view + "')"), " ");
  };
  EXPECT_EQ(columnsOf("run_scores"), "corpus system seed dev test");
  EXPECT_EQ(columnsOf("token_predictions"), "corpus system seed split document sentence position token gold predicted");
  EXPECT_EQ(columnsOf("token_gates"), columnsOf("token_predictions") + " lambda");
}

TEST_F(StudyFile, ViewsSpellEachTasksTags) {
  for (const auto& [task, text] : {std::pair(Task::Cws, "a/B b/M c/E d/S"), {Task::Pos, "a/NN b/NN"}}) {
    addRun({.name = describe(task).name, .task = task, .test = splitFrom(text, task)}, {splitFrom(text, task).gold});
  }
  EXPECT_THAT(rowsOf("SELECT gold || predicted FROM token_predictions ORDER BY corpus, position"),
              ElementsAre("BB", "MM", "EE", "SS", "NNNN", "NNNN"));
}

TEST_F(StudyFile, AFailedTransactionChangesNothing) {
  addRun(easyCorpus(), {});
  const std::string before = readFile(path);
  EXPECT_THROW(write([](Store& store) {
                 store.deleteCorpus("easy");
                 throw std::runtime_error("late failure");
               }),
               std::runtime_error);
  EXPECT_TRUE(readFile(path) == before);
}

TEST_F(StudyFile, DeletingACorpusLeavesNothingOfIt) {
  addRun(easyCorpus(), {easyCorpus().test.gold});
  write([](Store& store) {
    store.deleteCorpus("easy");
    store.deleteUnusedSystems();
  });
  for (const std::string& table :
       rowsOf("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'")) {
    EXPECT_THAT(rowsOf("SELECT count(*) FROM " + table), ElementsAre("0")) << table;
  }
}

TEST_F(StudyFile, OtherFilesAreRefusedUntouched) {
  const auto expectRefusal = [&](const std::string& cause) {
    const std::string before = readFile(path);
    EXPECT_THAT(refusalOf([&] { write([](Store&) {}); }), HasSubstr(cause));
    EXPECT_TRUE(readFile(path) == before);
    std::filesystem::remove(path);
  };
  EXPECT_THAT(refusalOf([&] { contents(); }), HasSubstr("there is no such study"));
  scratch.write("study", "just some text");
  expectRefusal("is not a Tagscope study");
  scratch.write("study", "x");
  expectRefusal("is not a Tagscope study");
  SQLite::Database(path.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE).exec("CREATE TABLE other (x)");
  expectRefusal("is not a Tagscope study");
  write([](Store&) {});
  rowsOf("PRAGMA user_version = 99");
  expectRefusal("newer version");
  addRun(easyCorpus(), {});
  std::filesystem::resize_file(path, 10'000);
  expectRefusal("damaged");
}

TEST_F(StudyFile, ARunWhoseProcessHasDiedIsInterrupted) {
  addRun(easyCorpus(), {});
  rowsOf("UPDATE runs SET state = 'running'");
  std::optional<FileLock> lock;
  write([&](Store& store) { lock = store.holdRun(1); });
  EXPECT_EQ(contents().runs.at(0).state, RunState::Running);
  lock.reset();
  EXPECT_EQ(contents().runs.at(0).state, RunState::Interrupted);
}

TEST_F(StudyFile, MigrationsRunOnceAfterABackupAndAllOrNothing) {
  addRun(easyCorpus(), {});
  std::vector<Migration> steps(migrations().begin(), migrations().end());
  const std::string backup = fmt::format("{}.format-{}.backup", path.string(), steps.size() + 1),
                    before = readFile(path);
  const Contents held = contents();
  migrate(path, {}, steps);
  EXPECT_FALSE(std::filesystem::exists(backup));

  steps.push_back([](SQLite::Database& database) {
    sql::rebuildTable(database, "systems", "(id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT, stars INTEGER)",
                      "id, name, 3");
  });
  for (const Migration bad : {+[](SQLite::Database& database) { database.exec("no SQL at all"); },
                              +[](SQLite::Database& database) { database.exec("DELETE FROM corpora"); }}) {
    steps.push_back(bad);
    EXPECT_THROW(migrate(path, {}, steps), std::runtime_error);
    EXPECT_TRUE(readFile(path) == before);
    steps.pop_back();
  }
  rowsOf("UPDATE sqlite_sequence SET seq = 40 WHERE name = 'systems'");
  steps.push_back([](SQLite::Database& database) { database.exec("UPDATE systems SET stars = stars + 1"); });
  for (int twice = 0; twice < 2; ++twice) migrate(path, {}, steps);
  EXPECT_THAT(rowsOf("SELECT stars FROM systems"), ElementsAre("4"));
  EXPECT_THAT(rowsOf("SELECT seed FROM run_scores"), ElementsAre("7")) << "the views and the table's dependants stay";
  EXPECT_THAT(rowsOf("SELECT seq FROM sqlite_sequence WHERE name = 'systems'"), ElementsAre("40"));
  std::filesystem::rename(backup, path);
  EXPECT_EQ(contents(), held);
}

}  // namespace
}  // namespace tagscope
