#pragma once

// Where in its window a span stands, which is how a tagger that cuts off its input gives itself away.

#include <optional>

#include "analysis/attributes.h"
#include "context/window_rules.h"

namespace tagscope {

inline constexpr const char* kWindowPlace = "wPos";

/// The tokens from the start of a span's window to the span's end.
SharedAttribute windowPlaceAttribute(const Text& text, const WindowRule& rule);

/// A place in the window after which a tagger finds next to nothing.
struct ReadingLimit {
  int tokens = 0;
  int words = 0;  ///< The same place, counted in words between spaces.
  double recallBefore = 0;
  double recallAfter = 0;
};

/// Gathers gold spans by their places, over any number of splits and seeds.
class RecallByPlace {
 public:
  void add(const Split& split, const Tagging& predicted, const WindowRule& rule, Task task);
  /// Nothing unless recall falls to a fifth or less, and by more than chance explains.
  std::optional<ReadingLimit> limit() const;

 private:
  struct Mention {
    int tokens = 0;
    int words = 0;
    int window = 0;
    bool isFound = false;
  };

  std::vector<Mention> mentions_;
  int windows_ = 0;
};

}  // namespace tagscope
