#include <limits>

#include "nn/compute/kernels/kernels.h"
#include "nn/models/decoders/tag_decoder.h"

namespace tagscope {

std::vector<int> viterbi(const Tensor& scores, const Transitions& transitions, const TagSet& tags,
                         const Sequences& sentences) {
  constexpr float kForbidden = -std::numeric_limits<float>::infinity();
  const auto onCpu = [](const Tensor& tensor) {
    return tensor.detach().to(at::kCPU, at::kFloat, false, true).contiguous();
  };
  const Tensor lattice = onCpu(scores), allowedMoves = onCpu(transitions.moves), first = onCpu(transitions.first),
               last = onCpu(transitions.last);
  const Rows best(lattice), moves(allowedMoves);
  const std::span<float> starts = valuesOf(first), ends = valuesOf(last);
  const int count = tags.size();
  for (int from = 0; from < count; ++from) {
    if (!tags.canStart(from)) starts[from] = kForbidden;
    if (!tags.canEnd(from)) ends[from] = kForbidden;
    for (int to = 0; to < count; ++to) {
      if (!tags.canFollow(from, to)) moves[from][to] = kForbidden;
    }
  }

  // The forward pass keeps only scores. Finding the winner again for the one tag on the path is cheaper than
  // keeping back pointers for all.
  const auto winner = [&](const float* sums, const float* extra, std::ptrdiff_t stride) {
    int found = 0;
    for (int tag = 1; tag < count; ++tag)
      found = sums[tag] + extra[tag * stride] > sums[found] + extra[found * stride] ? tag : found;
    return found;
  };
  std::vector<int> path(sentences.rows());
  for (int sentence = 0; sentence < sentences.count(); ++sentence) {
    const Range rows = sentences[sentence];
    kernels::addScaled(best.span(rows.begin), starts.data(), 1);
    for (int row = rows.begin + 1; row < rows.end; ++row)
      kernels::addBestMoves(best.span(row), best[row - 1], moves[0]);
    path[rows.end - 1] = winner(best[rows.end - 1], ends.data(), 1);
    for (int row = rows.end - 2; row >= rows.begin; --row)
      path[row] = winner(best[row], moves[0] + path[row + 1], count);
  }
  return path;
}

}  // namespace tagscope
