#pragma once

// What one system gets wrong, and what would win the most. The gains follow TIDE (Bolya et al., 2020).

#include <map>
#include <optional>

#include "analysis/comparison.h"
#include "analysis/examples.h"
#include "analysis/scores.h"
#include "analysis/window_places.h"

namespace tagscope {

/// Unmatched gold and predicted spans that overlap, so that a wrong label counts once. One within another of its own
/// side is an error of its own.
struct TaggingError {
  Range tokens;
  ErrorKind kind = ErrorKind::Missed;
  Spans gold;
  Spans found;
  int seeds = 0;  ///< That make exactly this error.
  int firstSeed = 0;

  /// Of its longest gold span, or else of its longest predicted one.
  Range string() const;
};

/// In text order. The labels of both sides must be numbered alike.
std::vector<TaggingError> errorsBetween(const Spans& gold, const Spans& found);

/// Counts and scores are means over seeds. Each list has what costs most first.
struct SystemErrors {
  /// Some of `errors`, by their places in it.
  struct Group {
    double count = 0;
    std::vector<int> errors;
  };
  struct Kind : Group {
    double gainIfFixed = 0;
  };
  struct Score {
    double precision = 0;
    double recall = 0;
    double f1 = 0;
  };
  struct Label : Group, Score {
    std::string name;
    std::int64_t support = 0;
    std::vector<std::pair<std::string, double>> confusions;  ///< What its gold spans were taken for.
  };
  struct String : Group {
    std::string text;
    std::optional<std::map<std::string, int>> inTrain;  ///< Nothing without a train split.
  };
  struct Document : Group {
    int index = 0;
    int gold = 0;
  };
  struct WeakBucket {
    SharedAttribute attribute;
    Cell cell;  ///< Its `candidate` is the score, and its interval is that of the score.
  };

  std::string system;
  int systemNumber = 0;
  std::vector<std::string> notes;
  std::shared_ptr<const Pairing> pairing;  ///< The system is its candidate.
  BucketOptions bucketOptions;
  Flaws flaws;  ///< In its answers for the test split, summed over the seeds.
  std::optional<ReadingLimit> limit;

  Score overall;
  std::vector<TaggingError> errors;  ///< Those that most seeds make first.
  std::array<Kind, kErrorNames.size()> kinds;
  std::vector<Label> labels;
  std::vector<String> strings;
  std::vector<Document> documents;
  std::vector<WeakBucket> buckets;

  const Profile& profile() const { return *pairing->profile; }
  int seeds() const { return static_cast<int>(pairing->candidate.size()); }
  std::vector<int> errorsIn(const WeakBucket& bucket) const;
};

SystemErrors analyseErrors(std::shared_ptr<const Profile> profile, const std::vector<Tagging>& seeds,
                           const BucketOptions& buckets = {}, const Progress& progress = {},
                           const std::optional<WindowRule>& windows = {});

}  // namespace tagscope
