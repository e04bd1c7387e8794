#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "corpus/io/format.h"

namespace tagscope {

/// The first sentences of a file in columns, as rows of fields. All rows have the same width.
struct ColumnSample {
  std::vector<std::vector<std::string_view>> rows;
  std::vector<bool> startsSentence;
  int width = 0;
  int firstLine = 1;
  int namedToken = -1;  ///< The column that a header names as the tokens'. Tags may then come before it.
};

/// Counted from 0.
struct ColumnChoice {
  int token = 0;
  std::vector<int> tags;         ///< Gold before predicted.
  int confidence = -1;           ///< A column of probabilities after the predictions, if there is one.
  int sentence = -1;             ///< A column that numbers the sentences, if there is one.
  std::vector<int> otherLayers;  ///< Further columns of spans, which may be nested in those of `tags`.

  std::string describe() const;
};

/// Decides which columns hold the tokens and the tags, unless the request says so.
ColumnChoice chooseColumns(const ColumnSample& sample, const ReadRequest& request, const std::string& file);

}  // namespace tagscope
