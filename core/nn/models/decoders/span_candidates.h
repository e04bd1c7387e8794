#pragma once

#include <algorithm>
#include <vector>

#include "nn/input/batch.h"

namespace tagscope {

/// Every span of a batch that lies in one sentence and is at most so wide, by start and then by width.
class SpanCandidates {
 public:
  SpanCandidates(const Sequences& sentences, int widest) {
    for (int sentence = 0; sentence < sentences.count(); ++sentence)
      width_ = std::max(width_, std::min(widest, sentences[sentence].size()));
    for (int sentence = 0; sentence < sentences.count(); ++sentence) {
      const Range rows = sentences[sentence];
      for (int start = rows.begin; start < rows.end; ++start) {
        for (int last = start; last < start + width_; ++last) {
          if (last < rows.end) cells_.push_back(static_cast<int>(lasts_.size()));
          lasts_.push_back(std::min(last, rows.end - 1));
        }
        firstOf_.push_back(size());
      }
    }
  }

  int size() const { return static_cast<int>(cells_.size()); }
  int starts() const { return static_cast<int>(firstOf_.size()) - 1; }
  /// The candidates that begin at this row, narrowest first.
  Range from(int start) const { return {firstOf_[start], firstOf_[start + 1]}; }
  /// -1 unless these rows are a candidate.
  int indexOf(Range rows) const {
    const bool isOne = rows.begin >= 0 && rows.begin < starts() && rows.size() > 0;
    return isOne && rows.size() <= from(rows.begin).size() ? from(rows.begin).begin + rows.size() - 1 : -1;
  }

  /// They are scored as a grid of starts by widths, which is padded at the end of each sentence.
  int width() const { return width_; }
  /// The last row of each cell of the grid.
  const std::vector<int>& lasts() const { return lasts_; }
  /// The cell of each candidate.
  const std::vector<int>& cells() const { return cells_; }

 private:
  int width_ = 1;
  std::vector<int> lasts_, cells_;
  std::vector<int> firstOf_{0};
};

}  // namespace tagscope
