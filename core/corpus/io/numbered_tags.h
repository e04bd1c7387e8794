#pragma once

#include <string>
#include <vector>

#include "corpus/io/tagged_rows.h"

namespace tagscope {

/// What tags such as 3 and LABEL_3 stand for.
class NumberedTags {
 public:
  /// From a list with commas, or a file with one a line. If that is empty, every tag stays as it is.
  explicit NumberedTags(const std::string& given);

  /// Throws an InputError for a number that has no name.
  std::string nameOf(const std::string& tag) const;
  void name(TaggedRows& rows) const;

 private:
  std::vector<std::string> labels_;
};

}  // namespace tagscope
