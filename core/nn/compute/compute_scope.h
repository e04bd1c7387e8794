#pragma once

#include <ATen/core/Tensor.h>

#include <functional>
#include <memory>
#include <vector>

#include "base/progress.h"
#include "settings/execution.h"

namespace tagscope {

/// Sets the calling thread up for a model while it lives. Runs share no state, so each thread has its own.
class ComputeScope {
 public:
  explicit ComputeScope(const Execution& execution);
  ~ComputeScope();
  ComputeScope(const ComputeScope&) = delete;
  ComputeScope& operator=(const ComputeScope&) = delete;

  /// Whether an operation on this tensor takes its fused kernel or its plain twin.
  static bool fused(const at::Tensor& tensor);
  static int threads();
  /// Calls `work` for each number below `count`, on all the scope's threads. Only the calling one records gradients.
  static void forEach(int count, const std::function<void(int)>& work);

  /// The same without gradients, for long work: `progress` hears the share that is done, from the calling thread only.
  static void share(int count, const std::function<void(int)>& work, const Progress& progress, const std::string& step);

 private:
  class Worker;

  bool plain_;
  int threads_;
  std::vector<std::unique_ptr<Worker>> pool_;  ///< The threads beside the calling one, started when first needed.
  ComputeScope* outer_;
};

/// Throws an InputError if the device is unknown or absent.
c10::Device deviceOf(const Execution& execution);

}  // namespace tagscope
