#pragma once

// Large matrix products.

#include <optional>

#include "nn/compute/kernels/kernels.h"
#include "nn/compute/ops/fused.h"
#include "nn/compute/ops/quantised_product.h"

namespace tagscope {

/// The left side of one or more products outside autograd. If many of its values are zeros, it drops them once.
class LeftFactor {
 public:
  /// `a` may have any strides. `width` is that of the right sides.
  LeftFactor(Tensor a, std::int64_t width);

  /// out = a · b, or += if `accumulate`. `out` is contiguous, and b may have any strides.
  void multiplyInto(Tensor out, const Tensor& b, bool accumulate = false) const;

 private:
  Tensor a_;
  std::optional<kernels::SparseRows> sparse_;
};

inline void multiplyInto(Tensor out, const Tensor& a, const Tensor& b, bool accumulate = false) {
  LeftFactor(a, b.size(1)).multiplyInto(std::move(out), b, accumulate);
}
Tensor product(const Tensor& a, const Tensor& b);

/// x · weight + bias. The bias may be undefined.
Tensor affine(const Tensor& x, const Tensor& weight, const Tensor& bias);

/// Of a frozen encoder's products.
enum class Precision : std::uint8_t { Fp32, Int16, Int8 };

/// x · weightᵀ + bias. If its weights are not trained, it keeps them laid out for the kernel instead.
class PretrainedLinear {
 public:
  /// `weight` is [out, in], as PyTorch saves it.
  PretrainedLinear(Tensor weight, Tensor bias, Precision precision = Precision::Fp32);
  Tensor operator()(const Tensor& x) const;

 private:
  Tensor weight_;
  Tensor bias_;
  std::optional<kernels::PackedMatrix> packed_;
  std::optional<kernels::Int16Matrix> rounded_;
  std::optional<QuantisedLinear> quantised_;
};

}  // namespace tagscope
