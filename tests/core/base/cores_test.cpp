#include "base/cores.h"

#include "tests/support/support.h"

namespace tagscope {
namespace {

TEST(Cores, TheTightestQuotaOfAGroupAndThoseAboveItCounts) {
  const Scratch scratch;
  scratch.write("v2/cpu.max", "max 100000\n");
  scratch.write("v2/pod/cpu.max", "250000 100000\n");
  scratch.write("v2/pod/app/cpu.max", "800000 100000\n");
  EXPECT_EQ(coresOfQuota(scratch / "v2", "0::/pod/app\n"), 3);
  EXPECT_EQ(coresOfQuota(scratch / "v2", "0::/\n"), std::nullopt);

  scratch.write("v1/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
  scratch.write("v1/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(coresOfQuota(scratch / "v1", "5:cpuset:/\n4:cpu,cpuacct:/docker/abc\n"), 1);
  scratch.write("v1/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(coresOfQuota(scratch / "v1", "4:cpu,cpuacct:/\n"), std::nullopt);
}

}  // namespace
}  // namespace tagscope
