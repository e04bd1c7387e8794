// A study outlives old versions, interruptions and failures.

#include <SQLiteCpp/Database.h>

#include "study/taggers/applying.h"
#include "tests/support/studies.h"

namespace tagscope {
namespace {

using testing::HasSubstr;

class Safety : public testing::Test {
 protected:
  void SetUp() override { addCorpus(*study, easyCorpus()); }

  Scratch scratch;
  std::shared_ptr<Study> study = Study::openOrCreate(scratch / "study");
  RunPlan plan{"easy", "tiny", tinySettings()};
};

TEST_F(Safety, ACancelledRunResumesToTheSameResultAndLeavesNoFiles) {
  std::stop_source stop;
  EXPECT_THROW(trainRun(*study, plan, {.onEpoch = [&](const Epoch&) { stop.request_stop(); }}, {stop.get_token()}),
               Cancelled);
  EXPECT_TRUE(std::filesystem::exists(scratch / "study-checkpoints"));
  std::vector<std::string> notes;
  const RunRecord resumed = trainRun(*study, plan, {[&](const std::string& note) { notes.push_back(note); }});
  EXPECT_THAT(notes, testing::ElementsAre("resuming after epoch 1"));
  const RunRecord unbroken = trainTiny(*study, "easy", "unbroken");
  const Contents contents = study->contents();
  ASSERT_EQ(contents.chosenRun("easy", "tiny").curve.size(), unbroken.curve.size());
  for (std::size_t i = 0; i < unbroken.curve.size(); ++i)
    EXPECT_EQ(contents.chosenRun("easy", "tiny").curve[i].loss, unbroken.curve[i].loss);
  EXPECT_EQ(resumed.test, unbroken.test);
  EXPECT_FALSE(std::filesystem::exists(scratch / "study-checkpoints"));
}

TEST_F(Safety, ARunningRunCannotBeTakenTwice) {
  const auto tryAgain = [&](const Epoch&) {
    EXPECT_THAT([&] { trainRun(*study, plan); },
                testing::Throws<InputError>(testing::Property(&InputError::kind, InputError::Kind::RunTaken)));
  };
  EXPECT_TRUE(trainRun(*study, plan, {.onEpoch = tryAgain}).finished());
}

TEST_F(Safety, ALockedStudyFailsOneJobAndThenWorksAgain) {
  const ScopedVariable impatient("TAGSCOPE_LOCK_SECONDS", "0");
  std::optional<SQLite::Database> other;
  const auto lockOut = [&](const Epoch& epoch) {
    if (epoch.number == 1) other.emplace(study->path().string(), SQLite::OPEN_READWRITE).exec("BEGIN EXCLUSIVE");
  };
  EXPECT_THAT([&] { trainRun(*study, plan, {.onEpoch = lockOut}); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("kept it locked")));
  other.reset();
  EXPECT_EQ(study->contents().runs.at(0).state, RunState::Interrupted);
  EXPECT_TRUE(trainRun(*study, plan).finished());
}

}  // namespace
}  // namespace tagscope
