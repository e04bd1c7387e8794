#include <cmath>

#include "nn/compute/kernels/kernels.h"

// clang-format off: Highway needs this order.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nn/compute/kernels/elementwise.cpp"
#include <hwy/foreach_target.h>

#include "nn/compute/kernels/vector_math-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace tagscope::kernels::HWY_NAMESPACE {

void exponentiateAll(std::span<float> values) {
  forEachSlice(values.size(),
               [&](auto slice) HWY_ATTR { slice.store(boundedExp(slice.load(values.data())), values.data()); });
}

const char* nameOfTarget() { return hwy::TargetName(HWY_TARGET); }

void softmaxOfAll(std::span<float> values, float scale) { softmaxInPlace(values, scale); }

/// The highest power comes first.
template <class... Lower>
HWY_INLINE Vector polynomial(Vector x, float highest, Lower... lower) {
  Vector sum = splat(highest);
  ((sum = hn::MulAdd(sum, x, splat(lower))), ...);
  return sum;
}

void geluOfAll(std::span<const float> in, const float* gradient, float* out) {
  forEachSlice(in.size(), [&](auto slice) HWY_ATTR {
    // Chebyshev fits of the normal distribution, within 2 of its centre and beyond. The usual short formula is off by
    // 1e-7 in the same direction for thousands of units, which twelve layers make 1e-4.
    const Vector x = slice.load(in.data()), square = hn::Mul(x, x),
                 t = hn::Div(splat(1), hn::Max(hn::Abs(x), splat(2)));
    const Vector density = hn::Mul(boundedExp(hn::Mul(square, splat(-0.5F))), splat(0.3989422804F));
    const Vector centre = polynomial(square, 9.52303492e-10F, -3.2812771e-08F, 6.3461694e-07F, -9.37416851e-06F,
                                     0.000115339917F, -0.00118725587F, 0.00997352915F, -0.0664903759F, 0.39894228F);
    const Vector ratio = polynomial(t, -4.02881937F, 10.4465962F, -11.0929124F, 5.48962499F, -0.331955222F,
                                    -0.973673749F, -0.00114090576F, 1.00002067F);
    const Vector tail = hn::Mul(hn::Mul(ratio, t), density),
                 beyond = hn::IfThenElse(hn::Lt(x, splat(0)), tail, hn::Sub(splat(1), tail));
    const Vector below = hn::IfThenElse(hn::Lt(square, splat(4)), hn::MulAdd(x, centre, splat(0.5F)), beyond);
    slice.store(gradient ? hn::Mul(slice.load(gradient), hn::MulAdd(x, density, below)) : hn::Mul(x, below), out);
  });
}

void addScaledAll(std::span<float> target, const float* source, float weight) {
  accumulate(target.size(), target.data(), source, weight);
}

void sumOfTwo(std::span<float> out, const float* a, float aWeight, const float* b, float bWeight) {
  forEachSlice(out.size(), [&](auto slice) HWY_ATTR {
    slice.store(hn::MulAdd(splat(aWeight), slice.load(a), hn::Mul(splat(bWeight), slice.load(b))), out.data());
  });
}

float sumOfProducts(std::span<const float> a, const float* b) {
  Vector sum = hn::Zero(Floats());
  forEachSlice(a.size(), [&](auto slice) HWY_ATTR { sum = hn::MulAdd(slice.load(a.data()), slice.load(b), sum); });
  return hn::ReduceSum(Floats(), sum);
}

void keepLarger(std::span<float> best, int* winners, int position, const float* a, const float* b, const float* c) {
  const hn::RebindToSigned<Floats> integers;
  forEachSlice(best.size(), [&](auto slice) HWY_ATTR {
    const Vector sum = hn::Add(hn::Add(slice.load(a), slice.load(b)), slice.load(c)), old = slice.load(best.data());
    const auto larger = hn::Gt(sum, old);
    const auto oldWinners = hn::LoadN(integers, winners + slice.offset, slice.count);
    slice.store(hn::IfThenElse(larger, sum, old), best.data());
    hn::StoreN(hn::IfThenElse(hn::RebindMask(integers, larger), hn::Set(integers, position), oldWinners), integers,
               winners + slice.offset, slice.count);
  });
}

