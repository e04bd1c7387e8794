#include "nn/compute/ops/product.h"

#include <ATen/ops/mm.h>

#include <algorithm>
#include <utility>

#include "base/random.h"
#include "nn/compute/compute_scope.h"

namespace tagscope {
namespace {

/// By a sample. A wrong guess only costs time, since both kernels give the same bits.
bool isWorthCompressing(const kernels::MatrixView& matrix, std::int64_t width) {
  constexpr int kSamples = 128, kNarrowest = 64, kShallowest = 32;
  if (width < kNarrowest || matrix.columns < kShallowest || matrix.rows == 0) return false;
  Random random(1);
  int zeros = 0;
  for (int i = 0; i < kSamples; ++i) {
    const int row = random.below(matrix.rows), column = random.below(matrix.columns);
    zeros += matrix.values[row * matrix.rowStep + column * matrix.columnStep] == 0 ? 1 : 0;
  }
  return zeros >= 0.4 * kSamples;
}

/// Of x and of the weight, side by side if they are large enough.
std::vector<Tensor> productGradients(const Tensor& x, const Tensor& weight, const Tensor& gradient) {
  constexpr std::int64_t kWorthAThread = 100'000;
  std::vector<Tensor> result(2);
  const auto compute = [&](int input) {
    if (input == 0 && x.requires_grad()) result[0] = product(gradient, weight.t());
    // A transposed weight wants its gradient in its own layout.
    if (input == 1) result[1] = weight.is_contiguous() ? product(x.t(), gradient) : product(gradient.t(), x).t();
  };
  if (weight.numel() >= kWorthAThread) {
    ComputeScope::forEach(2, compute);
  } else {
    for (const int input : {0, 1}) compute(input);
  }
  return result;
}

}  // namespace

kernels::MatrixView viewOf(const Tensor& matrix) {
  return {matrix.data_ptr<float>(), static_cast<int>(matrix.size(0)), static_cast<int>(matrix.size(1)),
          matrix.stride(0), std::max<std::int64_t>(matrix.stride(1), 1)};
}

Tensor rowsOfBias(const Tensor& bias, std::int64_t rows) {
  Tensor result = bias.new_empty({rows, bias.size(0)});
  const Rows out(result);
  const std::span<const float> values = valuesOf(bias);
  for (std::int64_t row = 0; row < rows; ++row) std::ranges::copy(values, out[row]);
  return result;
}

Tensor sumOfRows(const Tensor& matrix) {
  Tensor sum = matrix.new_zeros({matrix.size(1)});
  const Rows rows(matrix);
  const std::span<float> values = valuesOf(sum);
  for (std::int64_t row = 0, count = matrix.size(0); row < count; ++row) kernels::addScaled(values, rows[row], 1);
  return sum;
}

LeftFactor::LeftFactor(Tensor a, std::int64_t width, bool mayRound) : a_(std::move(a)) {
  if (mayRound) {
    rounded_.emplace(viewOf(a_));
  } else if (a_.stride(1) != 0 && isWorthCompressing(viewOf(a_), width)) {
    sparse_.emplace(viewOf(a_));
  }
}

void LeftFactor::multiplyInto(Tensor out, const Tensor& b, bool accumulate) const {
  const bool isBroadcast = a_.stride(1) == 0 || b.stride(1) == 0;
  if (isBroadcast || b.numel() == 0) {
    accumulate ? out.addmm_(a_, b) : at::mm_out(out, a_, b);
  } else if (rounded_) {
    kernels::multiplyInt16(*rounded_, kernels::Int16Matrix(viewOf(b)), nullptr, out.data_ptr<float>());
  } else if (sparse_) {
    kernels::multiplySparse(*sparse_, viewOf(b), out.data_ptr<float>(), accumulate);
  } else {
    kernels::multiplyMatrix(viewOf(a_), kernels::PackedMatrix(viewOf(b)), out.data_ptr<float>(), accumulate);
  }
}

Tensor product(const Tensor& a, const Tensor& b) {
  Tensor out = a.new_empty({a.size(0), b.size(1)});
  multiplyInto(out, a, b);
  return out;
}

Tensor affine(const Tensor& x, const Tensor& weight, const Tensor& bias) {
  if (!ComputeScope::fused(x)) return bias.defined() ? bias.addmm(x, weight) : x.mm(weight);
  std::vector inputs{x, weight};
  if (bias.defined()) inputs.push_back(bias);
  return fusedOperation(inputs, [&]() -> FusedResult {
    const bool hasBias = bias.defined();
    const Tensor out = hasBias ? rowsOfBias(bias, x.size(0)) : x.new_empty({x.size(0), weight.size(1)});
    multiplyInto(out, x, weight, hasBias);
    return {out, [x, weight, hasBias](const Tensor& gradient) {
              std::vector<Tensor> result = productGradients(x, weight, gradient);
              if (hasBias) result.push_back(sumOfRows(gradient));
              return result;
            }};
  });
}

}  // namespace tagscope
