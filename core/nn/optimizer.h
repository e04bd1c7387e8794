#pragma once

#include <span>
#include <vector>

#include "nn/kernels/kernels.h"
#include "nn/parameters.h"
#include "nn/settings.h"

namespace tagscope {

/// Adam or SGD with clipping. Of the lookup table it touches only the rows that a batch used, and of the other
/// weights it keeps a moving average.
class Optimizer {
 public:
  Optimizer(const Settings& settings, const Weights& weights, const Tensor& table);

  /// Consumes the weights' gradients. `rowGradients` belong to the table's `rows`.
  void step(std::span<const int> rows, const Tensor& rowGradients);
  /// Puts the averages in place of the weights, or back.
  void swapAverages();

 private:
  struct Slot {
    Tensor weights, mean, variance, average;
  };

  Slot makeSlot(const Tensor& weights) const;
  void updatePlainly(const Slot& slot, const Tensor& gradient, kernels::AdamStep step) const;
  void updateRow(const Slot& slot, std::size_t offset, std::span<const float> gradient, kernels::AdamStep step) const;
  void updateTable(std::span<const int> rows, const Tensor& gradients, kernels::AdamStep step) const;

  const Settings& settings_;
  bool adam_;
  std::vector<Slot> dense_;
  Slot table_;
  int steps_ = 0;
};

}  // namespace tagscope
