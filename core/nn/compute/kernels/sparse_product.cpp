// Products whose left side is about half zeros. Each row adds up the right side's rows at its other values.

#include <algorithm>

#include "nn/compute/kernels/kernels.h"

// clang-format off: Highway needs this order.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nn/compute/kernels/sparse_product.cpp"
#include <hwy/aligned_allocator.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "nn/compute/kernels/vector_math-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace tagscope::kernels::HWY_NAMESPACE {

// One row's sums stay in registers, and 25 KB of the right side in the first-level cache.
constexpr std::size_t kPartVectors = kLanes == 16 ? 5 : 10;
constexpr std::size_t kPartWidth = kPartVectors * kLanes;
constexpr std::size_t kStretchDepth = 80;

/// Appends the values that are not zero, and returns the new count.
HWY_INLINE int keepOthers(const float* from, std::ptrdiff_t step, int size, float* values, int* offsets, int count) {
  const hn::RebindToSigned<Floats> integers;
  int k = 0;
  for (; step == 1 && k + static_cast<int>(kLanes) <= size; k += kLanes) {
    const Vector some = hn::LoadU(Floats(), from + k);
    const auto kept = hn::Ne(some, splat(0));
    const auto places = hn::Mul(hn::Iota(integers, k), hn::Set(integers, kPartWidth));
    // Not CompressStore: compressing straight into memory is very slow on AMD's Zen 4.
    hn::StoreU(hn::Compress(places, hn::RebindMask(integers, kept)), integers, offsets + count);
    hn::StoreU(hn::Compress(some, kept), Floats(), values + count);
    count += static_cast<int>(hn::CountTrue(Floats(), kept));
  }
  for (; k < size; ++k) {
    values[count] = from[k * step];
    offsets[count] = k * static_cast<int>(kPartWidth);
    count += (hwy::BitCastScalar<std::uint32_t>(from[k * step]) << 1) != 0 ? 1 : 0;
  }
  return count;
}

void compress(MatrixView matrix, SparseRows& sparse) {
  const std::size_t depth = matrix.columns;
  for (std::size_t block = 0, end = 0; block < depth; block = end) {
    end = block + nextPart(depth - block, kBlockDepth);
    for (std::size_t k = block, size = 0; k < end; k += size) {
      size = nextPart(end - k, kStretchDepth);
      sparse.stretches.push_back({static_cast<int>(k), static_cast<int>(size), k == block, k + size == end});
    }
  }
  int count = 0;
  for (const SparseRows::Stretch& stretch : sparse.stretches) {
    for (std::ptrdiff_t row = 0; row < matrix.rows; ++row) {
      sparse.starts.push_back(count);
      count = keepOthers(matrix.values + row * matrix.rowStep + stretch.begin * matrix.columnStep, matrix.columnStep,
                         stretch.size, sparse.values.get(), sparse.offsets.get(), count);
    }
  }
  sparse.starts.push_back(count);
}

/// One stretch of the depth, for some columns of all rows.
struct Part {
  const SparseRows& in;
  std::size_t stretch;
  const float* matrix;
  float* carried;  ///< The sums of the block so far.
  float* out;
  std::size_t outStep;
  std::size_t width;
  bool accumulate;
};

template <std::size_t Vectors>
HWY_NOINLINE void multiplyPart(const Part& part) {
  const SparseRows::Stretch stretch = part.in.stretches[part.stretch];
  const int* const starts = part.in.starts.data() + part.stretch * part.in.rows;
  const float* const values = part.in.values.get();
  const int* const offsets = part.in.offsets.get();
  for (std::ptrdiff_t row = 0; row < part.in.rows; ++row) {
    float* const carried = part.carried + row * kPartWidth;
    Vector sums[Vectors];
    HWY_UNROLL(10)
    for (std::size_t v = 0; v < Vectors; ++v)
      sums[v] = stretch.opensBlock ? splat(0) : hn::Load(Floats(), carried + v * kLanes);
    for (std::ptrdiff_t i = starts[row], end = starts[row + 1]; i < end; ++i) {
      const Vector factor = splat(values[i]);
      const float* const weights = part.matrix + offsets[i];
      HWY_UNROLL(10)
      for (std::size_t v = 0; v < Vectors; ++v)
        sums[v] = hn::MulAdd(factor, hn::Load(Floats(), weights + v * kLanes), sums[v]);
    }
    float* const out = part.out + row * part.outStep;
    const auto write = [&](auto slice, Vector sum)
                           HWY_ATTR { slice.store(part.accumulate ? hn::Add(sum, slice.load(out)) : sum, out); };
    HWY_UNROLL(10)
    for (std::size_t v = 0; v < Vectors; ++v) {
      if (!stretch.closesBlock) {
        hn::Store(sums[v], Floats(), carried + v * kLanes);
      } else if (v + 1 == Vectors && part.width < Vectors * kLanes) {
        write(Slice<true>{v * kLanes, part.width - v * kLanes}, sums[v]);
      } else {
        write(Slice<false>{v * kLanes, kLanes}, sums[v]);
      }
    }
  }
}

template <std::size_t Vectors = kPartVectors>
HWY_INLINE void multiplyPartOfWidth(const Part& part) {
  if constexpr (Vectors > 1) {
    if (part.width <= (Vectors - 1) * kLanes) return multiplyPartOfWidth<Vectors - 1>(part);
  }
  multiplyPart<Vectors>(part);
}

void multiplyInParts(const SparseRows& in, MatrixView matrix, float* out, bool accumulate) {
  HWY_ALIGN float cached[kStretchDepth * kPartWidth] = {};
  const auto carried = hwy::AllocateAligned<float>(in.rows * kPartWidth);
  const std::size_t width = matrix.columns;
  for (std::size_t column = 0, size = 0; column < width; column += size) {
    size = std::min(width - column, nextPart(partsOf(width - column, kLanes), kPartVectors) * kLanes);
    bool adds = accumulate;
    for (std::size_t i = 0; i < in.stretches.size(); ++i) {
      const SparseRows::Stretch stretch = in.stretches[i];
      for (std::ptrdiff_t k = 0; k < stretch.size; ++k)
        copyRow(matrix.values + (stretch.begin + k) * matrix.rowStep + column * matrix.columnStep, matrix.columnStep,
                size, cached + k * kPartWidth);
      multiplyPartOfWidth({in, i, cached, carried.get(), out + column, width, size, adds});
      adds = adds || stretch.closesBlock;
    }
  }
}

}  // namespace tagscope::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tagscope::kernels {

SparseRows::SparseRows(MatrixView matrix) : rows(matrix.rows) {
  // A whole vector may be stored after the last value.
  const std::size_t most = static_cast<std::size_t>(matrix.rows) * matrix.columns + HWY_MAX_BYTES;
  values = std::make_unique_for_overwrite<float[]>(most);
  offsets = std::make_unique_for_overwrite<int[]>(most);
  TAGSCOPE_DISPATCH(compress)(matrix, *this);
}

void multiplySparse(const SparseRows& in, MatrixView matrix, float* out, bool accumulate) {
  TAGSCOPE_DISPATCH(multiplyInParts)(in, matrix, out, accumulate);
}

}  // namespace tagscope::kernels
#endif
