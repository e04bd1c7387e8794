#pragma once

// The operations that models are written in. Each has a fused kernel for the CPU and a twin in plain LibTorch.

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "nn/compute/ops/fused.h"
#include "nn/compute/ops/sequences.h"

namespace tagscope {

/// An LSTM over each sequence of x [rows, in], in one direction or two, giving [rows, directions × units].
/// input is [directions, in, 4 units], recurrent [directions, units, 4 units], and bias [directions, 1, 4 units] or
/// [directions, sequences, 4 units]. The second direction reads backwards.
Tensor lstm(const Tensor& x, const Tensor& input, const Tensor& recurrent, const Tensor& bias,
            const Sequences& sequences);

/// Scores of a linear-chain CRF: moves [from, to], first [tags] and last [tags].
struct Transitions {
  Tensor moves;
  Tensor first;
  Tensor last;
};

/// The negative log likelihood of the tags, summed over sentences.
Tensor crfLoss(const Tensor& scores, const Transitions& transitions, std::span<const int> tags,
               const Sequences& sentences);

/// A convolution of width 3 and its maximum over each word. Row c of `table` holds what character c adds to the
/// filters from the left, the middle and the right of a position, so no product is left to do.
Tensor convolveAndPool(const Tensor& table, std::span<const int> characters, const Sequences& words);

/// A sparse linear map between the rows of two matrices.
struct RowMix {
  std::vector<int> from;
  std::vector<int> to;
  std::vector<float> weights;

  void add(int source, int target, float weight = 1) {
    from.push_back(source);
    to.push_back(target);
    weights.push_back(weight);
  }
};

/// out[to] += weight × x[from].
Tensor mixRows(const Tensor& x, RowMix mix, int rows);
Tensor gatherRows(const Tensor& x, std::span<const int> rows);

/// Row i is rows i − reach to i + reach side by side, with zeros beyond the ends of its sequence.
Tensor withNeighbours(const Tensor& x, const Sequences& sequences, int reach);
/// The softmax of a column of moderate scores within each sequence, which may be empty.
Tensor softmaxWithin(const Tensor& scores, const Sequences& sequences);
/// [sequences, columns]
Tensor sumWithin(const Tensor& x, const Sequences& sequences);

/// Some rows of a matrix, listed group by group.
struct RowGroups {
  std::vector<int> rows;
  Sequences groups;
};

/// For each listed row, the mean of x over the other rows of its group, under the positive column `weights`. Every
/// group needs two rows. Each is summed once, so the time is linear.
Tensor meanOfOthers(const Tensor& x, const Tensor& weights, const RowGroups& members);

Tensor gelu(const Tensor& x);

/// Scaled dot-product attention within each sequence. The columns of all three are split evenly among the heads.
/// With a `reach`, a row attends to no row that is further away.
Tensor selfAttention(const Tensor& queries, const Tensor& keys, const Tensor& values, const Sequences& sequences,
                     int heads, std::optional<int> reach = {});

/// Unscaled attention with the scores content_i · key_j + position_i · R_{i−j}, where R_d holds the sines and then the
/// cosines of d at falling frequencies. A head's size must be even.
Tensor relativeAttention(const Tensor& content, const Tensor& position, const Tensor& keys, const Tensor& values,
                         const Sequences& sequences, int heads);

/// Row i is mean_j σ(a_i + b_j) ⊙ x_j, over its sequence.
Tensor gatedRelation(const Tensor& a, const Tensor& b, const Tensor& x, const Sequences& sequences);

/// The same key drops the same values, on every device.
Tensor dropout(const Tensor& x, double rate, std::uint64_t key);

}  // namespace tagscope
