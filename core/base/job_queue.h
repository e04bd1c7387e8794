#pragma once

#include <chrono>
#include <condition_variable>
#include <exception>
#include <functional>
#include <list>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "base/progress.h"

namespace tagscope {

struct JobStatus {
  int id = 0;
  std::string title;
  bool running = false;  ///< Or else waiting.
  double fraction = 0;
  std::string step;
  std::optional<double> secondsLeft;

  /// "epoch 7, about 40 s left".
  std::string progressText() const;
  /// The same after the title.
  std::string text() const;
};

/// Runs jobs on worker threads, in the order in which they came. A job that throws fails alone.
class JobQueue {
 public:
  using Work = std::function<void(const Progress&)>;
  /// Gets null on success, and `Cancelled` for a cancelled job. It is called exactly once, on any thread.
  using Done = std::function<void(std::exception_ptr)>;

  explicit JobQueue(int workers);
  /// Cancels all jobs and waits for them.
  ~JobQueue();
  JobQueue(const JobQueue&) = delete;
  JobQueue& operator=(const JobQueue&) = delete;

  int submit(std::string title, Work work, Done done = {});
  void cancel(int id);
  void cancelAll();

  /// The running and waiting jobs.
  std::vector<JobStatus> statuses() const;
  /// False if jobs are left when the time is up.
  bool waitUntilIdle(std::chrono::milliseconds limit) const;

 private:
  struct Job {
    JobStatus status;
    Work work;
    Done done;
    std::stop_source stop;
  };

  void serve(const std::stop_token& stop);
  void run(Job& job);
  void cancelIf(const std::function<bool(int)>& chosen);

  mutable std::mutex mutex_;
  mutable std::condition_variable_any changed_;
  std::list<Job> jobs_;
  int lastId_ = 0;
  std::vector<std::jthread> workers_;
};

}  // namespace tagscope
