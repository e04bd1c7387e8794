// Helpers for the kernels, compiled once for each instruction set. Highway needs this toggling guard.
#if defined(TAGSCOPE_VECTOR_MATH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TAGSCOPE_VECTOR_MATH_INL_H
#undef TAGSCOPE_VECTOR_MATH_INL_H
#else
#define TAGSCOPE_VECTOR_MATH_INL_H
#endif

#include <hwy/highway.h>

#include <span>

/// The function as it was compiled for the widest instruction set that the processor has.
#define TAGSCOPE_DISPATCH(function)                      \
  [](auto&&... arguments) {                              \
    HWY_EXPORT(function);                                \
    return HWY_DYNAMIC_DISPATCH(function)(arguments...); \
  }

HWY_BEFORE_NAMESPACE();
namespace tagscope::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::ScalableTag<float>;
using Vector = hn::Vec<Floats>;
constexpr std::size_t kLanes = hn::MaxLanes(Floats());

constexpr std::size_t partsOf(std::size_t count, std::size_t size) { return (count + size - 1) / size; }

/// The size of the next part, so that the parts are even and the last is not left tiny.
constexpr std::size_t nextPart(std::size_t left, std::size_t most) { return partsOf(left, partsOf(left, most)); }

HWY_INLINE Vector splat(float value) { return hn::Set(Floats(), value); }

/// One vector's worth of a row, or the row's shorter tail.
template <bool IsTail>
struct Slice {
  std::size_t offset;
  std::size_t count;

  HWY_INLINE Vector load(const float* row) const {
    return IsTail ? hn::LoadN(Floats(), row + offset, count) : hn::LoadU(Floats(), row + offset);
  }
  HWY_INLINE void store(Vector value, float* row) const {
    if constexpr (IsTail) {
      hn::StoreN(value, Floats(), row + offset, count);
    } else {
      hn::StoreU(value, Floats(), row + offset);
    }
  }
};

template <class Body>
HWY_INLINE void forEachSlice(std::size_t size, Body body) {
  std::size_t offset = 0;
  for (; offset + kLanes <= size; offset += kLanes) body(Slice<false>{offset, kLanes});
  if (offset < size) body(Slice<true>{offset, size - offset});
}

/// Starts to fetch memory that will be needed after the next tile, which takes long enough to hide the wait.
HWY_INLINE void prefetch(const void* start, std::size_t bytes) {
  constexpr std::size_t kCacheLine = 64;
  for (std::size_t at = 0; at < bytes; at += kCacheLine) __builtin_prefetch(static_cast<const char*>(start) + at, 0, 2);
}

/// Copies `count` values that lie `step` apart, and fills the last vector with zeros.
HWY_INLINE void copyRow(const float* from, std::size_t step, std::size_t count, float* to) {
  if (step == 1) {
    forEachSlice(count, [&](auto slice) HWY_ATTR { hn::StoreU(slice.load(from), Floats(), to + slice.offset); });
    return;
  }
  for (std::size_t i = 0; i < count; ++i) to[i] = from[i * step];
  for (std::size_t i = count; i % kLanes != 0; ++i) to[i] = 0;
}

/// A Chebyshev fit within 4e-7 on [-87, 87], and flat outside. Highway's own Exp also handles denormal and
/// infinite results, at a cost. A NaN stays a NaN, so that a diverging run is noticed.
HWY_INLINE Vector boundedExp(Vector x) {
  constexpr float kRounder = 0x1.8p23F + 127;  // Adding it leaves the biased exponent in the low bits.
  x = hn::IfThenElse(hn::Gt(hn::Abs(x), splat(87)), hn::CopySignToAbs(splat(87), x), x);
  const Vector shifted = hn::MulAdd(x, splat(0x1.715476p0F), splat(kRounder));
  const Vector n = hn::Sub(shifted, splat(kRounder));
  const Vector r = hn::NegMulAdd(n, splat(0x1.7f7d1cp-20F), hn::NegMulAdd(n, splat(0x1.62e4p-1F), x));
  Vector series = splat(0.00836915057F);
  for (const float coefficient : {0.0418756679F, 0.166665047F, 0.499993712F, 1.0F, 1.0F})
    series = hn::MulAdd(series, r, splat(coefficient));
  return hn::Mul(series,
                 hn::BitCast(Floats(), hn::ShiftLeft<23>(hn::BitCast(hn::RebindToUnsigned<Floats>(), shifted))));
}

HWY_INLINE void softmaxInPlace(std::span<float> values, float scale) {
  float* const row = values.data();
  Vector largest = splat(row[0]);
  forEachSlice(values.size(), [&](auto slice) HWY_ATTR {
    largest = hn::IfThenElse(hn::FirstN(Floats(), slice.count), hn::Max(largest, slice.load(row)), largest);
  });
  largest = hn::MaxOfLanes(Floats(), largest);
  Vector sum = hn::Zero(Floats());
  forEachSlice(values.size(), [&](auto slice) HWY_ATTR {
    const Vector power = boundedExp(hn::Mul(hn::Sub(slice.load(row), largest), splat(scale)));
    slice.store(power, row);
    sum = hn::Add(sum, hn::IfThenElseZero(hn::FirstN(Floats(), slice.count), power));
  });
  const Vector share = splat(1 / hn::ReduceSum(Floats(), sum));
  forEachSlice(values.size(), [&](auto slice) HWY_ATTR { slice.store(hn::Mul(slice.load(row), share), row); });
}

/// target += weight × source.
HWY_INLINE void accumulate(std::size_t size, float* target, const float* source, float weight) {
  forEachSlice(size, [&](auto slice) HWY_ATTR {
    slice.store(hn::MulAdd(splat(weight), slice.load(source), slice.load(target)), target);
  });
}

HWY_INLINE Vector sigmoid(Vector x) { return hn::Div(splat(1), hn::Add(splat(1), boundedExp(hn::Neg(x)))); }
HWY_INLINE Vector tanh(Vector x) { return hn::MulSub(splat(2), sigmoid(hn::Add(x, x)), splat(1)); }

}  // namespace tagscope::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
