// Sums over all pairs of a sequence's rows. The backward passes work each pair out again, so memory stays linear.

#include <vector>

#include "nn/compute/kernels/kernels.h"

// clang-format off: Highway needs this order.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nn/compute/kernels/pairwise.cpp"
#include <hwy/foreach_target.h>

#include "nn/compute/kernels/vector_math-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace tagscope::kernels::HWY_NAMESPACE {

/// sum + a · b, with the lanes not yet added up.
HWY_INLINE Vector addProducts(Vector sum, std::size_t size, const float* a, const float* b) {
  forEachSlice(size, [&](auto slice) HWY_ATTR { sum = hn::MulAdd(slice.load(a), slice.load(b), sum); });
  return sum;
}

/// out += Σ_j weights_j × row j.
HWY_INLINE void addMixture(std::size_t size, float* out, std::span<const float> weights, const float* rows,
                           std::ptrdiff_t stride) {
  forEachSlice(size, [&](auto slice) HWY_ATTR {
    Vector sum = slice.load(out);
    for (std::ptrdiff_t j = 0; j < std::ssize(weights); ++j)
      sum = hn::MulAdd(splat(weights[j]), slice.load(rows + j * stride), sum);
    slice.store(sum, out);
  });
}

void weighKeys(AttentionHead head, AttentionInputs<const float> in, std::ptrdiff_t i, std::span<float> weights) {
  const auto [content, position, keys, values] = in;
  for (std::ptrdiff_t j = 0; j < head.length; ++j) {
    const Vector byContent = addProducts(splat(0), head.size, content + i * head.stride, keys + j * head.stride);
    weights[j] = hn::ReduceSum(
        Floats(), addProducts(byContent, head.size, position + i * head.stride, head.offsets + (i - j) * head.size));
  }
  softmaxInPlace(weights, 1);
}

void attendForwards(AttentionHead head, AttentionInputs<const float> in, float* out) {
  std::vector<float> weights(head.length);
  for (std::ptrdiff_t i = 0; i < head.length; ++i) {
    weighKeys(head, in, i, weights);
    addMixture(head.size, out + i * head.stride, weights, in[3], head.stride);
  }
}

void attendBackwards(AttentionHead head, AttentionInputs<const float> in, const float* upstream,
                     AttentionInputs<float> gradients) {
  const auto [content, position, keys, values] = in;
  std::vector<float> weights(head.length), byScore(head.length);
  for (std::ptrdiff_t i = 0; i < head.length; ++i) {
    const std::ptrdiff_t row = i * head.stride;
    weighKeys(head, in, i, weights);
    float expected = 0;
    for (std::ptrdiff_t j = 0; j < head.length; ++j) {
      byScore[j] = hn::ReduceSum(Floats(), addProducts(splat(0), head.size, upstream + row, values + j * head.stride));
      expected += weights[j] * byScore[j];
    }
    for (std::ptrdiff_t j = 0; j < head.length; ++j) {
      byScore[j] = weights[j] * (byScore[j] - expected);
      accumulate(head.size, gradients[2] + j * head.stride, content + row, byScore[j]);
      accumulate(head.size, gradients[3] + j * head.stride, upstream + row, weights[j]);
    }
    addMixture(head.size, gradients[0] + row, byScore, keys, head.stride);
    addMixture(head.size, gradients[1] + row, byScore, head.offsets + i * head.size, -head.size);
  }
}

void relateForwards(std::ptrdiff_t length, std::ptrdiff_t size, RelationInputs<const float> in, float* out) {
  for (std::ptrdiff_t i = 0; i < length * size; i += size) {
    forEachSlice(size, [&](auto slice) HWY_ATTR {
      const Vector a = slice.load(in[0] + i);
      Vector sum = splat(0);
      for (std::ptrdiff_t j = 0; j < length * size; j += size)
        sum = hn::MulAdd(sigmoid(hn::Add(a, slice.load(in[1] + j))), slice.load(in[2] + j), sum);
      slice.store(hn::Div(sum, splat(static_cast<float>(length))), out + i);
    });
  }
}

void relateBackwards(std::ptrdiff_t length, std::ptrdiff_t size, RelationInputs<const float> in, const float* upstream,
                     RelationInputs<float> gradients) {
  for (std::ptrdiff_t i = 0; i < length * size; i += size) {
    forEachSlice(size, [&](auto slice) HWY_ATTR {
      const Vector a = slice.load(in[0] + i),
                   share = hn::Div(slice.load(upstream + i), splat(static_cast<float>(length)));
      Vector sum = splat(0);
      for (std::ptrdiff_t j = 0; j < length * size; j += size) {
        const Vector gate = sigmoid(hn::Add(a, slice.load(in[1] + j))), byValue = hn::Mul(share, gate);
        const Vector bySum = hn::Mul(hn::NegMulAdd(byValue, gate, byValue), slice.load(in[2] + j));
        sum = hn::Add(sum, bySum);
        slice.store(hn::Add(slice.load(gradients[1] + j), bySum), gradients[1] + j);
        slice.store(hn::Add(slice.load(gradients[2] + j), byValue), gradients[2] + j);
      }
      slice.store(sum, gradients[0] + i);
    });
  }
}

}  // namespace tagscope::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tagscope::kernels {

void attendByOffset(AttentionHead head, AttentionInputs<const float> in, float* out) {
  TAGSCOPE_DISPATCH(attendForwards)(head, in, out);
}

void attendByOffsetBackward(AttentionHead head, AttentionInputs<const float> in, const float* upstream,
                            AttentionInputs<float> gradients) {
  TAGSCOPE_DISPATCH(attendBackwards)(head, in, upstream, gradients);
}

void relate(int length, int size, RelationInputs<const float> in, float* out) {
  TAGSCOPE_DISPATCH(relateForwards)(length, size, in, out);
}

void relateBackward(int length, int size, RelationInputs<const float> in, const float* upstream,
                    RelationInputs<float> gradients) {
  TAGSCOPE_DISPATCH(relateBackwards)(length, size, in, upstream, gradients);
}

}  // namespace tagscope::kernels
#endif
