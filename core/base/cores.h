#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace tagscope {

/// Those that this process may run on, and that its container's quota pays for.
int availableCores();

/// The tightest quota of a control group and those above it, rounded up. `membership` is as in /proc/self/cgroup.
std::optional<int> coresOfQuota(const std::filesystem::path& hierarchy, const std::string& membership);

}  // namespace tagscope
