#pragma once

#include "nn/compute/ops/fused.h"
#include "nn/input/batch.h"

namespace tagscope {

class FeatureCache;

/// Features that training does not change. For a window they are worked out once, and kept in the cache folder.
struct FrozenFeatures {
  static constexpr int kBatchTokens = 500;

  std::string identity;  ///< Stands for the weights that they come from.
  int size = 0;
  c10::Device device = c10::kCPU;
  std::function<Tensor(const Batch&)> compute;
  c10::ScalarType type = c10::kFloat;  ///< To which they are rounded, in the cache and outside it.

  void prepare(EncodedText& encoded, const Windows& windows, const Progress& progress) const;
  /// From the cache if the batch's text was prepared.
  Tensor of(const Batch& batch) const;

 private:
  std::size_t rowBytes() const { return size * c10::elementSize(type); }
  void encode(FeatureCache& cache, const EncodedText& encoded, const Windows& windows,
              const std::vector<std::string>& keys, const Progress& progress, const std::string& step) const;
};

}  // namespace tagscope
