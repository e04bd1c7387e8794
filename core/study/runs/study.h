#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "analysis/profile.h"
#include "base/files.h"
#include "corpus/tokenising.h"
#include "study/runs/contents.h"

namespace tagscope {

class Store;

/// An open study file. Any thread may use it. The folders of core/study hold what a user can do with it.
class Study {
 public:
  /// Throws an InputError if the file is missing or is no study. An older study is migrated or, if it cannot be
  /// written, read through a temporary copy.
  static std::shared_ptr<Study> open(const std::filesystem::path& path);
  static std::shared_ptr<Study> openOrCreate(const std::filesystem::path& path);

  /// The same file, with its figures against this gold.
  std::shared_ptr<Study> against(Gold gold) const;
  Gold gold() const { return gold_; }

  const std::filesystem::path& path() const { return path_; }
  /// Throws an InputError if writing this file would overwrite the study.
  void checkIsNot(const std::filesystem::path& output) const;
  Contents contents() const;
  /// As they are now.
  std::vector<RunRecord> runs(const std::vector<std::int64_t>& ids) const;

  /// A revision of a corpus never changes, so each is loaded and profiled once.
  std::shared_ptr<const Corpus> corpus(const CorpusRecord& record) const;
  std::shared_ptr<const Profile> profile(const CorpusRecord& record, double trainShare = 1) const;
  TokenHabits tokenHabits(const CorpusRecord& record) const;
  Prediction prediction(const RunRecord& run, SplitName split) const;
  /// The test predictions of the system's finished runs, by seed.
  std::vector<Tagging> testTaggings(const Contents& contents, const std::string& corpus,
                                    const std::string& system) const;

  /// With their probabilities.
  std::vector<Prediction> testPredictions(const std::vector<const RunRecord*>& runs) const;

  bool isReadOnly() const;
  /// Each is one transaction.
  void read(const std::function<void(const Store&)>& work) const;
  void write(const std::function<void(Store&)>& work);
  /// Removes the files of runs that have ended. False if it leaves them for next time, since the study is busy.
  bool tidyRunFiles() noexcept;

 private:
  struct Cached {
    std::mutex mutex;
    std::pair<std::int64_t, int> revision;  ///< With the number of edits, since any may be taken back.
    std::shared_ptr<const Corpus> corpus;
    std::map<double, std::shared_ptr<const Profile>> profiles;  ///< By the share of train.
    std::optional<TokenHabits> habits;
  };

  explicit Study(std::filesystem::path path) : path_(std::move(path)) {}
  Cached& cached(const CorpusRecord& record) const;
  std::filesystem::path file() const { return copyFolder_ ? *copyFolder_ / "study" : path_; }

  std::filesystem::path path_;
  Gold gold_ = Gold::Corrected;
  std::shared_ptr<TemporaryFolder> copyFolder_;
  mutable std::mutex mutex_;
  mutable std::map<std::pair<std::int64_t, std::string>, Cached> cache_;
};

/// For checking a request before a study is created for it.
std::shared_ptr<Study> studyOrNull(const std::filesystem::path& study);
Contents contentsOrNothing(const std::filesystem::path& study);

/// Throws an InputError unless the text can name a corpus or a system.
void checkName(std::string_view what, const std::string& name);

}  // namespace tagscope
