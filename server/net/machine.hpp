#pragma once

// How much of this machine the process may use.

#include <cstdint>
#include <filesystem>
#include <optional>

namespace homing {

/// In CPUs: the tightest quota of this process's cgroup and those above it, in version 1 or 2.
/// `root` holds proc and sys.
std::optional<double> cpu_quota(const std::filesystem::path& root = "/");

/// How many threads can run at once, by affinity and by quota, without being throttled.
int usable_cpus(const std::filesystem::path& root = "/");

/// Raises the soft limit on open descriptors to the hard one, and gives the limit now in force.
std::uint64_t raise_descriptor_limit();

}  // namespace homing
