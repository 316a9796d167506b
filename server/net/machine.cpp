#include "net/machine.hpp"

#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <fstream>
#include <string>
#include <thread>

namespace homing {
namespace {

/// No quota is written as "max" in version 2 and as -1 in version 1.
std::optional<double> quota_of_group(const std::filesystem::path& group) {
  double quota = 0;
  double period = 0;
  if (std::ifstream both(group / "cpu.max"); both) {
    both >> quota >> period;
  } else {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? std::optional(quota / period) : std::nullopt;
}

int cpus_by_affinity() {
  cpu_set_t allowed{};
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) {
    return static_cast<int>(std::thread::hardware_concurrency());
  }
  return CPU_COUNT(&allowed);
}

}  // namespace

std::optional<double> cpu_quota(const std::filesystem::path& root) {
  std::optional<double> tightest;
  const auto consider = [&](const std::filesystem::path& group) {
    if (const std::optional<double> quota = quota_of_group(group)) {
      tightest = std::min(*quota, tightest.value_or(*quota));
    }
  };

  // Each line is "id:controllers:/path". Version 2 names no controllers. In a container the path
  // may be the host's, of which only the mount point itself is ours.
  std::ifstream groups(root / "proc/self/cgroup");
  std::string id;
  std::string controllers;
  std::string path;
  while (std::getline(groups, id, ':') && std::getline(groups, controllers, ':') &&
         std::getline(groups, path)) {
    if (controllers.empty() || ("," + controllers + ",").find(",cpu,") != std::string::npos) {
      std::filesystem::path group = root / "sys/fs/cgroup" / (controllers.empty() ? "" : "cpu");
      consider(group);
      for (const auto& step : std::filesystem::path(path).relative_path()) {
        consider(group /= step);
      }
    }
  }
  return tightest;
}

int usable_cpus(const std::filesystem::path& root) {
  const double affinity = cpus_by_affinity();
  return std::max(1, static_cast<int>(std::min(affinity, cpu_quota(root).value_or(affinity))));
}

std::uint64_t raise_descriptor_limit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  const rlimit raised{.rlim_cur = limit.rlim_max, .rlim_max = limit.rlim_max};
  return setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
}

}  // namespace homing
