// Products of 16-bit integers, of which a vector instruction does twice as many as of floats.
//
// Each row of the left side and each column of the right is scaled to the length kLength. No value can then exceed 16
// bits, and by Cauchy and Schwarz no sum 32, however large an outlier is. A typical value keeps 11 bits.

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "nn/compute/kernels/integer_products.h"

// clang-format off: Highway needs this order.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nn/compute/kernels/int16_product.cpp"
#include <hwy/foreach_target.h>

#include "nn/compute/kernels/integer_tiles-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace tagscope::kernels::HWY_NAMESPACE {

constexpr float kLength = 32'000;

float stepOfSquares(float squares) { return std::max(std::sqrt(squares) / kLength, kSmallestStep); }

/// For a matrix whose columns are contiguous.
template <std::size_t Width>
void packByColumns(MatrixView matrix, std::int32_t* panels, float* steps) {
  const std::size_t depth = matrix.rows, width = matrix.columns, pairs = partsOf(depth, 2);
  const hn::Rebind<std::int16_t, Floats> narrow;
  std::vector<std::int16_t> rounded(2 * pairs * Width + kLanes);
  for (std::size_t first = 0; first < width; first += Width, panels += pairs * Width) {
    for (std::size_t i = 0; i < std::min(Width, width - first); ++i) {
      const float* const column = matrix.values + (first + i) * matrix.columnStep;
      steps[first + i] = stepOfSquares(dot({column, depth}, column));
      const Vector scale = splat(1 / steps[first + i]);
      std::int16_t* const out = &rounded[2 * pairs * i];
      forEachSlice(depth, [&](auto slice) HWY_ATTR {
        hn::StoreU(hn::DemoteTo(narrow, hn::NearestInt(hn::Mul(slice.load(column), scale))), narrow,
                   out + slice.offset);
      });
    }
    const std::int16_t* const all = rounded.data();
    for (std::size_t pair = 0; pair < pairs; ++pair) {
      for (std::size_t i = 0; i < Width; ++i)
        std::memcpy(panels + pair * Width + i, all + 2 * (pairs * i + pair), sizeof(*panels));
    }
  }
}

/// For a matrix whose rows are contiguous.
template <std::size_t Width>
void packByRows(MatrixView matrix, std::int32_t* panels, float* steps) {
  constexpr std::size_t kPairsAtOnce = 8;  // So that each panel gets whole cache lines.
  const std::size_t depth = matrix.rows, width = matrix.columns, pairs = partsOf(depth, 2);
  const std::size_t padded = partsOf(width, Width) * Width + kLanes;
  std::vector<float> scales(width);
  float* const scale = scales.data();
  for (std::size_t k = 0; k < depth; ++k) {
    const float* const row = matrix.values + k * matrix.rowStep;
    forEachSlice(width, [&](auto slice) HWY_ATTR {
      slice.store(hn::MulAdd(slice.load(row), slice.load(row), slice.load(scale)), scale);
    });
  }
  for (std::size_t i = 0; i < width; ++i) scale[i] = 1 / (steps[i] = stepOfSquares(scale[i]));

  std::vector<std::int32_t> rounded(kPairsAtOnce * padded);
  for (std::size_t first = 0; first < pairs; first += kPairsAtOnce) {
    const std::size_t count = std::min(kPairsAtOnce, pairs - first);
    for (std::size_t i = 0; i < count; ++i) {
      const float* const row = matrix.values + 2 * (first + i) * matrix.rowStep;
      const bool hasNext = 2 * (first + i) + 1 < depth;
      std::int32_t* const out = &rounded[i * padded];
      forEachSlice(width, [&](auto slice) HWY_ATTR {
        const auto low = hn::NearestInt(hn::Mul(slice.load(row), slice.load(scale)));
        const auto high =
            hn::NearestInt(hn::Mul(hasNext ? slice.load(row + matrix.rowStep) : splat(0), slice.load(scale)));
        hn::StoreU(hn::OrAnd(hn::ShiftLeft<16>(high), low, hn::Set(Sums(), 0xFFFF)), Sums(), out + slice.offset);
      });
    }
    for (std::size_t column = 0; column < width; column += Width) {
      for (std::size_t i = 0; i < count; ++i)
        std::memcpy(panels + column * pairs + (first + i) * Width, &rounded[i * padded + column],
                    Width * sizeof(*panels));
    }
  }
}

