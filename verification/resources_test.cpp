// The files are laid out as the kernel's cgroup-v1 and cgroup-v2 manuals give them.

#include "verification/resources.h"

#include <gtest/gtest.h>

#include "verification/testing.h"

namespace mixwell {
namespace {

class Cgroups : public ::testing::Test {
 protected:
  CgroupLimits limits() { return cgroup_limits(scratch.path("")); }

  testing::Scratch scratch;
};

TEST_F(Cgroups, AJobHasTheTightestLimitsOfItsAncestors) {
  scratch.write("proc/self/mountinfo", "30 23 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw\n");
  scratch.write("proc/self/cgroup", "0::/slurm/job_7/step_0\n");
  scratch.write("sys/fs/cgroup/slurm/memory.max", "8000000000\n");
  scratch.write("sys/fs/cgroup/slurm/cpu.max", "250000 100000\n");
  scratch.write("sys/fs/cgroup/slurm/job_7/memory.max", "2000000000\n");
  scratch.write("sys/fs/cgroup/slurm/job_7/step_0/memory.max", "max\n");
  scratch.write("sys/fs/cgroup/slurm/job_7/step_0/cpu.max", "max 100000\n");
  scratch.write("sys/fs/cgroup/slurm/job_8/memory.max", "1000\n");
  EXPECT_EQ(limits().bytes, 2e9);
  EXPECT_EQ(limits().cores, 2.5);
}

TEST_F(Cgroups, Version1HasAHierarchyForEachControllerAndAContainerSeesAPart) {
  scratch.write(
      "proc/self/mountinfo",
      "40 36 0:36 / /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory\n"
      "41 36 0:37 /docker/a /sys/fs/cgroup/cpu,cpuacct ro master:9 - cgroup cgroup rw,cpu,cpuacct\n");
  scratch.write("proc/self/cgroup", "4:memory:/job\n3:cpu,cpuacct:/docker/a\n2:cpuset:/other\n0::/other\n");
  scratch.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
  scratch.write("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "500000000\n");
  scratch.write("sys/fs/cgroup/memory/other/memory.limit_in_bytes", "1000\n");
  scratch.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
  scratch.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(limits().bytes, 5e8);
  EXPECT_EQ(limits().cores, 0.5);
  scratch.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(limits().cores, HUGE_VAL);
}

TEST_F(Cgroups, WithoutThemThereIsNoLimit) {
  EXPECT_EQ(limits().bytes, HUGE_VAL);
  EXPECT_EQ(limits().cores, HUGE_VAL);
}

// NOLINTBEGIN(concurrency-mt-unsafe)
TEST(Ranks, AreCountedOnThisMachine) {
  setenv("SLURM_STEP_TASKS_PER_NODE", "4(x2),3", 1);
  EXPECT_EQ(ranks_on_this_machine(), 4);
  setenv("OMPI_COMM_WORLD_LOCAL_SIZE", "12", 1);  // under mpirun in a job, Slurm has started only its daemons
  EXPECT_EQ(ranks_on_this_machine(), 12);
  unsetenv("SLURM_STEP_TASKS_PER_NODE");
  unsetenv("OMPI_COMM_WORLD_LOCAL_SIZE");
  EXPECT_EQ(ranks_on_this_machine(), 1);
}
// NOLINTEND(concurrency-mt-unsafe)

}  // namespace
}  // namespace mixwell
