#pragma once

#include <map>
#include <string>
#include <vector>

#include "corpus/random.h"
#include "nn/ops/fused.h"

namespace tagscope {

using Weights = std::map<std::string, Tensor>;

/// Makes and owns a model's weights. It draws from its own generator, since LibTorch's is shared by all runs.
class Parameters {
 public:
  /// Fresh weights.
  Parameters(std::uint64_t seed, c10::Device device) : random_(seed), device_(device) {}
  /// Saved weights. Asking for one that is missing or has another shape throws an InputError.
  Parameters(Weights saved, c10::Device device)
      : random_(0), device_(device), saved_(std::move(saved)), loading_(true) {}

  /// Uniform in [-bound, bound].
  Tensor uniform(const std::string& name, at::IntArrayRef shape, double bound);
  /// The same, but outside autograd: the optimizer updates only the rows that a batch used.
  Tensor table(const std::string& name, at::IntArrayRef shape, double bound);

  bool fresh() const { return !loading_; }
  const Weights& all() const { return all_; }
  /// Throws an InputError if a saved weight was never asked for.
  void checkAllUsed() const;

 private:
  Random random_;
  c10::Device device_;
  Weights saved_;
  bool loading_ = false;
  Weights all_;
};

}  // namespace tagscope
