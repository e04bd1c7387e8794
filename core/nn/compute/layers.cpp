#include "nn/compute/layers.h"

#include <ATen/ops/layer_norm.h>
#include <ATen/ops/linspace.h>

#include <cmath>

namespace tagscope {

Linear::Linear(Parameters& parameters, const std::string& name, int in, int out, bool withBias)
    : weight_(parameters.uniform(name + ".weight", {in, out}, 1 / std::sqrt(in))),
      bias_(withBias ? parameters.uniform(name + ".bias", {out}, 0) : Tensor()) {}

LayerNorm::LayerNorm(Parameters& parameters, const std::string& name, int size, double epsilon, bool withBias)
    : weight_(parameters.constant(name + ".weight", {size}, 1)),
      bias_(withBias ? parameters.constant(name + ".bias", {size}, 0) : Tensor()),
      epsilon_(epsilon) {}

Tensor LayerNorm::operator()(const Tensor& x) const {
  return at::layer_norm(x, weight_.sizes(), weight_, bias_, epsilon_);
}

LstmLayer::LstmLayer(Parameters& parameters, const std::string& name, int in, int units, int directions, int sharedIn) {
  const auto make = [&](const std::string& part, int rows) {
    return parameters.uniform(name + part, {directions, rows, 4L * units}, 1 / std::sqrt(units));
  };
  input = make(".input", in);
  recurrent = make(".recurrent", units);
  bias = make(".bias", 1);
  if (sharedIn > 0) sharedInput = make(".shared", sharedIn);
  // Spread the input and forget biases, so that the units start by remembering from 2 to about 50 tokens.
  // With zero biases, almost no gradient reaches the previous sentence, and context is learnt late.
  if (!parameters.isFresh(name)) return;
  const Tensor openness = at::linspace(0, 4, units, bias.options());
  bias.detach().narrow(2, 0, units).sub_(openness);
  bias.detach().narrow(2, units, units).add_(openness);
}

Tensor LstmLayer::operator()(const Tensor& x, const Sequences& sequences, const Tensor& shared) const {
  return lstm(x, input, recurrent,
              shared.defined() ? bias.baddbmm(shared.expand({input.size(0), -1, -1}), sharedInput) : bias, sequences);
}

}  // namespace tagscope
