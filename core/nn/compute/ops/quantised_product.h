#pragma once

#include <memory>

#include "nn/compute/ops/fused.h"

namespace tagscope {

/// A frozen affine map with 8-bit products. Each output has a scale for its weights, and each row of the input its own,
/// so a row's result does not depend on the other rows.
class QuantisedLinear {
 public:
  /// `weight` is [out, in].
  QuantisedLinear(const Tensor& weight, Tensor bias);
  Tensor operator()(const Tensor& x) const;

  /// 255, or 127 on a processor without VNNI, whose sums of two products would overflow.
  static int largestInput();
  /// Without VNNI, oneDNN can be several times slower in bytes than in floats.
  static bool isFast() { return largestInput() == 255; }

 private:
  class Products;

  Tensor plain(const Tensor& x) const;

  Tensor steps_, whole_, sums_, bias_;  ///< `whole_` holds the weights as whole numbers, for the plain twin alone.
  std::shared_ptr<Products> products_;
};

}  // namespace tagscope
