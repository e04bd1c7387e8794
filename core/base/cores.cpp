#include "base/cores.h"

#include <sched.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <sstream>
#include <thread>

#include "base/strings.h"

namespace tagscope {
namespace {

/// Version 2 of control groups has both numbers in one file. No quota is "max" there, and -1 in version 1.
std::optional<int> quotaOfGroup(const std::filesystem::path& group) {
  double quota = 0, period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? std::optional(static_cast<int>(std::ceil(quota / period))) : std::nullopt;
}

}  // namespace

std::optional<int> coresOfQuota(const std::filesystem::path& hierarchy, const std::string& membership) {
  std::optional<int> cores;
  for (const std::string_view line : splitAt(membership, '\n')) {
    const std::vector<std::string_view> fields = splitAt(line, ':');
    if (fields.size() < 3 || (!fields[1].empty() && std::ranges::count(splitAt(fields[1], ','), "cpu") == 0)) continue;
    // A container may see its own group as the root.
    for (std::filesystem::path group = std::filesystem::path(fields[2]).relative_path();; group = group.parent_path()) {
      if (const std::optional<int> own = quotaOfGroup(hierarchy / fields[1] / group))
        cores = std::min(*own, cores.value_or(*own));
      if (group.empty()) break;
    }
  }
  return cores;
}

int availableCores() {
  static const std::optional<int> quota = [] {
    std::ostringstream membership;
    membership << std::ifstream("/proc/self/cgroup").rdbuf();
    return coresOfQuota("/sys/fs/cgroup", membership.str());
  }();
  int cores = static_cast<int>(std::thread::hardware_concurrency());
#ifdef __linux__
  if (cpu_set_t allowed; sched_getaffinity(0, sizeof(allowed), &allowed) == 0) cores = CPU_COUNT(&allowed);
#endif
  return std::max(1, std::min(cores, quota.value_or(cores)));
}

}  // namespace tagscope
