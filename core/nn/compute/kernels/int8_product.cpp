// Products of bytes.
//
// Transformers have a few values in each row that are tens of times the rest, and would leave those only a few levels.
// So both sides are rotated by a Hadamard matrix with random signs (Ashkboos et al., QuaRot, 2024). The values are then
// close to normal, and no calibration data is needed.
//
// Without VNNI, widening each pair of products to 32 bits costs as much as the products. The kernel therefore sums a
// group of kGroupDepth values in two 16-bit lanes before it widens. The scales bound the length of each lane's values
// on both sides, so that by Cauchy and Schwarz no such sum can overflow.

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>
#include <utility>

#include "base/random.h"
#include "nn/compute/kernels/integer_products.h"

// clang-format off: Highway needs this order.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nn/compute/kernels/int8_product.cpp"
#include <hwy/foreach_target.h>

#include "nn/compute/kernels/integer_tiles-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace tagscope::kernels::HWY_NAMESPACE {

constexpr std::size_t kGroupDepth = 32, kQuad = 4, kQuads = kGroupDepth / kQuad, kLargestRotation = 256;
/// Rounding can add 2 to each, and 202 × 162 is just under 2¹⁵.
constexpr float kInputLength = 200, kWeightLength = 160, kLargestByte = 127;
/// In a panel, a group starts with the sums that cancel kInt8Zero.
constexpr std::size_t kQuadBytes = kQuad * kPanelWidth, kGroupBytes = (1 + kQuads) * kQuadBytes;

using Inputs = hn::Repartition<std::uint8_t, Floats>;
using Weights = hn::Repartition<std::int8_t, Floats>;

/// Lane i gets lane i xor `Stride`.
template <std::size_t Stride, class V>
HWY_INLINE V partners(V x) {
  if constexpr (Stride == 1) return hn::Reverse2(hn::DFromV<V>(), x);
  if constexpr (Stride == 2) return hn::Shuffle1032(x);
  if constexpr (Stride == 4) return hn::SwapAdjacentBlocks(x);
  if constexpr (Stride == 8) return hn::ConcatLowerUpper(hn::DFromV<V>(), x, x);
}

/// The butterflies of the transform that stay within a vector.
template <std::size_t Stride = 1>
HWY_INLINE Vector mixLanes(Vector x) {
  if constexpr (Stride < kLanes) {
    const auto isUpper = hn::TestBit(hn::Iota(Sums(), 0), hn::Set(Sums(), Stride));
    const Vector signs = hn::IfThenElse(hn::RebindMask(Floats(), isUpper), splat(-1), splat(1));
    return mixLanes<2 * Stride>(hn::MulAdd(x, signs, partners<Stride>(x)));
  } else {
    return x;
  }
}

/// Adds up the lanes whose products meet in one 16-bit sum: the first two of each four, or the last two.
template <std::size_t Stride = 1>
HWY_INLINE Vector sumLikeTheKernel(Vector x) {
  if constexpr (Stride < kLanes) {
    return sumLikeTheKernel<Stride == 1 ? 4 : 2 * Stride>(hn::Add(x, partners<Stride>(x)));
  } else {
    return x;
  }
}

const float* randomSigns() {
  static const auto signs = [] {
    std::array<float, kLargestRotation> all{};
    Random random(1);
    for (float& sign : all) sign = random.below(2) == 0 ? -1 : 1;
    return all;
  }();
  return signs.data();
}

/// The butterflies between `Count` vectors that lie `stride` apart.
template <std::size_t Count, class Load>
HWY_INLINE void mixVectors(Load load, std::size_t stride, float* out) {
  Vector x[Count];
  HWY_UNROLL(8)
  for (std::size_t i = 0; i < Count; ++i) x[i] = load(i * stride);
  HWY_UNROLL(4)
  for (std::size_t bit = 1; bit < Count; bit *= 2) {
    HWY_UNROLL(8)
    for (std::size_t i = 0; i < Count; ++i) {
      if ((i & bit) == 0) x[i + bit] = hn::Sub(std::exchange(x[i], hn::Add(x[i], x[i + bit])), x[i + bit]);
    }
  }
  HWY_UNROLL(8)
  for (std::size_t i = 0; i < Count; ++i) hn::StoreU(x[i], Floats(), out + i * stride);
}

