#pragma once

#include <memory>

#include "nn/compute/kernels/integer_products.h"
#include "nn/compute/ops/fused.h"

namespace tagscope {

/// An int8 product through oneDNN, for AMX and AVX-VNNI. Its sums are those of `multiplyInt8`.
class VnniProduct {
 public:
  explicit VnniProduct(const kernels::Int8Weights& weights);
  Tensor operator()(const kernels::Int8Inputs& in, const Tensor& bias) const;

  /// Without those instructions, `multiplyInt8` is faster: by a fifth with AVX-512 VNNI, and many times with AVX2.
  static bool isFast();

 private:
  class Products;

  std::vector<float> steps_;
  std::vector<float> offsets_;  ///< What the inputs' zero adds to each sum.
  std::shared_ptr<Products> products_;
};

}  // namespace tagscope
