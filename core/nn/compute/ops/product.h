#pragma once

// Large matrix products.

#include <optional>

#include "nn/compute/kernels/integer_products.h"
#include "nn/compute/kernels/kernels.h"
#include "nn/compute/ops/fused.h"

namespace tagscope {

/// The left side of one or more products outside autograd. If many of its values are zeros, it drops them once.
class LeftFactor {
 public:
  /// `a` may have any strides. `width` is that of the right sides.
  /// If it `mayRound`, the products are in 16-bit integers, and cannot accumulate.
  LeftFactor(Tensor a, std::int64_t width, bool mayRound = false);

  /// out = a · b, or += if `accumulate`. `out` is contiguous, and b may have any strides.
  void multiplyInto(Tensor out, const Tensor& b, bool accumulate = false) const;

 private:
  Tensor a_;
  std::optional<kernels::SparseRows> sparse_;
  std::optional<kernels::Int16Rows> rounded_;
};

inline void multiplyInto(Tensor out, const Tensor& a, const Tensor& b, bool accumulate = false) {
  LeftFactor(a, b.size(1)).multiplyInto(std::move(out), b, accumulate);
}
Tensor product(const Tensor& a, const Tensor& b);

/// x · weight + bias. The bias may be undefined.
Tensor affine(const Tensor& x, const Tensor& weight, const Tensor& bias);

/// `bias` in each of so many rows.
Tensor rowsOfBias(const Tensor& bias, std::int64_t rows);
Tensor sumOfRows(const Tensor& matrix);
kernels::MatrixView viewOf(const Tensor& matrix);

}  // namespace tagscope