/// A fast Walsh-Hadamard transform of so many groups, which multiplies their length by the root of their size.
template <std::size_t Groups>
void rotate(const float* in, float* out) {
  const float* const signs = randomSigns();
  for (std::size_t i = 0; i < Groups * kGroupDepth; i += kGroupDepth) {
    const auto load = [&](std::size_t at) HWY_ATTR {
      return mixLanes(hn::Mul(hn::LoadU(Floats(), in + i + at), hn::LoadU(Floats(), signs + i + at)));
    };
    mixVectors<kGroupDepth / kLanes>(load, kLanes, out + i);
  }
  for (std::size_t i = 0; i < kGroupDepth; i += kLanes)
    mixVectors<Groups>([&](std::size_t at) HWY_ATTR { return hn::LoadU(Floats(), out + i + at); }, kGroupDepth,
                       out + i);
}

/// The smallest step at which the row's products cannot overflow.
template <bool IsWeight>
float stepOf(const float* row, std::size_t depth) {
  Vector largest = splat(0), longest = splat(0);
  for (std::size_t group = 0; group < depth; group += kGroupDepth) {
    Vector squares = splat(0), peak = splat(0);
    for (std::size_t i = 0; i < kGroupDepth; i += kLanes) {
      const Vector x = hn::LoadU(Floats(), row + group + i);
      squares = hn::MulAdd(x, x, squares);
      peak = hn::Max(peak, hn::Abs(x));
      // The instruction saturates the sum of two neighbours' products, whose inputs reach 255.
      if (IsWeight) peak = hn::Max(peak, hn::Abs(hn::Add(x, partners<1>(x))));
    }
    largest = hn::Max(largest, peak);
    longest = hn::Max(longest, sumLikeTheKernel(squares));
  }
  return std::max({hn::ReduceMax(Floats(), largest) / kLargestByte,
                   std::sqrt(hn::ReduceMax(Floats(), longest)) / (IsWeight ? kWeightLength : kInputLength),
                   kSmallestStep});
}

template <class Byte>
void rotateAndRound(const float* values, std::size_t rows, std::size_t columns, RotatedRows<Byte>& result) {
  constexpr bool kIsWeight = std::is_signed_v<Byte>;
  constexpr std::size_t kRowStep = 48;  // Whole tiles, here and in oneDNN.
  const std::size_t depth = partsOf(columns, kGroupDepth) * kGroupDepth;
  const std::size_t rotation = std::min(kLargestRotation, std::size_t{1} << std::countr_zero(depth));
  const auto rotateBlock =
      std::array{rotate<1>, rotate<2>, rotate<4>, rotate<8>}[std::countr_zero(rotation / kGroupDepth)];
  result.depth = static_cast<int>(depth);
  result.bytes.resize(partsOf(rows, kRowStep) * kRowStep * depth);
  result.steps.resize(rows);
  std::vector<float> padded(depth > columns ? depth : 0), buffer(depth + 4 * kLanes);
  float* const rotated = buffer.data();
  const hn::Repartition<Byte, Floats> narrow;
  for (std::size_t row = 0; row < rows; ++row) {
    const float* in = values + row * columns;
    if (depth > columns) in = std::copy_n(in, columns, padded.data()) - columns;
    for (std::size_t i = 0; i < depth; i += rotation) rotateBlock(in + i, rotated + i);
    const float step = stepOf<kIsWeight>(rotated, depth);
    result.steps[row] = step / std::sqrt(static_cast<float>(rotation));
    Byte* const out = &result.bytes[row * depth];
    const auto whole = [&, scale = 1 / step](std::size_t at) HWY_ATTR {
      return hn::NearestInt(
          hn::MulAdd(hn::LoadU(Floats(), rotated + at), splat(scale), splat(kIsWeight ? 0 : kInt8Zero)));
    };
    const auto shorts = [&](std::size_t at)
                            HWY_ATTR { return hn::OrderedDemote2To(Shorts(), whole(at), whole(at + kLanes)); };
    for (std::size_t i = 0; i < depth; i += 4 * kLanes)
      hn::StoreN(hn::OrderedDemote2To(narrow, shorts(i), shorts(i + 2 * kLanes)), narrow, out + i, depth - i);
  }
}

void roundInputs(const float* values, int rows, int columns, Int8Inputs& result) {
  rotateAndRound(values, rows, columns, result);
}
void roundWeights(const float* values, int rows, int columns, Int8Weights& result) {
  rotateAndRound(values, rows, columns, result);
}

/// With VNNI, a tile's sums fill 24 of AVX-512's 32 registers.
constexpr std::size_t kVnniVectors = 4, kVnniWidth = kVnniVectors * kLanes, kVnniQuadBytes = kQuad * kVnniWidth;

