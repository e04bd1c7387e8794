#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/comparison.h"
#include "analysis/window_places.h"

namespace tagscope {

/// One tagger at several window sizes on one corpus: what each scores, and what it costs.
struct WindowCosts {
  struct Size {
    std::string system;
    int k = 0;
    std::optional<double> dev;
    double test = 0;
    Effort effort;                    ///< For dev and test together, and the mean over any seeds.
    std::optional<Cell> againstBest;  ///< On dev.
    std::optional<ReadingLimit> limit;
    bool isCutOff = false;  ///< On dev, its windows reach past the place where some size shows the tagger to stop.

    bool isClearlyWorse() const { return againstBest && againstBest->high < 0; }
  };

  std::string corpus;
  std::string name;
  Task task = Task::Ner;
  int systemNumber = 0;
  std::vector<Size> sizes;  ///< The smallest first. Empty if the study has no such sweep.
  /// Places among those. Both are chosen on dev, so there are none without it, or if all score 0.
  std::optional<std::size_t> best;
  std::optional<std::size_t> chosen;

  /// Otherwise the seconds stand for the cost.
  bool hasCosts() const {
    return std::ranges::all_of(sizes, [](const Size& size) { return size.effort.cost.has_value(); });
  }
  double priceOf(const Size& size) const { return (hasCosts() ? size.effort.cost : size.effort.seconds).value_or(0); }
  /// Seconds vary by about a tenth from one run to the next.
  bool isCheaper(const Size& one, const Size& other) const {
    return priceOf(one) < (hasCosts() ? 1 : 0.9) * priceOf(other);
  }
};

}  // namespace tagscope
