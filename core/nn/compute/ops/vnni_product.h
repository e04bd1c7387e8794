#pragma once

#include <memory>

#include "nn/compute/kernels/integer_products.h"
#include "nn/compute/ops/fused.h"

namespace tagscope {

/// An int8 product through oneDNN, which takes AMX, AVX-512 VNNI or AVX-VNNI. Its sums are those of `multiplyInt8`.
class VnniProduct {
 public:
  explicit VnniProduct(const kernels::Int8Weights& weights);
  Tensor operator()(const kernels::Int8Inputs& in, const Tensor& bias) const;

  /// Without those instructions, oneDNN can be several times slower in bytes than in floats.
  static bool isFast();

 private:
  class Products;

  std::vector<float> steps_;
  std::vector<float> offsets_;  ///< What the inputs' zero adds to each sum.
  std::shared_ptr<Products> products_;
};

}  // namespace tagscope