#if HWY_TARGET == HWY_AVX3
HWY_INLINE void addQuads(hn::Vec<Sums>& sums, hn::Vec<Inputs> inputs, hn::Vec<Weights> weights) {
  asm("vpdpbusd %2, %1, %0" : "+v"(sums.raw) : "v"(inputs.raw), "v"(weights.raw));
}
#else
HWY_INLINE void addQuads(hn::Vec<Sums>& sums, hn::Vec<Inputs> inputs, hn::Vec<Weights> weights) {
  sums = hn::SumOfMulQuadAccumulate(Sums(), inputs, weights, sums);
}
#endif

HWY_INLINE hn::Vec<Inputs> quadAt(const std::uint8_t* in) {
  std::int32_t bytes = 0;
  std::memcpy(&bytes, in, kQuad);
  return hn::BitCast(Inputs(), hn::Set(Sums(), bytes));
}

/// A panel starts with the sums that cancel kInt8Zero.
void packForVnni(const Int8Weights& weights, Int8Matrix& matrix) {
  const std::size_t depth = weights.depth, width = weights.steps.size(), panelBytes = (kQuad + depth) * kVnniWidth;
  const std::size_t size = partsOf(width, kVnniWidth) * panelBytes;
  matrix.panels = hwy::AllocateAligned<std::int8_t>(size);
  std::fill_n(matrix.panels.get(), size, 0);
  for (std::size_t column = 0; column < width; ++column) {
    const std::int8_t* const from = &weights.bytes[column * depth];
    std::int8_t* const to = matrix.panels.get() + column / kVnniWidth * panelBytes + column % kVnniWidth * kQuad;
    const std::int32_t start = -kInt8Zero * std::accumulate(from, from + depth, 0);
    std::memcpy(to, &start, kQuad);
    for (std::size_t i = 0; i < depth; i += kQuad) std::memcpy(to + (kQuad + i) * kVnniWidth, from + i, kQuad);
  }
}

HWY_NOINLINE void multiplyVnniTile(const std::uint8_t* in, std::size_t depth, const std::int8_t* panel,
                                   std::int32_t* out) {
  const auto load = [&](std::size_t vector) HWY_ATTR { return hn::Load(Weights(), panel + vector * kQuad * kLanes); };
  hn::Vec<Sums> sums[kRows * kVnniVectors];
  HWY_UNROLL(24)
  for (std::size_t i = 0; i < kRows * kVnniVectors; ++i) sums[i] = hn::BitCast(Sums(), load(i % kVnniVectors));
  for (const std::uint8_t* const end = in + depth; in < end; in += kQuad) {
    panel += kVnniQuadBytes;
    const hn::Vec<Weights> weights[kVnniVectors]{load(0), load(1), load(2), load(3)};
    HWY_UNROLL(24)
    for (std::size_t i = 0; i < kRows * kVnniVectors; ++i)
      addQuads(sums[i], quadAt(in + i / kVnniVectors * depth), weights[i % kVnniVectors]);
  }
  HWY_UNROLL(24)
  for (std::size_t i = 0; i < kRows * kVnniVectors; ++i) hn::Store(sums[i], Sums(), out + i * kLanes);
}

void packInt8(const Int8Weights& weights, Int8Matrix& matrix) {
  matrix.isForVnni = hasVnni();
  if (matrix.isForVnni) return packForVnni(weights, matrix);
  const std::size_t depth = weights.depth, width = weights.steps.size(), groups = depth / kGroupDepth;
  const std::size_t size = partsOf(width, kPanelWidth) * groups * kGroupBytes;
  matrix.panels = hwy::AllocateAligned<std::int8_t>(size);
  std::fill_n(matrix.panels.get(), size, 0);
  for (std::size_t column = 0; column < width; ++column) {
    for (std::size_t group = 0; group < groups; ++group) {
      const std::int8_t* from = &weights.bytes[column * depth + group * kGroupDepth];
      std::int8_t* const to =
          matrix.panels.get() + (column / kPanelWidth * groups + group) * kGroupBytes + column % kPanelWidth * kQuad;
      std::array<std::uint16_t, 2> starts{};  // They may wrap around, since only the finished sum has to fit.
      for (std::size_t quad = 0; quad < kQuads; ++quad, from += kQuad) {
        std::memcpy(to + (1 + quad) * kQuadBytes, from, kQuad);
        starts[0] -= kInt8Zero * (from[0] + from[1]);
        starts[1] -= kInt8Zero * (from[2] + from[3]);
      }
      std::memcpy(to, starts.data(), kQuad);
    }
  }
}

