#pragma once

#include <string>

#include "analysis/comparison.h"

namespace tagscope {

/// A gain with its 95% interval.
struct GainRange {
  double delta = 0;
  double low = 0;
  double high = 0;

  static GainRange of(const Cell& cell) { return {cell.delta, cell.low, cell.high}; }
  std::string text() const { return Cell{.delta = delta, .low = low, .high = high}.gainText(); }
};

/// Errors fall as a power of the data, but towards a floor that so few points cannot show.
inline constexpr double kFlattening = 0.9;

/// What twice the data would add to a tagger's score. Both cells have that tagger as their candidate: `fromLeast`
/// against itself on 1/`growth` of the tokens, and `fromHalf` against itself on about half of them.
GainRange forecastDoubling(const Cell& fromLeast, double growth, const Cell& fromHalf);

}  // namespace tagscope
