// What a release wrote opens whole, and its models tag as they did.
// record.py made the folders in tests/fixtures with the release itself.

#include <SQLiteCpp/SQLiteCpp.h>

#include "base/json.h"
#include "base/strings.h"
#include "study/taggers/applying.h"
#include "tests/support/program.h"
#include "tests/support/studies.h"

namespace tagscope {
namespace {

using nlohmann::json;
using testing::HasSubstr;

/// Processors round differently, and in int8 that can move a value to the next step.
constexpr double kTolerance = 1e-4, kInt8Tolerance = 0.01;

/// Objects may have gained keys.
void expectKept(const json& now, const json& then, const std::string& where, double tolerance = kTolerance) {
  if (then.is_object()) {
    for (const auto& [key, value] : then.items())
      expectKept(now.at(key), value, fmt::format("{}.{}", where, key), tolerance);
  } else if (then.is_array()) {
    ASSERT_EQ(now.size(), then.size()) << where;
    for (std::size_t i = 0; i < then.size(); ++i)
      expectKept(now[i], then[i], fmt::format("{}[{}]", where, i), tolerance);
  } else if (then.is_number_float()) {
    EXPECT_NEAR(now.get<double>(), then.get<double>(), tolerance) << where;
  } else {
    EXPECT_EQ(now, then) << where;
  }
}

json rowsOf(const std::filesystem::path& study, const std::string& query) {
  const SQLite::Database database(study.string());
  json rows = json::array();
  for (SQLite::Statement statement(database, query); statement.executeStep();) {
    json& row = rows.emplace_back();
    for (int i = 0; i < statement.getColumnCount(); ++i) {
      const SQLite::Column value = statement.getColumn(i);
      row.push_back(value.isNull() ? json() : value.isText() ? json(value.getString()) : json(value.getDouble()));
    }
  }
  return rows;
}

class Released : public ProgramTest, public testing::WithParamInterface<int> {
 protected:
  void SetUp() override {
    std::filesystem::copy(fmt::format("{}/release-{}", TAGSCOPE_FIXTURES, GetParam()), scratch / "",
                          std::filesystem::copy_options::recursive);
  }

