#pragma once

#include <span>
#include <vector>

#include "nn/compute/kernels/kernels.h"
#include "nn/compute/parameters.h"
#include "settings/settings.h"

namespace tagscope {

/// Adam or SGD with clipping. Of the sparse table it touches only the rows that a batch used, and of the other
/// weights it keeps a moving average.
class Optimizer {
 public:
  /// A fine-tuned encoder's weights get AdamW, with a rate that warms up and then falls to zero at `plannedSteps`.
  Optimizer(const TrainingConfig& config, const Weights& weights, ParameterGroups groups = {}, double plannedSteps = 0);

  /// Consumes the gradients of the weights, and of the rows that were read.
  void step(const TableRows& rows = {});
  /// Puts the averages in place of the weights, or back.
  void swapAverages();

  /// With `steps`, all that it takes to go on from here.
  Weights state() const;
  int& steps() { return steps_; }

 private:
  struct Slot {
    Tensor weights, mean, variance, average;
    bool pretrained = false;
  };

  Slot makeSlot(const Tensor& weights, bool pretrained = false) const;
  double encoderRate() const;
  float rateOfRow(int row) const;
  /// Only the rows that can change have moments.
  int momentRow(int row) const;
  void updatePlainly(const Slot& slot, const Tensor& gradient, kernels::AdamStep step) const;
  void updateRow(const Slot& slot, int row, std::span<const float> gradient, kernels::AdamStep step) const;
  void updateTable(std::span<const int> rows, const Tensor& gradients, kernels::AdamStep step) const;

  const TrainingConfig& config_;
  bool adam_;
  std::vector<Slot> dense_;
  Slot table_;
  double plannedSteps_;
  std::vector<bool> pretrainedRows_;
  std::vector<int> trainedRows_;
  int steps_ = 0;
};

}  // namespace tagscope
