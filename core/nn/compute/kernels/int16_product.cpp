// Products of 16-bit integers, of which a vector instruction does twice as many as of floats.
//
// Each row of the input and each column of the weights is scaled to the length kLength. No value can then exceed 16
// bits, and by Cauchy and Schwarz no sum 32, however large an outlier is. A typical value keeps 11 bits.

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "nn/compute/kernels/kernels.h"

// clang-format off: Highway needs this order.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nn/compute/kernels/int16_product.cpp"
#include <hwy/foreach_target.h>

#include "nn/compute/kernels/vector_math-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace tagscope::kernels::HWY_NAMESPACE {

constexpr float kLength = 32'000;
constexpr std::size_t kRows = 6, kVectors = 2, kPanelWidth = kVectors * kLanes;

using Sums = hn::RebindToSigned<Floats>;
using Shorts = hn::Repartition<std::int16_t, Floats>;

/// Returns what 1 stands for.
float roundRow(const float* row, std::size_t size, std::int16_t* out) {
  Vector squares = hn::Zero(Floats());
  forEachSlice(size, [&](auto slice) HWY_ATTR { squares = hn::MulAdd(slice.load(row), slice.load(row), squares); });
  const float step = std::max(std::sqrt(hn::ReduceSum(Floats(), squares)) / kLength, 1e-30F);
  const hn::Rebind<std::int16_t, Floats> narrow;
  forEachSlice(size, [&](auto slice) HWY_ATTR {
    hn::StoreN(hn::DemoteTo(narrow, hn::NearestInt(hn::Mul(slice.load(row), splat(1 / step)))), narrow,
               out + slice.offset, slice.count);
  });
  return step;
}

void packInt16(const float* weights, Int16Matrix& matrix) {
  const std::size_t depth = matrix.depth, width = matrix.width, pairs = partsOf(depth, 2);
  const std::size_t size = partsOf(width, kPanelWidth) * kPanelWidth * 2 * pairs;
  matrix.panels = hwy::AllocateAligned<std::int16_t>(size);
  std::fill_n(matrix.panels.get(), size, 0);
  std::vector<std::int16_t> rounded(2 * pairs);
  for (std::size_t column = 0; column < width; ++column) {
    matrix.steps.push_back(roundRow(weights + column * depth, depth, rounded.data()));
    std::int16_t* place = matrix.panels.get() + 2 * (column / kPanelWidth * kPanelWidth * pairs + column % kPanelWidth);
    for (std::size_t pair = 0; pair < pairs; ++pair) std::copy_n(&rounded[2 * pair], 2, place + 2 * pair * kPanelWidth);
  }
}

/// kRows rows that lie end to end, times one panel.
HWY_NOINLINE void multiplyInt16Tile(const std::int16_t* in, const std::int16_t* panel, std::size_t pairs,
                                    std::int32_t* out) {
  hn::Vec<Sums> sums[kRows][kVectors];
  HWY_UNROLL(16)
  for (std::size_t i = 0; i < kRows * kVectors; ++i) sums[i / kVectors][i % kVectors] = hn::Zero(Sums());
  for (const std::int16_t* const end = in + 2 * pairs; in < end; in += 2, panel += 2 * kPanelWidth) {
    const hn::Vec<Shorts> weights[kVectors]{hn::Load(Shorts(), panel), hn::Load(Shorts(), panel + 2 * kLanes)};
    HWY_UNROLL(8)
    for (std::size_t r = 0; r < kRows; ++r) {
      std::int32_t pair = 0;
      std::memcpy(&pair, in + 2 * r * pairs, sizeof(pair));
      const auto factor = hn::BitCast(Shorts(), hn::Set(Sums(), pair));
      HWY_UNROLL(2)
      for (std::size_t v = 0; v < kVectors; ++v)
        sums[r][v] = hn::Add(sums[r][v], hn::WidenMulPairwiseAdd(Sums(), factor, weights[v]));
    }
  }
  HWY_UNROLL(16)
  for (std::size_t i = 0; i < kRows * kVectors; ++i)
    hn::StoreU(sums[i / kVectors][i % kVectors], Sums(), out + i * kLanes);
}

void multiplyInt16Rows(const float* in, std::size_t count, const Int16Matrix& matrix, const float* bias, float* out) {
  constexpr std::size_t kBlockValues = 1 << 17;  // They stay in the second-level cache.
  const std::size_t depth = matrix.depth, width = matrix.width, pairs = partsOf(depth, 2);
  const std::size_t blockRows = kRows * partsOf(std::min(count, partsOf(kBlockValues, depth)), kRows);
  std::vector<std::int16_t> block(blockRows * 2 * pairs);
  std::vector<float> steps(blockRows);
  std::int32_t sums[kRows * kPanelWidth];

  for (std::size_t first = 0; first < count; first += blockRows) {
    const std::size_t rows = std::min(blockRows, count - first);
    for (std::size_t r = 0; r < rows; ++r) steps[r] = roundRow(in + (first + r) * depth, depth, &block[2 * r * pairs]);
    for (std::size_t column = 0; column < width; column += kPanelWidth) {
      for (std::size_t r = 0; r < rows; ++r) {
        if (r % kRows == 0)
          multiplyInt16Tile(&block[2 * r * pairs], matrix.panels.get() + 2 * column * pairs, pairs, sums);
        forEachSlice(std::min(kPanelWidth, width - column), [&](auto slice) HWY_ATTR {
          const Vector sum = hn::ConvertTo(Floats(), hn::LoadU(Sums(), sums + r % kRows * kPanelWidth + slice.offset));
          const Vector step = hn::Mul(splat(steps[r]), slice.load(&matrix.steps[column]));
          slice.store(hn::MulAdd(sum, step, slice.load(bias + column)), out + (first + r) * width + column);
        });
      }
    }
  }
}

}  // namespace tagscope::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tagscope::kernels {

Int16Matrix::Int16Matrix(const float* weights, int outputs, int inputs) : depth(inputs), width(outputs) {
  TAGSCOPE_DISPATCH(packInt16)(weights, *this);
}

void multiplyInt16(const float* in, int rows, const Int16Matrix& matrix, const float* bias, float* out) {
  TAGSCOPE_DISPATCH(multiplyInt16Rows)(in, rows, matrix, bias, out);
}

}  // namespace tagscope::kernels
#endif