/// Rounds each column, and lays them out in panels of `Width`.
template <std::size_t Width>
std::shared_ptr<std::int32_t[]> packPairs(MatrixView matrix, std::vector<float>& steps) {
  std::shared_ptr<std::int32_t[]> panels =
      hwy::AllocateAligned<std::int32_t>(partsOf(matrix.columns, Width) * Width * partsOf(matrix.rows, 2));
  steps.resize(matrix.columns);
  (matrix.rowStep == 1 ? packByColumns<Width> : packByRows<Width>)(matrix, panels.get(), steps.data());
  return panels;
}

void packInt16(MatrixView values, Int16Matrix& matrix) { matrix.panels = packPairs<kPanelWidth>(values, matrix.steps); }

template <bool HasVnni>
HWY_INLINE void addPairs(hn::Vec<Sums>& sums, hn::Vec<Shorts> inputs, hn::Vec<Shorts> weights) {
  if constexpr (HasVnni) {
    asm("vpdpwssd %2, %1, %0" : "+v"(sums.raw) : "v"(inputs.raw), "v"(weights.raw));
  } else {
    addInPlace(sums, hn::WidenMulPairwiseAdd(Sums(), inputs, weights));
  }
}

template <bool HasVnni>
HWY_NOINLINE void multiplyInt16Tile(const std::int32_t* in, const std::int32_t* panel, std::size_t pairs,
                                    std::int32_t* out) {
  hn::Vec<Sums> sums[kRows][kVectors];
  HWY_UNROLL(16)
  for (std::size_t i = 0; i < kRows * kVectors; ++i) sums[i / kVectors][i % kVectors] = hn::Zero(Sums());
  for (const std::int32_t* const end = in + kRows * pairs; in < end; in += kRows, panel += kPanelWidth) {
    const hn::Vec<Shorts> weights[kVectors]{hn::BitCast(Shorts(), hn::Load(Sums(), panel)),
                                            hn::BitCast(Shorts(), hn::Load(Sums(), panel + kLanes))};
    HWY_UNROLL(8)
    for (std::size_t r = 0; r < kRows; ++r) {
      const auto factor = hn::BitCast(Shorts(), hn::Set(Sums(), in[r]));
      HWY_UNROLL(2)
      for (std::size_t v = 0; v < kVectors; ++v) addPairs<HasVnni>(sums[r][v], factor, weights[v]);
    }
  }
  HWY_UNROLL(16)
  for (std::size_t i = 0; i < kRows * kVectors; ++i)
    hn::Store(sums[i / kVectors][i % kVectors], Sums(), out + i * kLanes);
}

void packInt16Rows(MatrixView values, Int16Rows& rows) {
  rows.panels = packPairs<kRows>(values.transposed(), rows.steps);
}

void multiplyInt16Rows(const Int16Rows& in, const Int16Matrix& matrix, const float* bias, float* out) {
  const std::size_t pairs = partsOf(matrix.depth, 2);

  const std::size_t rowBytes = pairs * sizeof(std::int32_t);
  auto multiplyTile = multiplyInt16Tile<false>;
  if (hasVnni()) multiplyTile = multiplyInt16Tile<HWY_TARGET == HWY_AVX3>;
  multiplyByTiles(in.steps, matrix.steps, rowBytes, matrix.panels.get(), rowBytes * kPanelWidth, bias, out,
                  [&](std::size_t row, const void* panel, std::int32_t* sums) HWY_ATTR {
                    multiplyTile(in.panels.get() + row * pairs, static_cast<const std::int32_t*>(panel), pairs, sums);
                  });
}

}  // namespace tagscope::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tagscope::kernels {

Int16Matrix::Int16Matrix(MatrixView matrix) : depth(matrix.rows), width(matrix.columns) {
  TAGSCOPE_DISPATCH(packInt16)(matrix, *this);
}

Int16Rows::Int16Rows(MatrixView matrix) { TAGSCOPE_DISPATCH(packInt16Rows)(matrix, *this); }

void multiplyInt16(const Int16Rows& in, const Int16Matrix& matrix, const float* bias, float* out) {
  TAGSCOPE_DISPATCH(multiplyInt16Rows)(in, matrix, bias, out);
}

}  // namespace tagscope::kernels
#endif
