#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/profile.h"

namespace tagscope {

/// A property of a span, or of a token in one, by which the test set is cut into buckets.
struct Attribute {
  enum class Scope : std::uint8_t {
    Span,
    Token,
    Sentence,  ///< The unit is a span, but the corpus's measure is a mean over sentences.
  };
  struct FixedBucket {
    std::string name;
    double upper = 0;
  };

  std::string name;
  std::string meaning;
  Scope scope = Scope::Span;
  std::function<double(const Profile& profile, const Span& unit)> value;
  bool needsTraining = false;
  bool extra = false;      ///< Not one of Fu et al.'s, so it is no measure of a corpus.
  bool onRequest = false;  ///< Left out of a comparison unless it is asked for.
  bool isOwn = false;      ///< From the corpus's files.
  bool byLabel = false;    ///< The value is a label's number, and each has a bucket.
  std::vector<FixedBucket> fixedBuckets;
  std::vector<std::string> categories;  ///< What `byLabel` numbers, if that is not the corpus's labels.

  /// "eCon: label consistency".
  std::string title() const { return name + ": " + meaning; }
  bool availableFor(const Profile& profile) const { return !needsTraining || profile.hasTraining(); }
  Spans unitsOf(const Spans& spans, Task task) const {
    return scope == Scope::Token ? tokensOfSpans(spans, task) : spans;
  }
};

/// Shared by the results that were bucketed by it.
using SharedAttribute = std::shared_ptr<const Attribute>;

/// Under the task's own names, with the extra ones last.
const std::vector<Attribute>& attributesOf(Task task);
/// Null if the task has none of that name.
const Attribute* findAttribute(Task task, std::string_view name);
/// Throws an InputError that lists the task's attributes.
const Attribute& attributeNamed(Task task, std::string_view name);

}  // namespace tagscope
