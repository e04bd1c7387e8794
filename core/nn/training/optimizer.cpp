#include "nn/training/optimizer.h"

#include <ATen/ops/empty.h>
#include <c10/core/GradMode.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/strings.h"
#include "nn/compute/compute_scope.h"

namespace tagscope {
namespace {

using kernels::AdamStep;

/// The average is updated only this often, which is faster and gives nearly the same weights.
constexpr int kStepsBetweenAverages = 4;
constexpr double kWeightDecay = 0.01;

double squaredNorm(const Tensor& gradient) {
  return ComputeScope::fused(gradient) ? kernels::sumOfSquares(valuesOf(gradient))
                                       : gradient.square().sum().item<double>();
}

/// Returns what is left to do: a factor for all of them.
double clipped(const std::vector<Tensor>& gradients, const TrainingConfig& config) {
  if (config.clipBy() == "element") {
    for (const Tensor& gradient : gradients) gradient.clamp_(-config.clip(), config.clip());
    return 1;
  }
  double squares = 0;
  for (const Tensor& gradient : gradients) squares += squaredNorm(gradient);
  return std::min(1.0, config.clip() / (std::sqrt(squares) + 1e-6));
}

}  // namespace

Optimizer::Optimizer(const TrainingConfig& config, const Weights& weights, ParameterGroups groups, double plannedSteps)
    : config_(config),
      adam_(config.optimizer() == "adam"),
      plannedSteps_(plannedSteps),
      pretrainedRows_(std::move(groups.pretrainedRows)),
      trainedRows_(std::move(groups.trainedRows)) {
  const Tensor& table = groups.sparseTable;
  table_ = trainedRows_.empty() ? makeSlot(table) : makeSlot(table.narrow(0, 0, std::ssize(trainedRows_)), true);
  table_.weights = table;
  for (const auto& [name, tensor] : weights) {
    if (!tensor.requires_grad()) continue;
    dense_.push_back(makeSlot(tensor, !groups.fineTuned.empty() && name.starts_with(groups.fineTuned)));
    if (config.averaging() > 0) dense_.back().average = tensor.detach().clone();
  }
}

Optimizer::Slot Optimizer::makeSlot(const Tensor& weights, bool pretrained) const {
  const auto moment = [&] {
    return (adam_ || pretrained) && weights.defined() ? weights.new_zeros(weights.sizes()) : Tensor();
  };
  return {weights, moment(), moment(), {}, pretrained};
}

double Optimizer::encoderRate() const {
  constexpr double kWarmUp = 0.1;
  const double share = steps_ / (plannedSteps_ + 1);
  return config_.encoderLearningRate() * std::max(0.0, std::min(share / kWarmUp, (1 - share) / (1 - kWarmUp)));
}

float Optimizer::rateOfRow(int row) const {
  return !pretrainedRows_.empty() && pretrainedRows_[row] ? static_cast<float>(config_.vectorRate()) : 1;
}

int Optimizer::momentRow(int row) const {
  return trainedRows_.empty() ? row
                              : static_cast<int>(std::ranges::lower_bound(trainedRows_, row) - trainedRows_.begin());
}

Weights Optimizer::state() const {
  Weights all;
  for (std::size_t i = 0; i <= dense_.size(); ++i) {
    const Slot& slot = i < dense_.size() ? dense_[i] : table_;
    for (const auto& [name, tensor] :
         Weights{{"mean", slot.mean}, {"variance", slot.variance}, {"average", slot.average}}) {
      if (tensor.defined()) all[fmt::format("{}.{}", name, i)] = tensor;
    }
  }
  return all;
}

void Optimizer::updatePlainly(const Slot& slot, const Tensor& gradient, AdamStep step) const {
  const Tensor g = gradient.mul(step.gradientScale);
  if (!slot.mean.defined()) {
    slot.weights.sub_(g, step.stepSize);
    return;
  }
  slot.mean.lerp_(g, 1 - AdamStep::kBeta1);
  slot.variance.lerp_(g.square(), 1 - AdamStep::kBeta2);
  slot.weights.mul_(step.kept).addcdiv_(slot.mean, slot.variance.sqrt().add_(AdamStep::kEpsilon), -step.stepSize);
}

void Optimizer::updateRow(const Slot& slot, int row, std::span<const float> gradient, AdamStep step) const {
  const std::span<float> weights(slot.weights.data_ptr<float>() + row * gradient.size(), gradient.size());
  if (slot.mean.defined()) {
    const std::size_t offset = momentRow(row) * gradient.size();
    kernels::adam(weights, gradient.data(), slot.mean.data_ptr<float>() + offset,
                  slot.variance.data_ptr<float>() + offset, step);
  } else {
    kernels::addScaled(weights, gradient.data(), -step.stepSize * step.gradientScale);
  }
}

void Optimizer::updateTable(std::span<const int> rows, const Tensor& gradients, AdamStep step) const {
  if (ComputeScope::fused(gradients)) {
    const Rows each(gradients);
    for (int i = 0; i < std::ssize(rows); ++i)
      updateRow(table_, rows[i], each.span(i), {step.gradientScale, step.stepSize * rateOfRow(rows[i])});
    return;
  }
  std::vector<int> places(rows.size());
  std::ranges::transform(rows, places.begin(), [&](int row) { return momentRow(row); });
  const Tensor indices = indexTensor(rows, gradients), moments = indexTensor(places, gradients);
  const auto used = [&](const Tensor& all) { return all.defined() ? all.index_select(0, moments) : all; };
  const Slot part{table_.weights.index_select(0, indices), used(table_.mean), used(table_.variance)};
  const Tensor before = part.weights.clone(), rates = at::empty({std::ssize(rows), 1});
  std::ranges::transform(rows, valuesOf(rates).begin(), [&](int row) { return rateOfRow(row); });
  updatePlainly(part, gradients, step);
  part.weights.copy_(before.lerp(part.weights, rates.to(before.device())));
  table_.weights.index_copy_(0, indices, part.weights);
  for (const auto member : {&Slot::mean, &Slot::variance}) {
    if ((part.*member).defined()) (table_.*member).index_copy_(0, moments, part.*member);
  }
}

void Optimizer::step(const TableRows& rows) {
  const Tensor rowGradients = rows.values.defined() ? rows.values.grad() : Tensor();
  const c10::NoGradGuard noGradients;
  std::vector<Tensor> gradients;
  if (rowGradients.defined()) gradients.push_back(rowGradients);
  for (const Slot& slot : dense_) {
    if (!slot.weights.grad().defined()) slot.weights.mutable_grad() = slot.weights.new_zeros(slot.weights.sizes());
    gradients.push_back(slot.weights.grad());
  }
  const double scale = clipped(gradients, config_);

  ++steps_;
  const double correction =
      std::sqrt(1 - std::pow(AdamStep::kBeta2, steps_)) / (1 - std::pow(AdamStep::kBeta1, steps_));
  const AdamStep usual{static_cast<float>(scale),
                       static_cast<float>(config_.learningRate() * (adam_ ? correction : 1))};
  const AdamStep gentle{usual.gradientScale, static_cast<float>(encoderRate() * correction)};
  // Early on the average forgets quickly, so that it is not held back by the random start.
  const double decay = std::pow(std::min(config_.averaging(), steps_ / (steps_ + 9.0)), kStepsBetweenAverages);

  if (rowGradients.defined()) updateTable(rows.numbers, rowGradients, table_.pretrained ? gentle : usual);
  for (const Slot& slot : dense_) {
    AdamStep step = slot.pretrained ? gentle : usual;
    if (slot.pretrained && slot.weights.dim() > 1) step.kept = static_cast<float>(1 - kWeightDecay * encoderRate());
    const Tensor gradient = std::exchange(slot.weights.mutable_grad(), {});
    if (ComputeScope::fused(gradient)) {
      updateRow(slot, 0, valuesOf(gradient), step);
    } else {
      updatePlainly(slot, gradient, step);
    }
    if (config_.averaging() > 0 && (steps_ % kStepsBetweenAverages == 0 || steps_ == 1))
      slot.average.lerp_(slot.weights, 1 - decay);
  }
}

void Optimizer::swapAverages() {
  if (config_.averaging() == 0) return;
  const c10::NoGradGuard noGradients;
  for (const Slot& slot : dense_) {
    const Tensor live = slot.weights.clone();
    slot.weights.copy_(slot.average);
    slot.average.copy_(live);
  }
}

}  // namespace tagscope
