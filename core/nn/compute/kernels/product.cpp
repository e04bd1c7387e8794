// The recurrent step multiplies a handful of rows by the same matrix hundreds of times, and a frozen encoder all its
// batches. BLAS would lay that matrix out anew in every call.

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <array>

#include "nn/compute/kernels/kernels.h"

// clang-format off: Highway needs this order.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nn/compute/kernels/product.cpp"
#include <hwy/foreach_target.h>

#include "nn/compute/kernels/vector_math-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace tagscope::kernels::HWY_NAMESPACE {

// A tile's sums must stay in registers: AVX-512 and NEON have 32, and the others 16.
constexpr std::size_t kTileRows = 6;
constexpr std::size_t kTileVectors = HWY_ARCH_ARM_A64 || kLanes == 16 ? 4 : 2;

std::size_t packedSize(std::size_t depth, std::size_t width) { return depth * partsOf(width, kLanes) * kLanes; }

void pack(MatrixView matrix, float* panels) {
  const std::size_t depth = matrix.rows, width = matrix.columns, step = matrix.columnStep;
  for (std::size_t column = 0, size = 0; column < width; column += size) {
    size = nextPart(partsOf(width - column, kLanes), kTileVectors) * kLanes;
    const std::size_t used = std::min(size, width - column);
    for (std::size_t k = 0; k < depth; ++k, panels += size)
      copyRow(matrix.values + k * matrix.rowStep + column * step, step, used, panels);
  }
}

struct Tile {
  const float* const* in;
  float* const* out;
  const float* panel;
  std::size_t depth;
  std::size_t step;  ///< Between the values of an input row.
  std::size_t column;
  std::size_t width;
  bool accumulate;
  std::size_t panelStep = 0;  ///< To the next panel, in a tile that spans several.
};

/// With more than `kTileVectors`, it spans several full panels.
template <std::size_t Rows, std::size_t Vectors>
HWY_NOINLINE void multiplyTile(const Tile& HWY_RESTRICT tile) {
  constexpr std::size_t kPanelVectors = std::min(Vectors, kTileVectors);
  const auto slice = [&](std::size_t v) HWY_ATTR {
    return Slice<true>{tile.column + v * kLanes, tile.width - tile.column - v * kLanes};
  };
  Vector sums[Rows][Vectors];
  const float* in[Rows];
  HWY_UNROLL(8)
  for (std::size_t r = 0; r < Rows; ++r) {
    in[r] = tile.in[r];
    HWY_UNROLL(16)
    for (std::size_t v = 0; v < Vectors; ++v) sums[r][v] = hn::Zero(Floats());
  }
  const float* panel = tile.panel;
  HWY_UNROLL(2)
  for (std::size_t k = 0, end = tile.depth * tile.step; k < end; k += tile.step, panel += kPanelVectors * kLanes) {
    Vector weights[Vectors];
    HWY_UNROLL(16)
    for (std::size_t v = 0; v < Vectors; ++v)
      weights[v] = hn::Load(Floats(), panel + v / kPanelVectors * tile.panelStep + v % kPanelVectors * kLanes);
    HWY_UNROLL(8)
    for (std::size_t r = 0; r < Rows; ++r) {
      const Vector factor = splat(in[r][k]);
      HWY_UNROLL(16)
      for (std::size_t v = 0; v < Vectors; ++v) sums[r][v] = hn::MulAdd(factor, weights[v], sums[r][v]);
    }
  }
  const auto write = [&](auto part, Vector sum, float* row)
                         HWY_ATTR { part.store(tile.accumulate ? hn::Add(sum, part.load(row)) : sum, row); };
  const bool ragged = tile.column + Vectors * kLanes > tile.width;
  HWY_UNROLL(8)
  for (std::size_t r = 0; r < Rows; ++r) {
    float* const out = tile.out[r];
    HWY_UNROLL(16)
    for (std::size_t v = 0; v < Vectors; ++v) {
      if (v + 1 == Vectors && ragged) {
        write(slice(v), sums[r][v], out);
      } else {
        write(Slice<false>{slice(v).offset, kLanes}, sums[r][v], out);
      }
    }
  }
}

template <std::size_t Rows = kTileRows, std::size_t Vectors = kTileVectors>
HWY_INLINE void multiplyTileOfSize(std::size_t rows, std::size_t vectors, const Tile& tile) {
  if constexpr (Rows > 1 && Vectors == kTileVectors) {
    if (rows < Rows) return multiplyTileOfSize<Rows - 1, Vectors>(rows, vectors, tile);
  }
  if constexpr (Vectors > 1) {
    if (vectors < Vectors) return multiplyTileOfSize<Rows, Vectors - 1>(rows, vectors, tile);
  }
  multiplyTile<Rows, Vectors>(tile);
}

/// The part of the depth that one pass covers. The input rows start at its beginning.
struct DepthBlock {
  std::size_t begin;
  std::size_t size;
  std::size_t step;
  bool isLarge = false;  ///< The matrix and the result are not in the cache.
};

