#pragma once

// Matrix products in 16-bit and 8-bit integers. A row's result does not depend on the other rows.

#include "nn/compute/kernels/kernels.h"

namespace tagscope::kernels {

/// The right side of a product in 16-bit integers, laid out as the product reads it.
struct Int16Matrix {
  /// Its rows or its columns must be contiguous, and so must those of the left side.
  explicit Int16Matrix(MatrixView matrix);

  int depth;
  int width;
  std::shared_ptr<std::int32_t[]> panels;  ///< Each entry holds two neighbours in depth.
  std::vector<float> steps;                ///< What 1 stands for, by column.
};

/// The left side, likewise.
struct Int16Rows {
  Int16Rows(MatrixView matrix);

  std::shared_ptr<std::int32_t[]> panels;
  std::vector<float> steps;  ///< By row.
};

/// out = in · matrix + bias. `out` is row-major, and the bias may be null.
void multiplyInt16(const Int16Rows& in, const Int16Matrix& matrix, const float* bias, float* out);

/// The byte that stands for zero in the left side of an int8 product.
inline constexpr int kInt8Zero = 128;

/// Rows in bytes. Both sides of a product get the same rotation first, which leaves the product as it is and spreads an
/// outlier over hundreds of values.
template <class Byte>
struct RotatedRows {
  /// From a row-major matrix.
  RotatedRows(const float* values, int rows, int columns);

  int depth = 0;             ///< With padding.
  std::vector<Byte> bytes;   ///< Padded to whole tiles of rows.
  std::vector<float> steps;  ///< What 1 stands for, by row.
};
using Int8Inputs = RotatedRows<std::uint8_t>;
/// It has a row for each output.
using Int8Weights = RotatedRows<std::int8_t>;

/// Int8 weights, laid out as the product reads them.
struct Int8Matrix {
  explicit Int8Matrix(const Int8Weights& weights);

  bool isForVnni = false;
  std::shared_ptr<std::int8_t[]> panels;
  std::vector<float> steps;
};

/// out = in · matrix + bias, with `out` row-major. It uses VNNI with AVX-512, and needs none.
void multiplyInt8(const Int8Inputs& in, const Int8Matrix& matrix, const float* bias, float* out);
/// For sums of bytes from elsewhere: row = step × steps × (row − offsets) + bias.
void dequantise(std::span<float> row, float step, const float* steps, const float* offsets, const float* bias);

}  // namespace tagscope::kernels
