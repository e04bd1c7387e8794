#pragma once

#include <functional>

#include "base/file_lock.h"
#include "base/files.h"
#include "study/slurm/array_task.h"

namespace tagscope::slurm {

struct TaskStatus {
  ArrayTask task;
  std::string state;  ///< "done", "failed", "held", or Slurm's own, such as "pending" and "running".
  std::string note;   ///< The last line of its log.

  bool done() const { return state == "done"; }
  bool failed() const { return state == "failed"; }
  bool held() const { return state == "held"; }
  bool active() const { return !done() && !failed(); }
};

/// A study's runs on the cluster, in the folder STUDY-slurm. One process at a time has it.
class Cluster {
 public:
  /// The nodes run this very program.
  explicit Cluster(Study& study);

  /// From now on, a busy controller is asked again for about a quarter of an hour. `onFailure` hears of each try.
  void outlastFailures(std::function<void(const std::string&)> onFailure) { onFailure_ = std::move(onFailure); }

  /// Of all tasks that have not been collected.
  std::vector<TaskStatus> statuses() const;

  /// Leaves out runs that are on the cluster already, and returns how many it submitted. What the user's limit of jobs
  /// has no room for is held, and each later call of these two tops up from that.
  int submit(const std::vector<RunPlan>& runs, const SlurmOptions& options, const Progress& progress = {});
  int resubmitFailed();
  int cancel() const;

  struct Collected {
    int merged = 0;
    std::vector<std::string> problems;  ///< Their results stay where they are.
  };
  /// Merges each result and removes its task. Doing so again, or after being killed, does no harm.
  Collected collect();

 private:
  std::vector<ArrayTask> tasks() const;
  std::map<std::string, std::string> askFor(const Queue& queue) const;
  int submitTasks(std::vector<ArrayTask> tasks, std::size_t largest, bool hasOthers) const;
  void submitAsArray(std::span<ArrayTask> array) const;
  const std::string& fingerprintNow(const std::string& corpus);

  Study& study_;
  std::function<void(const std::string&)> onFailure_;
  std::filesystem::path folder_;
  std::optional<FileLock> lock_;
  std::map<std::string, std::string> fingerprints_;
};

}  // namespace tagscope::slurm
