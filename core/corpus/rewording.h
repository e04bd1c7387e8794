#pragma once

#include "corpus/quotes.h"

namespace tagscope {

/// Lines up a text with a copy in which words were added, dropped or changed. Both must outlive it.
class Rewording {
 public:
  Rewording(std::string_view copy, std::string_view original);

  /// How many stretches differ.
  int changes() const { return changes_; }
  /// How much of the copy the original has too, from 0 to 1, and the reverse.
  double shareOfCopy() const { return shareOf(copy_); }
  double shareOfOriginal() { return shareOf(original_.loose()); }
  /// Whether the copy has anything of these bytes of the original.
  bool keeps(Range bytes);
  /// Where some bytes of the copy stand in the original. Nothing if they stand nowhere near.
  std::optional<Range> place(Range bytes);

 private:
  /// Letters that both have.
  struct Run {
    int copy = 0;
    int original = 0;
    int size = 0;
  };

  void align(Range copy, Range original, int anchor);
  double shareOf(const LooseText& text) const;

  std::string_view written_;
  LooseText copy_;
  QuoteFinder original_;
  std::vector<Run> runs_;  ///< Rising on both sides, between two empty ones.
  int changes_ = 0;
};

}  // namespace tagscope
