#include "nn/compute/compute_scope.h"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <c10/core/GradMode.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>
#include <semaphore>
#include <thread>
#include <utility>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include <optional>

#include "base/errors.h"
#include "base/strings.h"

namespace tagscope {
namespace {

ComputeScope*& currentScope() {
  thread_local ComputeScope* scope = nullptr;
  return scope;
}

void prepareThread() {
  static std::once_flag once;
  std::call_once(once, [] {
    // Products this small gain nothing from LibTorch's own threads, and their results would depend on the count.
    at::set_num_threads(1);
#ifdef __GLIBC__
    // Keep each batch's freed buffers for the next, instead of having the kernel clear new pages.
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
  });
  at::init_num_threads();
  at::Context::setFlushDenormal(true);
}

}  // namespace

class ComputeScope::Worker {
 public:
  Worker() = default;
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() {
    task_ = {};
    posted_.release();
  }

  std::future<void> start(std::function<void()> work) {
    task_ = std::packaged_task<void()>(std::move(work));
    std::future<void> done = task_.get_future();
    posted_.release();
    return done;
  }

 private:
  void serve() {
    const ComputeScope idle({});
    const c10::NoGradGuard noGradients;
    for (posted_.acquire(); task_.valid(); posted_.acquire()) std::exchange(task_, {})();
  }

  std::packaged_task<void()> task_;
  std::binary_semaphore posted_{0};
  std::jthread thread_{[this] { serve(); }};
};

ComputeScope::ComputeScope(const Execution& execution)
    : plain_(execution.plainKernels), threads_(execution.threads), outer_(currentScope()) {
  if (!outer_) prepareThread();
  currentScope() = this;
}

ComputeScope::~ComputeScope() {
  currentScope() = outer_;
  if (!outer_) at::Context::setFlushDenormal(false);
}

bool ComputeScope::fused(const at::Tensor& tensor) {
  return tensor.is_cpu() && tensor.scalar_type() == at::kFloat && !(currentScope() && currentScope()->plain_);
}

int ComputeScope::threads() { return currentScope() ? currentScope()->threads_ : 1; }

void ComputeScope::forEach(int count, const std::function<void(int)>& work) {
  ComputeScope* const caller = currentScope();
  const int threads = caller ? std::clamp(count, 1, caller->threads_) : 1;
  std::atomic<int> next = 0;
  const auto serve = [&] {
    // Work that is shared out is not shared out again.
    std::optional<ComputeScope> alone;
    if (threads > 1) alone.emplace(Execution{.plainKernels = caller->plain_});
    try {
      for (int i = next++; i < count; i = next++) work(i);
    } catch (...) {
      next = count;
      throw;
    }
  };

  std::vector<std::future<void>> others;
  for (int thread = 0; thread < threads - 1; ++thread) {
    if (std::ssize(caller->pool_) == thread) caller->pool_.push_back(std::make_unique<Worker>());
    others.push_back(caller->pool_[thread]->start(serve));
  }
  std::packaged_task<void()> own(serve);
  others.insert(others.begin(), own.get_future());
  own();
  for (const std::future<void>& other : others) other.wait();  // Even after a failure they use the caller's buffers.
  for (std::future<void>& other : others) other.get();
}

void ComputeScope::share(int count, const std::function<void(int)>& work, const Progress& progress,
                         const std::string& step) {
  const c10::NoGradGuard noGradients;
  forEach(count, [&, caller = std::this_thread::get_id()](int i) {
    progress.throwIfStopped();
    if (std::this_thread::get_id() == caller) progress.report(static_cast<double>(i) / count, step);
    work(i);
  });
}

c10::Device deviceOf(const Execution& execution) {
  if (execution.device == "cpu") return c10::kCPU;
  if (execution.device != "cuda") throw InputError(unknownName("device", execution.device, {"cpu", "cuda"}));
  if (!at::hasCUDA()) {
    throw InputError(
        "no CUDA device is available: it takes an NVIDIA GPU, and Tagscope built against a CUDA build of LibTorch",
        {{"use", "device", "cpu"}});
  }
  return c10::kCUDA;
}

}  // namespace tagscope
