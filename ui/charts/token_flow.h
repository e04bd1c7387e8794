#pragma once

#include <functional>
#include <vector>

#include "corpus/corpus.h"

namespace tagscope::ui {

/// A sentence's tokens, broken into lines.
class TokenFlow {
 public:
  /// `widths` has one entry for each of the tokens, and `gapAfter` takes a token. No line ends after one that `sticks`.
  TokenFlow(
      Range tokens, std::vector<double> widths, const std::function<double(int)>& gapAfter, double room,
      const std::function<bool(int)>& sticks = [](int) { return false; })
      : first_(tokens.begin), widths_(std::move(widths)) {
    double x = 0;
    for (int token = tokens.begin; token < tokens.end; ++token) {
      double& width = widths_[token - first_];
      width = std::min(width, room);
      double needed = width;
      for (int next = token + 1; next < tokens.end && needed < room / 3 && sticks(next - 1); ++next)
        needed += gapAfter(next - 1) + widths_[next - first_];
      if (lines_.empty() || (x > 0 && x + needed > room)) {
        lines_.push_back({token, token});
        x = 0;
      }
      ++lines_.back().end;
      lefts_.push_back(x);
      x += width + gapAfter(token);
    }
  }

  const std::vector<Range>& lines() const { return lines_; }
  double left(int token) const { return lefts_[token - first_]; }
  double right(int token) const { return left(token) + widths_[token - first_]; }

 private:
  int first_;
  std::vector<double> widths_;
  std::vector<double> lefts_;
  std::vector<Range> lines_;
};

}  // namespace tagscope::ui
