#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/attributes.h"

namespace tagscope {

struct BucketOptions {
  static constexpr int kMost = 12;

  int count = 4;
  /// By attribute: inclusive upper bounds of the user's own, after which comes one open bucket.
  std::map<std::string, std::vector<double>> bounds;

  /// Takes "eLen=1,2,4".
  void addBounds(std::string_view text);
  /// In that same form.
  std::vector<std::string> boundsTexts() const;

  bool operator==(const BucketOptions&) const = default;
};

struct Bucket {
  std::string name;
  std::string range;  ///< In words, such as "= 0" or "0.25 to 0.5".
  double upper = 0;   ///< Inclusive. The last bucket also takes anything above it.
};

/// Inclusive upper bounds of up to `count` buckets of near-equal size that never split equal values.
std::vector<double> upperBounds(std::vector<double> values, int count);
std::vector<std::string> bucketNames(int count);

/// An attribute's buckets on one corpus. Only gold units decide them, so that all systems share them.
class Bucketing {
 public:
  static constexpr int kNoBucket = -1;

  Bucketing(const Profile& profile, const Attribute& attribute, const BucketOptions& options);

  const std::vector<Bucket>& buckets() const { return buckets_; }
  /// For a gold or a predicted unit. There is no bucket for a label that the gold units lack.
  int bucketOf(const Span& unit) const;

 private:
  void splitEvenly(const std::vector<double>& values, int count);
  void splitAtBounds(const std::vector<double>& bounds);

  const Profile& profile_;
  const Attribute& attribute_;
  std::vector<Bucket> buckets_;
};

}  // namespace tagscope
