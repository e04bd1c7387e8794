#pragma once

// The inner loops, on raw buffers. Each runs in the widest instruction set that the processor has.

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace tagscope::kernels {

/// A matrix in any layout, such as a transposed one or a block of a larger one.
struct MatrixView {
  const float* values;
  int rows;
  int columns;
  std::ptrdiff_t rowStep;
  std::ptrdiff_t columnStep;

  MatrixView transposed() const { return {values, columns, rows, columnStep, rowStep}; }
};

/// The right side of products, laid out once in the order in which they read it.
class PackedMatrix {
 public:
  explicit PackedMatrix(MatrixView matrix);
  /// From a row-major matrix of depth × width, or of width × depth if it is `transposed`.
  PackedMatrix(const float* values, int depth, int width, bool transposed = false)
      : PackedMatrix({values, depth, width, transposed ? 1 : width, transposed ? depth : 1}) {}

  int depth() const { return depth_; }
  int width() const { return width_; }
  const float* data() const { return panels_.get(); }

 private:
  int depth_;
  int width_;
  std::shared_ptr<float[]> panels_;
};

/// out[i] = in[i] · matrix, or += if `accumulate`. A row's result does not depend on the other rows.
void multiplyRows(std::span<const float* const> in, const PackedMatrix& matrix, float* const* out, bool accumulate);

inline constexpr int kBlockDepth = 384;

/// The same for a whole matrix of any size, in blocks that stay in the cache. `out` is row-major. Sums are taken
/// `blockDepth` products at a time, so a smaller one rounds less.
void multiplyMatrix(MatrixView in, const PackedMatrix& matrix, float* out, bool accumulate,
                    int blockDepth = kBlockDepth);

/// The left side of a product, without its zeros. After dropout or a ReLU they are half of the values.
class SparseRows {
 public:
  /// Depth is worked through in stretches whose part of the right side stays in the first-level cache.
  struct Stretch {
    int begin;
    int size;
    bool opensBlock;  ///< Of those in which `multiplyMatrix` sums.
    bool closesBlock;
  };

  explicit SparseRows(MatrixView matrix);

  int rows = 0;
  std::vector<Stretch> stretches;
  std::vector<int> starts;  ///< Into the two below: for each stretch, of each row, and then the end.
  std::unique_ptr<float[]> values;
  std::unique_ptr<int[]> offsets;  ///< Of each value's row in the right side's part.
};

/// Skips the zeros, and gives the same bits as `multiplyMatrix` for finite values.
void multiplySparse(const SparseRows& in, MatrixView matrix, float* out, bool accumulate);

/// One token in one direction. The gates are laid out as input, forget, candidate and output, each of `units`.
struct LstmRow {
  float* gates;  ///< Sums on entry and activations on return.
  const float* bias;
  const float* previousCell;
  float* cell;
  float* state;
  float* stateCopy;
};
void lstmForward(std::span<const LstmRow> rows, int units);

struct LstmGradientRow {
  float* gates;  ///< Activations on entry and the gradients of the sums on return.
  const float* previousCell;
  const float* cell;
  const float* outputGradient;
  const float* stateGradient;  ///< From the next step.
  float* cellGradient;         ///< Likewise, and updated for the previous step.
  float* biasGradient;         ///< Added to.
};
void lstmBackward(std::span<const LstmGradientRow> rows, int units);

void exponentiate(std::span<float> values);
/// Of `scale` times the values, in place.
void softmax(std::span<float> values, float scale);
/// out = GELU(in), or with a `gradient`, that times its derivative.
void gelu(std::span<const float> in, const float* gradient, float* out);
/// The instruction set that they run in here.
const char* instructionSet();
/// target += weight × source.
void addScaled(std::span<float> target, const float* source, float weight);
/// out = aWeight × a + bWeight × b.
void weightedSum(std::span<float> out, const float* a, float aWeight, const float* b, float bWeight);
float dot(std::span<const float> a, const float* b);
double sumOfSquares(std::span<const float> values);
/// Wherever a + b + c exceeds `best`, it becomes the best and `position` the winner.
void keepLargerSums(std::span<float> best, int* winners, int position, const float* a, const float* b, const float* c);

/// One step of Viterbi: scores[to] += the maximum of previous[from] + moves[from][to].
void addBestMoves(std::span<float> scores, const float* previous, const float* moves);

/// Zeroes a share `rate` of the values and scales up the rest. The key alone decides which, so no mask is kept.
void dropout(std::span<const float> in, float* out, float rate, std::uint64_t key);

/// One head over one sequence. Rows are `stride` apart.
struct AttentionHead {
  int length;
  int size;
  int stride;
  const float* offsets;  ///< R at distance 0, with the other distances `size` apart on both sides.
};

/// Queries that ask for content, queries that ask for position, keys and values.
template <class Value>
using AttentionInputs = std::array<Value*, 4>;

/// out_i += Σ_j softmax_j(content_i · key_j + position_i · R_{i−j}) value_j. It holds one row of weights at a time.
void attendByOffset(AttentionHead head, AttentionInputs<const float> in, float* out);
/// Adds to `gradients`.
void attendByOffsetBackward(AttentionHead head, AttentionInputs<const float> in, const float* upstream,
                            AttentionInputs<float> gradients);

/// The rows of one sequence, each of `size` values: a, b and x.
template <class Value>
using RelationInputs = std::array<Value*, 3>;

/// out_i = mean_j σ(a_i + b_j) ⊙ x_j. No pair is kept.
void relate(int length, int size, RelationInputs<const float> in, float* out);
void relateBackward(int length, int size, RelationInputs<const float> in, const float* upstream,
                    RelationInputs<float> gradients);

struct AdamStep {
  static constexpr float kBeta1 = 0.9F;
  static constexpr float kBeta2 = 0.999F;
  static constexpr float kEpsilon = 1e-8F;

  float gradientScale;
  float stepSize;  ///< With both bias corrections.
  float kept = 1;  ///< The share of each weight that decay leaves.
};
void adam(std::span<float> weights, const float* gradient, float* mean, float* variance, AdamStep step);

}  // namespace tagscope::kernels
