#pragma once

#include <string>
#include <vector>

namespace tagscope {

/// A column of spans, among several in one file.
struct Layer {
  std::string column;
  std::vector<std::string> labels;  ///< One a token, and empty outside spans.

  int coverage() const;
  /// Chunks and word boundaries cover nearly every token, and entities do not.
  bool isDense() const;
  /// Whether this could be another level of the same annotation: it has some of its labels, or encloses all its spans.
  bool goesWith(const Layer& inner) const;
  /// Two taggings of the same thing mostly agree, and nested levels do not.
  bool rivals(const Layer& other) const;
};

}  // namespace tagscope
