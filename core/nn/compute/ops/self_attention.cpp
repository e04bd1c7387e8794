#include <ATen/ops/cat.h>
#include <ATen/ops/scaled_dot_product_attention.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "nn/compute/compute_scope.h"
#include "nn/compute/kernels/kernels.h"
#include "nn/compute/ops/ops.h"

namespace tagscope {
namespace {

Tensor plainSelfAttention(const Tensor& queries, const Tensor& keys, const Tensor& values, const Sequences& sequences,
                          int heads, std::optional<int> reach) {
  const auto split = [&](const Tensor& all) {
    return all.view({1, all.size(0), heads, -1}).transpose(1, 2).split_with_sizes(sequences.sizes(), 2);
  };
  const std::vector<Tensor> q = split(queries), k = split(keys), v = split(values);
  std::vector<Tensor> parts(q.size());
  for (std::size_t i = 0; i < q.size(); ++i) {
    std::optional<Tensor> band;
    if (reach) band = queries.new_ones({q[i].size(2), q[i].size(2)}, at::kBool).tril(*reach).triu(-*reach);
    parts[i] = at::scaled_dot_product_attention(q[i], k[i], v[i], band).transpose(1, 2);
  }
  return at::cat(parts, 1).reshape(queries.sizes());
}

/// One head over one sequence, a few queries at a time, so that their weights stay in the cache.
void attendWithHead(kernels::MatrixView queries, const float* keys, const float* values, int reach, float* out) {
  constexpr int kBlock = 48;
  const int length = queries.rows, size = queries.columns;
  const std::ptrdiff_t stride = queries.rowStep;
  thread_local std::vector<float> buffer;
  std::array<float*, kBlock> weights{}, results{};
  std::optional<kernels::PackedMatrix> packedKeys, packedValues;
  Range packed;
  for (int first = 0; first < length; first += kBlock) {
    const int rows = std::min(kBlock, length - first);
    const Range seen{std::max(0, first - reach), std::min(length, first + rows + reach)};
    if (std::exchange(packed, seen) != seen) {
      packedKeys.emplace(kernels::MatrixView{keys + seen.begin * stride, size, seen.size(), 1, stride});
      packedValues.emplace(kernels::MatrixView{values + seen.begin * stride, seen.size(), size, stride, 1});
    }
    buffer.resize(std::max<std::size_t>(buffer.size(), std::size_t{kBlock} * seen.size()));
    kernels::multiplyMatrix({queries.values + first * stride, rows, size, stride, 1}, *packedKeys, buffer.data(),
                            false);
    for (int i = 0; i < rows; ++i) {
      float* const row = weights[i] = buffer.data() + std::ptrdiff_t{i} * seen.size();
      float* const begin = row + std::max(0, first + i - reach) - seen.begin;
      float* const end = row + std::min(length, first + i + reach + 1) - seen.begin;
      std::fill(row, begin, 0);
      kernels::softmax({begin, end}, 1 / std::sqrt(static_cast<float>(size)));
      std::fill(end, row + seen.size(), 0);
      results[i] = out + (first + i) * stride;
    }
    kernels::multiplyRows(std::span(weights).first(rows), *packedValues, results.data(), false);
  }
}

}  // namespace

Tensor selfAttention(const Tensor& queries, const Tensor& keys, const Tensor& values, const Sequences& sequences,
                     int heads, std::optional<int> reach) {
  // The kernel has no backward pass: in fine-tuning, the time goes elsewhere.
  if (!ComputeScope::fused(queries) || queries.requires_grad())
    return plainSelfAttention(queries, keys, values, sequences, heads, reach);
  const int width = static_cast<int>(queries.size(1)), size = width / heads;
  Tensor result = queries.new_empty(queries.sizes());
  const Rows q(queries), k(keys), v(values), out(result);
  for (int sequence = 0; sequence < sequences.count(); ++sequence) {
    const int first = sequences[sequence].begin, length = sequences[sequence].size();
    for (int column = 0; column < width; column += size) {
      attendWithHead({q[first] + column, length, size, width, 1}, k[first] + column, v[first] + column,
                     reach.value_or(length), out[first] + column);
    }
  }
  return result;
}

}  // namespace tagscope
