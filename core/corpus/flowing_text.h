#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/range.h"

namespace tagscope {

/// A text as a reader takes it in: without invisible characters, and without the breaks and hyphens of wrapped lines.
class FlowingText {
 public:
  /// Where lines are meant as sentences, it takes more evidence to call them wrapped.
  FlowingText(std::string_view given, bool linesAreSentences);

  const std::string& text() const { return text_; }
  /// The bytes of the written text that these came from. There must be some.
  Range originOf(Range bytes) const { return {origins_[bytes.begin], origins_[bytes.end - 1] + 1}; }
  bool wasWrapped() const { return wasWrapped_; }
  /// Whether its sentences start with small letters.
  bool isLowerCase() const { return isLowerCase_; }

 private:
  void copy(std::string_view written, Range bytes);

  std::string text_;
  std::vector<int> origins_;
  bool wasWrapped_ = false;
  bool isLowerCase_ = false;
};

}  // namespace tagscope