void addBest(std::span<float> scores, const float* previous, const float* moves) {
  forEachSlice(scores.size(), [&](auto slice) HWY_ATTR {
    Vector best = hn::Add(splat(previous[0]), slice.load(moves));
    for (std::size_t from = 1; from < scores.size(); ++from)
      best = hn::Max(best, hn::Add(splat(previous[from]), slice.load(moves + from * scores.size())));
    slice.store(hn::Add(best, slice.load(scores.data())), scores.data());
  });
}

void dropSome(std::span<const float> in, float* out, float rate, std::uint64_t key) {
  const hn::RebindToUnsigned<Floats> words;
  const auto constant = [&](std::uint64_t value) HWY_ATTR { return hn::Set(words, static_cast<std::uint32_t>(value)); };
  const auto threshold = constant(static_cast<std::uint64_t>(rate * 0x1p32));
  forEachSlice(in.size(), [&](auto slice) HWY_ATTR {
    // MurmurHash3's finaliser on the value's index, with half of the key mixed in before each round.
    auto hash = hn::Add(hn::Iota(words, 0), constant(key + slice.offset));
    hash = hn::Mul(hn::Xor(hash, hn::ShiftRight<16>(hash)), constant(0x85ebca6b));
    hash = hn::Mul(hn::Xor3(hash, hn::ShiftRight<13>(hash), constant(key >> 32)), constant(0xc2b2ae35));
    const auto dropped = hn::RebindMask(Floats(), hn::Lt(hash, threshold));
    slice.store(hn::IfThenZeroElse(dropped, hn::Mul(slice.load(in.data()), splat(1 / (1 - rate)))), out);
  });
}

void updateByAdam(std::span<float> weights, const float* gradient, float* mean, float* variance, AdamStep step) {
  forEachSlice(weights.size(), [&](auto slice) HWY_ATTR {
    const Vector g = hn::Mul(slice.load(gradient), splat(step.gradientScale));
    const Vector m = hn::MulAdd(splat(AdamStep::kBeta1), hn::Sub(slice.load(mean), g), g);
    const Vector v = hn::MulAdd(splat(AdamStep::kBeta2), hn::NegMulAdd(g, g, slice.load(variance)), hn::Mul(g, g));
    const Vector direction = hn::Div(m, hn::Add(hn::Sqrt(v), splat(AdamStep::kEpsilon)));
    slice.store(m, mean);
    slice.store(v, variance);
    const Vector decayed = hn::Mul(slice.load(weights.data()), splat(step.kept));
    slice.store(hn::NegMulAdd(splat(step.stepSize), direction, decayed), weights.data());
  });
}

}  // namespace tagscope::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tagscope::kernels {

const char* instructionSet() { return TAGSCOPE_DISPATCH(nameOfTarget)(); }

void exponentiate(std::span<float> values) { TAGSCOPE_DISPATCH(exponentiateAll)(values); }
void softmax(std::span<float> values, float scale) { TAGSCOPE_DISPATCH(softmaxOfAll)(values, scale); }

void gelu(std::span<const float> in, const float* gradient, float* out) {
  TAGSCOPE_DISPATCH(geluOfAll)(in, gradient, out);
}

void addScaled(std::span<float> target, const float* source, float weight) {
  TAGSCOPE_DISPATCH(addScaledAll)(target, source, weight);
}
void weightedSum(std::span<float> out, const float* a, float aWeight, const float* b, float bWeight) {
  TAGSCOPE_DISPATCH(sumOfTwo)(out, a, aWeight, b, bWeight);
}

float dot(std::span<const float> a, const float* b) { return TAGSCOPE_DISPATCH(sumOfProducts)(a, b); }

double sumOfSquares(std::span<const float> values) { return dot(values, values.data()); }
void keepLargerSums(std::span<float> best, int* winners, int position, const float* a, const float* b, const float* c) {
  TAGSCOPE_DISPATCH(keepLarger)(best, winners, position, a, b, c);
}
void addBestMoves(std::span<float> scores, const float* previous, const float* moves) {
  TAGSCOPE_DISPATCH(addBest)(scores, previous, moves);
}
void dropout(std::span<const float> in, float* out, float rate, std::uint64_t key) {
  TAGSCOPE_DISPATCH(dropSome)(in, out, rate, key);
}
void adam(std::span<float> weights, const float* gradient, float* mean, float* variance, AdamStep step) {
  TAGSCOPE_DISPATCH(updateByAdam)(weights, gradient, mean, variance, step);
}

}  // namespace tagscope::kernels
#endif
