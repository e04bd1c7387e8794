#pragma once

#include <map>
#include <mutex>

#include "base/job_queue.h"
#include "base/stopwatch.h"
#include "study/taggers/training_jobs.h"

namespace tagscope {

/// Trains runs side by side, for the window and for commands alike. A run that fails does not stop the others.
class TrainingQueue {
 public:
  /// These are called on any thread.
  struct Listener {
    std::function<RunListener(const RunPlan&)> listenerFor;
    /// With null if the run has finished.
    std::function<void(const RunPlan&, const std::exception_ptr&)> onEnd;
  };
  /// The runs that can start now, of those that something wants.
  using Schedule = std::function<std::vector<RunPlan>(const Contents&)>;

  TrainingQueue(int threads, Listener listener) : threads_(threads), listener_(std::move(listener)), jobs_(threads) {}

  /// Passes over those that are queued already. Unless `keepsThreads`, the runs share the threads that are free.
  void train(const std::shared_ptr<Study>& study, std::vector<RunPlan> plans, bool keepsThreads = false);
  /// Asks the schedule now and after each of its runs, since some wait for the results of others. Each is tried once.
  void follow(const std::shared_ptr<Study>& study, const Schedule& schedule);

  /// The study's runs that are waiting or training, by job.
  std::map<int, RunPlan> planned(const Study& study) const;
  /// Of all runs since the queue was last idle, as one job. Its step is such as "4 of 9 runs done".
  JobStatus whole() const;
  JobQueue& jobs() { return jobs_; }

 private:
  void submit(const std::shared_ptr<Study>& study, std::vector<RunPlan> plans, bool keepsThreads,
              const std::function<void()>& afterEach);
  void advance(const std::shared_ptr<Study>& study, const Schedule& schedule, const std::shared_ptr<Untried>& untried);

  int threads_;
  Listener listener_;
  mutable std::recursive_mutex mutex_;
  std::map<int, std::pair<std::filesystem::path, RunPlan>> plans_;  ///< By job, with their study.
  std::map<std::string, Stopwatch> started_;                        ///< By title.
  struct {
    int runs = 0;
    double estimated = 0;
    double seconds = 0;
  } done_;
  JobQueue jobs_;
};

}  // namespace tagscope
