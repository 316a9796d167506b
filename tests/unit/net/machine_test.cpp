#include "net/machine.hpp"

#include <gtest/gtest.h>

#include "end-to-end/support/process.hpp"

namespace homing {
namespace {

class CpuQuota : public testing::Test {
 protected:
  void put(const std::string& name, const std::string& text) {
    std::filesystem::create_directories((root.path() / name).parent_path());
    root.write(name, text + "\n");
  }

  test::ScratchFolder root;
};

TEST_F(CpuQuota, OfOneCpuInAContainerGivesOneThread) {
  put("proc/self/cgroup", "0::/");
  put("sys/fs/cgroup/cpu.max", "100000 100000");
  EXPECT_EQ(cpu_quota(root.path()), 1.0);
  EXPECT_EQ(usable_cpus(root.path()), 1);
}

TEST_F(CpuQuota, IsTheTightestOnTheWayToOurGroup) {
  put("proc/self/cgroup", "0::/games.slice/homing.service");
  put("sys/fs/cgroup/games.slice/cpu.max", "25000 100000");
  put("sys/fs/cgroup/games.slice/homing.service/cpu.max", "400000 100000");
  EXPECT_EQ(cpu_quota(root.path()), 0.25);
  EXPECT_EQ(usable_cpus(root.path()), 1);
}

TEST_F(CpuQuota, IsFoundInVersion1WhereThePathIsTheHosts) {
  put("proc/self/cgroup", "5:cpuset:/x\n4:cpu,cpuacct:/docker/abc");
  put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "150000");
  put("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000");
  EXPECT_EQ(cpu_quota(root.path()), 1.5);
}

TEST_F(CpuQuota, MayBeAbsent) {
  EXPECT_EQ(cpu_quota(root.path()), std::nullopt);
  put("proc/self/cgroup", "1:cpu:/\n0::/");
  put("sys/fs/cgroup/cpu.max", "max 100000");
  put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1");
  put("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000");
  EXPECT_EQ(cpu_quota(root.path()), std::nullopt);
}

}  // namespace
}  // namespace homing
