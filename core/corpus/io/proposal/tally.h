#pragma once

#include <cstdint>
#include <functional>

namespace tagscope {

/// How many things were looked at, and how many of them fit a guess.
struct Tally {
  std::int64_t fitting = 0;
  std::int64_t all = 0;

  template <class Range, class Predicate>
  static Tally of(const Range& range, const Predicate& fits) {
    Tally tally;
    for (const auto& each : range) tally.add(std::invoke(fits, each));
    return tally;
  }

  void add(bool fits, std::int64_t times = 1) {
    fitting += fits ? times : 0;
    all += times;
  }
  std::int64_t faults() const { return all - fitting; }
  /// Zero if there were none.
  double share() const { return all == 0 ? 0 : static_cast<double>(fitting) / static_cast<double>(all); }
  bool most() const { return fitting > faults(); }
  /// Enough for a guess to stand, so that the odd line gets the blame.
  bool nearlyAll() const { return all > 0 && 10 * fitting >= 9 * all; }
  /// No more need be looked at.
  bool isHopeless() const { return faults() > fitting + kPatience; }

 private:
  static constexpr int kPatience = 50;
};

}  // namespace tagscope
