#pragma once

#include <string>

#include "base/random.h"
#include "nn/compute/ops/ops.h"
#include "nn/compute/ops/product.h"
#include "nn/compute/parameters.h"

namespace tagscope {

class Linear {
 public:
  Linear(Parameters& parameters, const std::string& name, int in, int out, bool withBias = true);
  Tensor operator()(const Tensor& x) const { return affine(x, weight_, bias_); }

 private:
  Tensor weight_;
  Tensor bias_;
};

class LayerNorm {
 public:
  LayerNorm(Parameters& parameters, const std::string& name, int size, double epsilon = 1e-5, bool withBias = true);
  Tensor operator()(const Tensor& x) const;

 private:
  Tensor weight_;
  Tensor bias_;
  double epsilon_;
};

struct LstmLayer {
  /// `sharedIn` is the size of a further input that is the same for all rows of a sequence.
  LstmLayer(Parameters& parameters, const std::string& name, int in, int units, int directions, int sharedIn = 0);
  /// Reads [x; shared], but multiplies `shared` once a sequence.
  Tensor operator()(const Tensor& x, const Sequences& sequences, const Tensor& shared = {}) const;

  Tensor input;
  Tensor recurrent;
  Tensor bias;
  Tensor sharedInput;
};

/// Draws a new mask at each use. The default drops nothing, as in tagging.
class Dropout {
 public:
  Dropout() = default;
  Dropout(double rate, std::uint64_t seed) : rate_(rate), random_(seed) {}
  Tensor operator()(const Tensor& x) { return dropout(x, rate_, random_.next()); }
  /// For a module's inner layers, which bear less.
  Tensor atMost(double rate, const Tensor& x) { return dropout(x, std::min(rate, rate_), random_.next()); }

 private:
  double rate_ = 0;
  Random random_{0};
};

}  // namespace tagscope