HWY_NOINLINE void multiplyInt8Tile(const std::uint8_t* in, std::size_t depth, const std::int8_t* panel,
                                   std::int32_t* out) {
  constexpr std::size_t kVectorBytes = kQuad * kLanes;
  HWY_UNROLL(16)
  for (std::size_t i = 0; i < kRows * kVectors; ++i) hn::Store(hn::Zero(Sums()), Sums(), out + i * kLanes);
  for (const std::uint8_t* const end = in + depth; in < end;) {
    hn::Vec<Shorts> sums[kRows][kVectors];
    HWY_UNROLL(16)
    for (std::size_t i = 0; i < kRows * kVectors; ++i)
      sums[i / kVectors][i % kVectors] =
          hn::BitCast(Shorts(), hn::Load(Weights(), panel + i % kVectors * kVectorBytes));
    panel += kQuadBytes;
    HWY_UNROLL(8)
    for (std::size_t quad = 0; quad < kQuads; ++quad, in += kQuad, panel += kQuadBytes) {
      const hn::Vec<Weights> weights[kVectors]{hn::Load(Weights(), panel), hn::Load(Weights(), panel + kVectorBytes)};
      HWY_UNROLL(8)
      for (std::size_t r = 0; r < kRows; ++r) {
        const auto factor = quadAt(in + r * depth);
        HWY_UNROLL(2)
        for (std::size_t v = 0; v < kVectors; ++v)
          addInPlace(sums[r][v], hn::SatWidenMulPairwiseAdd(Shorts(), factor, weights[v]));
      }
    }
    HWY_UNROLL(16)
    for (std::size_t i = 0; i < kRows * kVectors; ++i) {
      const auto wide = hn::WidenMulPairwiseAdd(Sums(), sums[i / kVectors][i % kVectors], hn::Set(Shorts(), 1));
      hn::Store(hn::Add(wide, hn::Load(Sums(), out + i * kLanes)), Sums(), out + i * kLanes);
    }
  }
}

void multiplyInt8Rows(const Int8Inputs& in, const Int8Matrix& matrix, const float* bias, float* out) {
  const std::size_t depth = in.depth;
  if (matrix.isForVnni) {
    return multiplyByTiles<kVnniWidth>(in.steps, matrix.steps, depth, matrix.panels.get(), (kQuad + depth) * kVnniWidth,
                                       bias, out,
                                       [&](std::size_t row, const std::int8_t* panel, std::int32_t* sums)
                                           HWY_ATTR { multiplyVnniTile(&in.bytes[row * depth], depth, panel, sums); });
  }
  multiplyByTiles(in.steps, matrix.steps, depth, matrix.panels.get(), depth / kGroupDepth * kGroupBytes, bias, out,
                  [&](std::size_t row, const std::int8_t* panel, std::int32_t* sums)
                      HWY_ATTR { multiplyInt8Tile(&in.bytes[row * depth], depth, panel, sums); });
}

void dequantiseRow(std::span<float> row, float step, const float* steps, const float* offsets, const float* bias) {
  forEachSlice(row.size(), [&](auto slice) HWY_ATTR {
    const Vector sum = hn::Sub(slice.load(row.data()), slice.load(offsets));
    slice.store(hn::MulAdd(hn::Mul(sum, slice.load(steps)), splat(step), slice.load(bias)), row.data());
  });
}

}  // namespace tagscope::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tagscope::kernels {

template <class Byte>
RotatedRows<Byte>::RotatedRows(const float* values, int rows, int columns) {
  if constexpr (std::is_signed_v<Byte>) {
    TAGSCOPE_DISPATCH(roundWeights)(values, rows, columns, *this);
  } else {
    TAGSCOPE_DISPATCH(roundInputs)(values, rows, columns, *this);
  }
}
template struct RotatedRows<std::uint8_t>;
template struct RotatedRows<std::int8_t>;

Int8Matrix::Int8Matrix(const Int8Weights& weights) : steps(weights.steps) {
  TAGSCOPE_DISPATCH(packInt8)(weights, *this);
}

void multiplyInt8(const Int8Inputs& in, const Int8Matrix& matrix, const float* bias, float* out) {
  TAGSCOPE_DISPATCH(multiplyInt8Rows)(in, matrix, bias, out);
}

void dequantise(std::span<float> row, float step, const float* steps, const float* offsets, const float* bias) {
  TAGSCOPE_DISPATCH(dequantiseRow)(row, step, steps, offsets, bias);
}

}  // namespace tagscope::kernels
#endif
