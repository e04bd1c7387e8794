// What the integer products share, compiled once for each instruction set. Highway needs this toggling guard.
#if defined(TAGSCOPE_INTEGER_TILES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TAGSCOPE_INTEGER_TILES_INL_H
#undef TAGSCOPE_INTEGER_TILES_INL_H
#else
#define TAGSCOPE_INTEGER_TILES_INL_H
#endif

#include <algorithm>
#include <cstdint>

#include "nn/compute/kernels/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tagscope::kernels::HWY_NAMESPACE {

/// A tile's sums fill 12 of AVX2's 16 registers.
constexpr std::size_t kRows = 6, kVectors = 2, kPanelWidth = kVectors * kLanes;
/// The left side is worked through in blocks that stay in the second-level cache.
constexpr std::size_t kBlockBytes = 1 << 18;
constexpr float kSmallestStep = 1e-30F;

using Sums = hn::RebindToSigned<Floats>;
using Shorts = hn::Repartition<std::int16_t, Floats>;

/// The kernels then use its instructions by hand: Highway's own target for VNNI would compile all others once more.
inline bool hasVnni() {
#if HWY_TARGET == HWY_AVX3
  return __builtin_cpu_supports("avx512vnni");
#else
  return false;
#endif
}

/// sum += term, in one register. Left to itself, GCC reorders a tile's products and spills half of its sums.
template <class V>
HWY_INLINE void addInPlace(V& sum, V term) {
  sum = hn::Add(sum, term);
#if HWY_ARCH_X86 && HWY_TARGET < HWY_EMU128
  asm volatile("" : "+v"(sum.raw));
#endif
}

/// out = rowSteps × columnSteps × sums + bias, where `multiplyTile(row, panel, sums)` gives a tile's whole numbers.
template <std::size_t Width = kPanelWidth, class MultiplyTile>
HWY_INLINE void multiplyByTiles(std::span<const float> rowSteps, std::span<const float> columnSteps,
                                std::size_t rowBytes, const void* panels, std::size_t panelBytes, const float* bias,
                                float* out, MultiplyTile multiplyTile) {
  const std::size_t count = rowSteps.size(), width = columnSteps.size();
  HWY_ALIGN std::int32_t sums[kRows * Width];
  for (std::size_t first = 0, end = 0; first < count; first = end) {
    end = std::min(count,
                   first + kRows * nextPart(partsOf(count - first, kRows), partsOf(kBlockBytes, kRows * rowBytes)));
    for (std::size_t column = 0; column < width; column += Width) {
      const std::int8_t* const panel = static_cast<const std::int8_t*>(panels) + column / Width * panelBytes;
      for (std::size_t row = first; row < end; row += kRows) {
        const std::size_t rows = std::min(kRows, end - row);
        for (std::size_t r = row; r < row + rows; ++r) prefetch(out + r * width + column, Width * sizeof(float));
        if (column + Width < width)
          prefetch(panel + panelBytes + panelBytes * (row - first) / (end - first), panelBytes * rows / (end - first));
        multiplyTile(row, panel, sums);
        forEachSlice(std::min(Width, width - column), [&](auto slice) HWY_ATTR {
          const Vector step = slice.load(&columnSteps[column]), start = bias ? slice.load(bias + column) : splat(0);
          for (std::size_t r = 0; r < rows; ++r) {
            const Vector sum = hn::ConvertTo(Floats(), hn::Load(Sums(), sums + r * Width + slice.offset));
            slice.store(hn::MulAdd(hn::Mul(sum, step), splat(rowSteps[row + r]), start),
                        out + (row + r) * width + column);
          }
        });
      }
    }
  }
}

}  // namespace tagscope::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
