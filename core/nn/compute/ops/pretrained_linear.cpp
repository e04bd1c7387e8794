#include "nn/compute/ops/pretrained_linear.h"

#include <c10/core/GradMode.h>

#include <utility>

#include "nn/compute/compute_scope.h"
#include "nn/compute/ops/product.h"

namespace tagscope {
namespace {

Tensor int16Product(const Tensor& a, const kernels::Int16Matrix& b, const Tensor& bias = {}) {
  Tensor out = a.new_empty({a.size(0), b.width});
  kernels::multiplyInt16(viewOf(a), b, bias.defined() ? bias.data_ptr<float>() : nullptr, out.data_ptr<float>());
  return out;
}

Tensor int16Affine(const Tensor& x, const Tensor& weight, const Tensor& bias) {
  std::vector inputs{x, weight};
  if (bias.defined()) inputs.push_back(bias);
  return fusedOperation(inputs, [&]() -> FusedResult {
    const auto backward = [x, weight, count = inputs.size()](const Tensor& gradient) {
      std::vector<Tensor> result(2);
      ComputeScope::forEach(2, [&](int input) {
        result[input] =
            int16Product(input == 0 ? gradient : gradient.t(), kernels::Int16Matrix(viewOf(input == 0 ? weight : x)));
      });
      if (count > result.size()) result.push_back(sumOfRows(gradient));
      return result;
    };
    return {int16Product(x, kernels::Int16Matrix(viewOf(weight).transposed()), bias), backward};
  });
}

}  // namespace

PretrainedLinear::PretrainedLinear(Tensor weight, Tensor bias, Precision precision)
    : weight_(weight), bias_(std::move(bias)) {
  if (weight.requires_grad() || !ComputeScope::fused(weight)) return;
  weight = weight.contiguous();
  if (!bias_.defined()) bias_ = weight.new_zeros({weight.size(0)});
  const kernels::MatrixView view = viewOf(weight);
  if (precision == Precision::Fp32) {
    weight_ = kernels::PackedMatrix(view.transposed());
  } else if (precision == Precision::Int16) {
    weight_ = kernels::Int16Matrix(view.transposed());
  } else if (VnniProduct::isFast()) {
    weight_ = VnniProduct({view.values, view.rows, view.columns});
  } else {
    weight_ = kernels::Int8Matrix({view.values, view.rows, view.columns});
  }
}

Tensor PretrainedLinear::operator()(const Tensor& x) const {
  Input input{.x = x};
  return (*this)(input);
}

Tensor PretrainedLinear::operator()(Input& input) const {
  const Tensor x = input.x.contiguous();
  if (const auto* weight = std::get_if<Tensor>(&weight_)) {
    const bool trains = c10::GradMode::is_enabled() && ComputeScope::fused(x);
    return trains ? int16Affine(x, *weight, bias_) : affine(x, weight->t(), bias_);
  }
  if (const auto* rounded = std::get_if<kernels::Int16Matrix>(&weight_)) return int16Product(x, *rounded, bias_);
  if (const auto* packed = std::get_if<kernels::PackedMatrix>(&weight_)) {
    constexpr int kBlockDepth = 128;  // A deep encoder magnifies rounding.
    Tensor out = rowsOfBias(bias_, x.size(0));
    kernels::multiplyMatrix(viewOf(x), *packed, out.data_ptr<float>(), true, kBlockDepth);
    return out;
  }
  if (!input.bytes) input.bytes.emplace(x.data_ptr<float>(), x.size(0), x.size(1));
  if (const auto* product = std::get_if<VnniProduct>(&weight_)) return (*product)(*input.bytes, bias_);
  Tensor out = x.new_empty({x.size(0), bias_.size(0)});
  kernels::multiplyInt8(*input.bytes, std::get<kernels::Int8Matrix>(weight_), bias_.data_ptr<float>(),
                        out.data_ptr<float>());
  return out;
}

}  // namespace tagscope
