#include "study/runs/study.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "base/errors.h"
#include "base/strings.h"
#include "store/migrations.h"
#include "store/store.h"
#include "study/runs/derived_runs.h"
#include "study/runs/recording.h"

namespace tagscope {
namespace {

/// SQLite puts its journal beside the file, so the folder counts too.
bool isWritable(const std::filesystem::path& file) {
  const auto mayWrite = [](const std::filesystem::path& path) {
    return faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) == 0;
  };
  return mayWrite(file) && mayWrite(std::filesystem::canonical(file).parent_path());
}

void completeOldStudy(Store& store) {
  separateGenerations(store);
  followSources(store);
}

}  // namespace

std::shared_ptr<Study> Study::open(const std::filesystem::path& path) {
  std::shared_ptr<Study> study(new Study(path));
  if (needsMigrating(path) && !isWritable(path)) {
    migrateCopy(path, *(study->copyFolder_ = std::make_shared<TemporaryFolder>()) / "study", completeOldStudy);
  } else {
    migrate(path, completeOldStudy);
  }
  study->read([](const Store&) {});
  return study;
}

std::shared_ptr<Study> Study::openOrCreate(const std::filesystem::path& path) {
  if (path.empty()) throw InputError("the study needs a file name");
  Store::transact(path, Store::Access::Create, [](Store&) {});
  return open(path);
}

std::shared_ptr<Study> Study::against(Gold gold) const {
  std::shared_ptr<Study> other(new Study(path_));
  other->gold_ = gold;
  other->copyFolder_ = copyFolder_;
  return other;
}

void Study::read(const std::function<void(const Store&)>& work) const {
  Store::transact(file(), Store::Access::Read, work);
}

void Study::write(const std::function<void(Store&)>& work) {
  if (copyFolder_)
    throw std::runtime_error(path_.string() +
                             ": cannot be written, since it or its folder is read-only; work on a copy");
  Store::transact(path_, Store::Access::Write, [&](Store& store) {
    work(store);
    followSources(store);
  });
}

bool Study::tidyRunFiles() noexcept {
  try {
    write(&Store::tidyRunFiles);
    return true;
  } catch (const std::exception&) {
    return false;
  }
}

void Study::checkIsNot(const std::filesystem::path& output) const {
  std::error_code missing;
  if (std::filesystem::equivalent(output, path_, missing))
    throw InputError({output.string()}, "is the study itself; choose another file");
}

Contents Study::contents() const {
  Records records;
  read([&](const Store& store) { records = store.records(gold_); });
  return Contents::of(std::move(records));
}

std::vector<RunRecord> Study::runs(const std::vector<std::int64_t>& ids) const {
  const Contents all = contents();
  std::vector<RunRecord> found;
  for (const std::int64_t id : ids) {
    if (!all.findRun(id)) throw std::runtime_error("another program has just deleted the run");
    found.push_back(*all.findRun(id));
  }
  return found;
}

Study::Cached& Study::cached(const CorpusRecord& record) const {
  const std::scoped_lock lock(mutex_);
  return cache_[{record.id, record.name}];
}

std::shared_ptr<const Corpus> Study::corpus(const CorpusRecord& record) const {
  Cached& entry = cached(record);
  const std::scoped_lock lock(entry.mutex);
  const std::pair revision(record.revision, record.edits);
  if (!entry.corpus || entry.corpus->train.text.tokenCount() != record.size(SplitName::Train).tokens) {
    read([&](const Store& store) { entry.corpus = std::make_shared<Corpus>(store.loadCorpus(record)); });
    entry.habits.reset();
  } else if (entry.revision != revision) {
    auto revised = std::make_shared<Corpus>(*entry.corpus);
    read([&](const Store& store) {
      for (const SplitName split : kSplitNames)
        revised->split(split).gold = store.loadGold(record.id, split, record.revision);
      // Another process may have added documents since the record was read.
      if (const Spans& spans = revised->train.gold.spans;
          !spans.empty() && spans.back().end > revised->train.text.tokenCount())
        *revised = store.loadCorpus(record);
    });
    entry.corpus = std::move(revised);
  }
  entry.revision = revision;
  if (entry.corpus->test.empty())
    throw InputError(fmt::format("the corpus {} has been deleted", inQuotes(record.name)));
  return entry.corpus;
}

std::shared_ptr<const Profile> Study::profile(const CorpusRecord& record, double trainShare) const {
  std::shared_ptr<const Corpus> loaded = corpus(record);
  Cached& entry = cached(record);
  const std::scoped_lock lock(entry.mutex);
  std::shared_ptr<const Profile>& profile = entry.profiles[trainShare];
  if (!profile || &profile->corpus() != loaded.get())
    profile = std::make_shared<Profile>(std::move(loaded), SplitName::Test, trainShare);
  return profile;
}

TokenHabits Study::tokenHabits(const CorpusRecord& record) const {
  const std::shared_ptr<const Corpus> loaded = corpus(record);
  Cached& entry = cached(record);
  const std::scoped_lock lock(entry.mutex);
  if (!entry.habits) entry.habits = TokenHabits::of(*loaded);
  return *entry.habits;
}

Prediction Study::prediction(const RunRecord& run, SplitName split) const {
  Prediction result;
  read([&](const Store& store) {
    result = store.loadSpans(run.id, split);
    result.gates = store.loadGates(run.id, split);
  });
  return result;
}

std::vector<Tagging> Study::testTaggings(const Contents& contents, const std::string& corpus,
                                         const std::string& system) const {
  std::vector<Tagging> taggings;
  for (Prediction& prediction : testPredictions(contents.finishedRuns(corpus, system)))
    taggings.push_back(std::move(prediction.tagging));
  return taggings;
}

std::vector<Prediction> Study::testPredictions(const std::vector<const RunRecord*>& runs) const {
  std::vector<Prediction> predictions;
  read([&](const Store& store) {
    for (const RunRecord* run : runs) predictions.push_back(store.loadSpans(run->id, SplitName::Test));
  });
  return predictions;
}

bool Study::isReadOnly() const { return copyFolder_ || !isWritable(path_); }

std::shared_ptr<Study> studyOrNull(const std::filesystem::path& study) {
  std::error_code error;
  const bool isNew = !std::filesystem::exists(study, error) || std::filesystem::file_size(study, error) == 0;
  return isNew ? nullptr : Study::open(study);
}

Contents contentsOrNothing(const std::filesystem::path& study) {
  const std::shared_ptr<Study> existing = studyOrNull(study);
  return existing ? existing->contents() : Contents();
}

void checkName(std::string_view what, const std::string& name) {
  constexpr std::size_t kLongest = 100;
  const bool printable = isValidUtf8(name) && std::ranges::none_of(name, [](unsigned char c) { return c < ' '; });
  if (trimBlanks(name).empty() || !printable || characters(name).size() > kLongest) {
    throw InputError(
        fmt::format("found the {} name {}, but expected 1 to {} printable characters", what, inQuotes(name), kLongest));
  }
}

}  // namespace tagscope
