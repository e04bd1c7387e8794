#include "nn/optimizer.h"

#include <c10/core/GradMode.h>

#include <cmath>
#include <utility>

#include "nn/compute_scope.h"

namespace tagscope {
namespace {

using kernels::AdamStep;

/// Averaging after every step would cost time and change next to nothing.
constexpr int kStepsBetweenAverages = 4;

double squaredNorm(const Tensor& gradient) {
  return ComputeScope::fused(gradient) ? kernels::sumOfSquares(valuesOf(gradient))
                                       : gradient.square().sum().item<double>();
}

}  // namespace

Optimizer::Optimizer(const Settings& settings, const Weights& weights, const Tensor& table)
    : settings_(settings), adam_(settings.optimizer == "adam"), table_(makeSlot(table)) {
  for (const auto& [name, tensor] : weights) {
    if (tensor.requires_grad()) dense_.emplace_back(makeSlot(tensor)).average = tensor.detach().clone();
  }
}

Optimizer::Slot Optimizer::makeSlot(const Tensor& weights) const {
  const auto moment = [&] { return adam_ ? weights.new_zeros(weights.sizes()) : Tensor(); };
  return {weights, moment(), moment()};
}

void Optimizer::updatePlainly(const Slot& slot, const Tensor& gradient, AdamStep step) const {
  const Tensor g = gradient.mul(step.gradientScale);
  if (!adam_) {
    slot.weights.sub_(g, step.stepSize);
    return;
  }
  slot.mean.lerp_(g, 1 - AdamStep::kBeta1);
  slot.variance.lerp_(g.square(), 1 - AdamStep::kBeta2);
  slot.weights.addcdiv_(slot.mean, slot.variance.sqrt().add_(AdamStep::kEpsilon), -step.stepSize);
}

void Optimizer::updateRow(const Slot& slot, std::size_t offset, std::span<const float> gradient, AdamStep step) const {
  const std::span<float> weights(slot.weights.data_ptr<float>() + offset, gradient.size());
  if (adam_) {
    kernels::adam(weights, gradient.data(), slot.mean.data_ptr<float>() + offset,
                  slot.variance.data_ptr<float>() + offset, step);
  } else {
    kernels::addScaled(weights, gradient.data(), -step.stepSize * step.gradientScale);
  }
}

void Optimizer::updateTable(std::span<const int> rows, const Tensor& gradients, AdamStep step) const {
  if (ComputeScope::fused(gradients)) {
    const Rows each(gradients);
    for (int i = 0; i < std::ssize(rows); ++i) updateRow(table_, rows[i] * each.span(i).size(), each.span(i), step);
    return;
  }
  const Tensor indices = indexTensor(rows, gradients);
  const auto used = [&](const Tensor& all) { return all.defined() ? all.index_select(0, indices) : all; };
  const Slot part{used(table_.weights), used(table_.mean), used(table_.variance)};
  updatePlainly(part, gradients, step);
  for (const auto member : {&Slot::weights, &Slot::mean, &Slot::variance}) {
    if ((part.*member).defined()) (table_.*member).index_copy_(0, indices, part.*member);
  }
}

void Optimizer::step(std::span<const int> rows, const Tensor& rowGradients) {
  const c10::NoGradGuard noGradients;
  double squares = squaredNorm(rowGradients);
  for (const Slot& slot : dense_) squares += squaredNorm(slot.weights.grad());

  ++steps_;
  const double correction =
      adam_ ? std::sqrt(1 - std::pow(AdamStep::kBeta2, steps_)) / (1 - std::pow(AdamStep::kBeta1, steps_)) : 1;
  const AdamStep step{static_cast<float>(std::min(1.0, settings_.clip / (std::sqrt(squares) + 1e-6))),
                      static_cast<float>(settings_.learningRate * correction)};
  // Early on the average forgets quickly, so that it is not held back by the random start.
  const double decay = std::pow(std::min(settings_.averaging, steps_ / (steps_ + 9.0)), kStepsBetweenAverages);

  updateTable(rows, rowGradients, step);
  for (const Slot& slot : dense_) {
    const Tensor gradient = std::exchange(slot.weights.mutable_grad(), {});
    if (ComputeScope::fused(gradient)) {
      updateRow(slot, 0, valuesOf(gradient), step);
    } else {
      updatePlainly(slot, gradient, step);
    }
    if (settings_.averaging > 0 && (steps_ % kStepsBetweenAverages == 0 || steps_ == 1))
      slot.average.lerp_(slot.weights, 1 - decay);
  }
}

void Optimizer::swapAverages() {
  if (settings_.averaging == 0) return;
  const c10::NoGradGuard noGradients;
  for (Slot& slot : dense_) slot.weights.copy_(std::exchange(slot.average, slot.weights.clone()));
}

}  // namespace tagscope
