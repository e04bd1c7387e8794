#pragma once

#include <optional>
#include <variant>

#include "nn/compute/ops/vnni_product.h"

namespace tagscope {

/// Of a frozen encoder's products.
enum class Precision : std::uint8_t { Fp32, Int16, Int8 };

/// x · weightᵀ + bias. If its weights are not trained, it keeps them laid out for the kernel instead. If they are, its
/// products in training are in int16, which keeps three bits more than the usual bfloat16.
class PretrainedLinear {
 public:
  /// `weight` is [out, in], as PyTorch saves it. The bias may be undefined.
  PretrainedLinear(Tensor weight, Tensor bias, Precision precision = Precision::Fp32);

  /// An input of several maps, which is then quantised once.
  struct Input {
    Tensor x;
    std::optional<kernels::Int8Inputs> bytes;
  };
  Tensor operator()(Input& input) const;
  Tensor operator()(const Tensor& x) const;

 private:
  std::variant<Tensor, kernels::PackedMatrix, kernels::Int16Matrix, kernels::Int8Matrix, VnniProduct> weight_;
  Tensor bias_;
};

}  // namespace tagscope