/// How many of the panels that hold this many vectors come first and have the full width.
constexpr std::size_t fullPanelsAhead(std::size_t vectors) {
  const std::size_t panels = partsOf(vectors, kTileVectors), lacking = panels * kTileVectors - vectors;
  return panels - std::min(panels, lacking);
}

void multiplyBlock(std::span<const float* const> in, const PackedMatrix& matrix, float* const* out, bool accumulate,
                   DepthBlock block) {
  const std::size_t depth = matrix.depth(), width = matrix.width();
  for (std::size_t column = 0, vectors = 0; column < width; column += vectors * kLanes) {
    vectors = nextPart(partsOf(width - column, kLanes), kTileVectors);
    const float* panel = matrix.data() + column * depth + block.begin * vectors * kLanes;
    // One or two rows have too few sums to hide the latency of adding, so they take several panels at once.
    const std::size_t panels = in.size() == 1 || in.size() == 2 ? fullPanelsAhead(partsOf(width - column, kLanes)) : 0;
    const Tile wide{
        in.data(), out, panel, block.size, block.step, column, width, accumulate, depth * kTileVectors * kLanes};
    if (in.size() == 1 && panels >= 4) {
      multiplyTile<1, 4 * kTileVectors>(wide);
      vectors *= 4;
      continue;
    }
    if (panels >= 2) {
      (in.size() == 1 ? multiplyTile<1, 2 * kTileVectors> : multiplyTile<2, 2 * kTileVectors>)(wide);
      vectors *= 2;
      continue;
    }
    for (std::size_t row = 0, rows = 0; row < in.size(); row += rows) {
      rows = nextPart(in.size() - row, kTileRows);
      if (block.isLarge) {
        // The tile's own result, and its share of the next panel.
        const std::size_t size = block.size * vectors * kLanes;
        for (std::size_t r = row; r < row + rows; ++r) prefetch(out[r] + column, vectors * kLanes * sizeof(float));
        if (column + 2 * vectors * kLanes <= width)
          prefetch(panel + depth * vectors * kLanes + size * row / in.size(), size * rows / in.size() * sizeof(float));
      }
      multiplyTileOfSize(rows, vectors,
                         {in.data() + row, out + row, panel, block.size, block.step, column, width, accumulate});
    }
  }
}

void multiply(std::span<const float* const> in, const PackedMatrix& matrix, float* const* out, bool accumulate) {
  multiplyBlock(in, matrix, out, accumulate, {0, static_cast<std::size_t>(matrix.depth()), 1});
}

void multiplyInBlocks(MatrixView in, const PackedMatrix& matrix, float* out, bool accumulate, int blockDepth) {
  constexpr std::size_t kBlockRows = 40 * kTileRows;
  const std::size_t count = in.rows, depth = matrix.depth();
  std::array<const float*, kBlockRows> from{};
  std::array<float*, kBlockRows> to{};
  constexpr std::size_t kLargeMatrix = 1 << 18;
  const bool isLarge = depth * matrix.width() >= kLargeMatrix;
  // Rows that lie a power of two apart would compete for a few sets of the cache.
  std::vector<float> copy(isLarge && in.columnStep == 1 ? std::min(count, kBlockRows) * blockDepth : 0);
  for (std::size_t row = 0, rows = 0; row < count; row += rows) {
    rows = nextPart(count - row, kBlockRows);
    for (std::size_t k = 0, size = 0; k < depth; k += size) {
      size = nextPart(depth - k, blockDepth);
      for (std::size_t i = 0; i < rows; ++i) {
        from[i] = in.values + (row + i) * in.rowStep + k * in.columnStep;
        if (!copy.empty()) from[i] = std::copy_n(from[i], size, &copy[i * size]) - size;
        to[i] = out + (row + i) * matrix.width();
      }
      multiplyBlock({from.data(), rows}, matrix, to.data(), accumulate || k > 0,
                    {k, size, static_cast<std::size_t>(in.columnStep), isLarge});
    }
  }
}

}  // namespace tagscope::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tagscope::kernels {

PackedMatrix::PackedMatrix(MatrixView matrix)
    : depth_(matrix.rows),
      width_(matrix.columns),
      panels_(hwy::AllocateAligned<float>(TAGSCOPE_DISPATCH(packedSize)(depth_, width_))) {
  TAGSCOPE_DISPATCH(pack)(matrix, panels_.get());
}

void multiplyMatrix(MatrixView in, const PackedMatrix& matrix, float* out, bool accumulate, int blockDepth) {
  TAGSCOPE_DISPATCH(multiplyInBlocks)(in, matrix, out, accumulate, blockDepth);
}

void multiplyRows(std::span<const float* const> in, const PackedMatrix& matrix, float* const* out, bool accumulate) {
  TAGSCOPE_DISPATCH(multiply)(in, matrix, out, accumulate);
}

}  // namespace tagscope::kernels
#endif
