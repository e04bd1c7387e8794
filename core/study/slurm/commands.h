#pragma once

// Slurm's own programs.

#include <compare>

#include "study/plans/plan.h"

namespace tagscope::slurm {

/// For a shell script.

/// The most tasks that one array may have.
int largestArray();
/// Where a job is, and whose.
struct Queue {
  std::string cluster;  ///< Empty for the local one.
  unsigned user = 0;

  auto operator<=>(const Queue&) const = default;
};

struct Submitted {
  std::string job;
  Queue queue;
};
/// Slurm counts each task of an array against limits such as MaxSubmitJobs.
struct OverLimit : std::runtime_error {
  using std::runtime_error::runtime_error;
};
/// Runs the script with the indices 0 to `count` − 1. Throws OverLimit if fewer might be taken.
Submitted submitArray(const std::filesystem::path& script, int count, const SlurmOptions& options);

/// The state of each of Tagscope's tasks that is waiting or running there, by an id such as "412_3".
std::map<std::string, std::string> activeTasks(const Queue& queue);
void cancelTasks(const Queue& queue, const std::vector<std::string>& ids);

}  // namespace tagscope::slurm