  json recorded(const char* file) const { return json::parse(readFile(scratch / file)); }
  std::filesystem::path backup() const {
    return scratch / fmt::format("study.format-{}.backup", std::array{1, 2, 4}[GetParam() - 1]);
  }
};

TEST_P(Released, TheViewsGiveTheSameRowsAfterMigrating) {
  ASSERT_EQ(run("list study"), 0) << errors;
  for (const json& entry : recorded("queries.json"))
    expectKept(rowsOf(scratch / "study", entry["query"]), entry["rows"], entry["query"]);
  const auto rowsIn = [&](const std::filesystem::path& study) {
    std::map<std::string, double> counts;
    for (const json& table : rowsOf(study, "SELECT name FROM sqlite_master WHERE type = 'table'")) {
      const std::string name = table[0];
      const std::string today = name == "partial_spans" ? "predicted_spans" : name == "gold_spans" ? "mentions" : name;
      counts[today] += rowsOf(study, "SELECT count(*) FROM " + name)[0][0].get<double>();
    }
    return counts;
  };
  std::map<std::string, double> now = rowsIn(scratch / "study");
  for (const auto& [table, count] : rowsIn(backup())) {
    if (table == "edits" || table == "edited_mentions") {
      EXPECT_GT(now[table], count) << "A corrected copy gets the edits that it was made with.";
    } else if (table != "sqlite_sequence") {
      EXPECT_EQ(now[table], count) << table;
    }
  }
}

TEST_P(Released, SavedModelsGiveTheSameProbabilities) {
  for (const json& entry : recorded("probabilities.json")) {
    const std::string name = entry["model"];
    scratch.write("story.txt", entry["text"]);
    jsonOf(fmt::format("model load study models/{0} --corpus towns --name model-{0}", name));
    const json tagged = jsonOf(fmt::format("tag study --corpus towns --system model-{} --format text story.txt", name));
    for (std::size_t i = 0; i < entry["spans"].size(); ++i)
      expectKept(tagged["sentences"][i]["spans"], entry["spans"][i], name,
                 name == "int8" ? kInt8Tolerance : kTolerance);
  }
}

TEST_P(Released, StoredModelsTagAsTheyDid) {
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(scratch / "");
  const std::shared_ptr<Study> study = Study::open(scratch / "study");
  const Contents contents = study->contents();
  for (const RunRecord& run : contents.runs) {
    // Release 0.3 gave int8 new kernels. With folds, a run has a model for each.
    if (!run.hasModel || (run.system == "int8" && GetParam() < 3) || contents.corpus(run.corpus).folds > 0) continue;
    const Text& text = study->corpus(contents.corpus(run.corpus))->test.text;
    const Prediction then = study->prediction(run, SplitName::Test), now = tagText(*study, run, text);
    ASSERT_EQ(spell(text, now.tagging), spell(text, then.tagging)) << run.system;
    if (run.hasProbabilities)
      expectKept(now.probabilities, then.probabilities, run.system, run.system == "int8" ? kInt8Tolerance : kTolerance);
    for (std::size_t i = 0; i < then.gates.tokens.size(); ++i)
      EXPECT_NEAR(now.gates.tokens[i].lambda, then.gates.tokens[i].lambda, 1e-4) << run.system;
  }
  std::filesystem::current_path(before);
}

TEST_P(Released, ItsPlanIsStillAcceptedAndItsInterruptedRunFinishes) {
  EXPECT_EQ(jsonOf("grid study plan.toml")["missing"].size(), 0);
  EXPECT_EQ(jsonOf("train study --corpus towns --name slow")["runs"][0]["state"], "finished");
}

TEST_P(Released, AReadOnlyStudyOpensAndStaysAsItIs) {
  using std::filesystem::perms;
  const std::string before = readFile(scratch / "study");
  std::filesystem::permissions(scratch / "",
                               perms::all & ~(perms::owner_write | perms::group_write | perms::others_write));
  const std::shared_ptr<Study> study = [&] {
    const WithoutRoot ordinaryUser;
    return Study::open(scratch / "study");
  }();
  const Contents contents = study->against(Gold::Original)->contents();
  const Split test = study->corpus(contents.corpus("towns"))->test;
  EXPECT_EQ(spell(test.text, tagText(*study, contents.chosenRun("towns", "gated"), test.text).tagging), spell(test));
  EXPECT_THAT([&] { renameSystem(*study, "gated", "other"); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("read-only")));

  std::filesystem::permissions(scratch / "", perms::owner_all);
  EXPECT_TRUE(readFile(scratch / "study") == before);
  EXPECT_FALSE(std::filesystem::exists(backup()));
}

TEST_P(Released, ItsModelsAreNotScoredOnTheirTrainingText) {
  jsonOf("corpus add study seen --task ner --test train.txt");
  EXPECT_EQ(run("model apply study --corpus towns --system gated --to seen --name again"), 2);
  // Before release 0.3, a saved model said nothing of its text.
  if (GetParam() >= 3) {
    EXPECT_EQ(run("model load study models/bow --corpus seen --name again"), 2);
  }
  jsonOf("model save study --corpus towns --system gated --out saved");
  jsonOf("corpus add other seen --task ner --test train.txt");
  EXPECT_EQ(run("model load other saved --corpus seen --name again"), 2);
}

INSTANTIATE_TEST_SUITE_P(Format, Released, testing::Values(1, 2, 3));

class ThirdRelease : public Released {};

TEST_P(ThirdRelease, RunsLearnTheirOriginAndWhetherTheyAreCurrent) {
  std::map<std::string, std::string> found;
  for (const json listed = jsonOf("list study"); const json& each : listed["runs"]) {
    if (each["state"] == "finished" && (each["corpus"] != "corrected" || each["system"] == "gated"))
      found[fmt::format("{} {}", each["corpus"].get<std::string>(), each["system"].get<std::string>())] =
          each["origin"].get<std::string>() + (each["current"] ? "" : ", not current");
  }
  EXPECT_THAT(found, testing::IsSupersetOf(std::map<std::string, std::string>{{"towns gated", "trained"},
                                                                              {"towns outside", "imported"},
                                                                              {"towns classifier", "loaded"},
                                                                              {"towns own k=1", "loaded"},
                                                                              {"towns applied", "applied"},
                                                                              {"towns voted", "voted"},
                                                                              {"corrected gated", "copied"},
                                                                              {"folded folds", "trained"},
                                                                              {"edited before", "trained, not current"},
                                                                              {"edited after", "trained"}}));
  for (const char* corpus : {"towns", "corrected"}) {
    const json compared =
        jsonOf(fmt::format("compare study --baseline 'outside k=3' --candidate gated --corpus {}", corpus));
    EXPECT_EQ(compared["corpora"][corpus]["without_suggestions"]["suggestions"], 1);
  }
}

TEST_P(ThirdRelease, SeedsFromBeforeAndAfterAnEditPart) {
  SQLite::Database((scratch / "study").string(), SQLite::OPEN_READWRITE).exec(R"(
    UPDATE runs SET fingerprints = json_set(fingerprints, '$.train', 'older')
    WHERE corpus_id = 1 AND seed = 1 AND system_id IN (SELECT id FROM systems WHERE name = 'sentence'))");
  const Contents contents = Study::open(scratch / "study")->contents();
  EXPECT_FALSE(contents.chosenRun("towns", "sentence (earlier)", 1).current());
  for (const char* system : {"sentence", "sentence vote"}) {
    for (const char* corpus : {"towns", "corrected"})
      EXPECT_EQ(contents.finishedRuns(corpus, system).size(), 1) << system << corpus;
  }
}

TEST_P(ThirdRelease, ItsArchiveLoads) {
  jsonOf("corpus add new towns --task ner --train train.txt --dev dev.txt --test test.txt");
  jsonOf("corpus add new folded --task ner --train train.txt --folds 3");
  EXPECT_EQ(jsonOf("archive load new runs.jsonl")["added"], 17);
  EXPECT_EQ(jsonOf("archive load new runs.jsonl")["added"], 0);
  const Contents restored = Study::open(scratch / "new")->contents(),
                 then = Study::open(scratch / "study")->against(Gold::Original)->contents();
  for (const RunRecord& run : restored.runs) {
    const RunRecord& own = then.chosenRun(run.corpus, run.system, run.seed);
    EXPECT_EQ(std::tuple(run.dev, run.test, run.origin, run.current()), std::tuple(own.dev, own.test, own.origin, true))
        << run.system;
  }
}

INSTANTIATE_TEST_SUITE_P(Format, ThirdRelease, testing::Values(3));

class SecondRelease : public Released {};

TEST_P(SecondRelease, VotesCopiesAndAppliedModelsFindTheirSources) {
  // What the release let a user do: rename a vote's source, and replace one of its runs.
  SQLite::Database((scratch / "study").string(), SQLite::OPEN_READWRITE).exec(R"(
    UPDATE systems SET name = 'renamed' WHERE name = 'sentence';
    UPDATE runs SET origin = 'gone', test = 1 WHERE corpus_id = 1 AND seed = 2 AND note = 'the document vote over outside')");
  const std::shared_ptr<Study> study = Study::open(scratch / "study");
  const Contents contents = study->contents();
  const auto sourceOf = [&](const char* corpus, const char* system) {
    return contents.chosenRun(corpus, system, 2).note;
  };
  EXPECT_EQ(sourceOf("towns", "sentence vote"), "the document vote of renamed on towns");
  EXPECT_EQ(sourceOf("corrected", "voted"), "the document vote of outside on corrected");
  EXPECT_EQ(sourceOf("towns", "applied"), "the model of renamed on towns");
  EXPECT_EQ(sourceOf("corrected", "applied"), "the predictions of applied on towns");
  EXPECT_EQ(contents.chosenRun("towns", "voted", 2).test, contents.chosenRun("towns", "outside", 2).test);

  deleteRuns(*study, {contents.chosenRun("towns", "renamed", 2).id});
  EXPECT_EQ(study->contents().runs.size(), contents.runs.size() - 6);
}

INSTANTIATE_TEST_SUITE_P(Format, SecondRelease, testing::Values(2));

}  // namespace
}  // namespace tagscope
