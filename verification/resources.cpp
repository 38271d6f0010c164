#include "verification/resources.h"

#include <sys/resource.h>
#include <tbb/info.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

namespace mixwell {
namespace {

namespace fs = std::filesystem;

/// Where a hierarchy is mounted. A container may see only the part below `top`.
struct Mount {
  fs::path top, place;
  std::string controllers;  // between commas; none for version 2
};

std::vector<Mount> cgroup_mounts(const fs::path& root) {
  std::vector<Mount> mounts;
  std::ifstream file(root / "proc/self/mountinfo");
  for (std::string line; std::getline(file, line);) {
    std::istringstream fields(line);
    std::string skipped;
    std::string top;
    std::string place;
    std::string type;
    std::string options;
    fields >> skipped >> skipped >> skipped >> top >> place;
    while (fields >> skipped && skipped != "-") {
    }
    fields >> type >> skipped >> options;
    if (type == "cgroup2") mounts.push_back({top, place, ""});
    if (type == "cgroup") mounts.push_back({top, place, ',' + options + ','});
  }
  return mounts;
}

/// A missing file, "max" and -1 all mean that there is no limit.
double limit_in(std::istream& file) {
  double limit = 0;
  return file >> limit && limit > 0 ? limit : HUGE_VAL;
}

void tighten(CgroupLimits& limits, const fs::path& group, bool version_2) {
  std::ifstream memory(group / (version_2 ? "memory.max" : "memory.limit_in_bytes"));
  limits.bytes = std::min(limits.bytes, limit_in(memory));
  std::ifstream time(group / (version_2 ? "cpu.max" : "cpu.cfs_quota_us"));
  const double quota = limit_in(time);
  if (!version_2) time = std::ifstream(group / "cpu.cfs_period_us");
  if (double period = 0; time >> period) limits.cores = std::min(limits.cores, quota / period);
}

const CgroupLimits& own_limits() {
  static const CgroupLimits limits = cgroup_limits("/");
  return limits;
}

}  // namespace

CgroupLimits cgroup_limits(const fs::path& root) {
  CgroupLimits limits;
  const std::vector<Mount> mounts = cgroup_mounts(root);
  std::ifstream file(root / "proc/self/cgroup");
  std::string number;
  std::string controllers;
  std::string own;
  while (std::getline(file, number, ':') && std::getline(file, controllers, ':') && std::getline(file, own)) {
    for (const Mount& mount : mounts) {
      const bool matches = controllers.empty()
                               ? mount.controllers.empty()
                               : mount.controllers.find(',' + controllers + ',') != std::string::npos;
      const fs::path below = fs::path(own).lexically_relative(mount.top);
      if (!matches || below.empty() || *below.begin() == "..") continue;
      fs::path group = root / mount.place.relative_path();
      tighten(limits, group, controllers.empty());
      for (const fs::path& step : below) tighten(limits, group /= step, controllers.empty());
    }
  }
  return limits;
}

std::size_t ranks_on_this_machine() {
  // Slurm's is a list such as 4(x2),3, in which the first machine has the most.
  for (const char* name : {"OMPI_COMM_WORLD_LOCAL_SIZE", "SLURM_STEP_TASKS_PER_NODE"}) {
    if (const char* count = std::getenv(name))  // NOLINT(concurrency-mt-unsafe)
      return std::max<std::size_t>(1, std::strtoul(count, nullptr, 10));
  }
  return 1;
}

double usable_memory() {
  static const double bytes = [] {
    double limit = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
    limit = std::min(limit, own_limits().bytes) / static_cast<double>(ranks_on_this_machine());
    if (rlimit space{}; getrlimit(RLIMIT_AS, &space) == 0)
      limit = std::min(limit, static_cast<double>(space.rlim_cur));
    constexpr double share = 0.8;
    return share * limit;
  }();
  return bytes;
}

std::size_t usable_cores() {
  // oneTBB follows the cores that the process is bound to, but not its quota of time.
  const auto bound = static_cast<double>(tbb::info::default_concurrency());
  return static_cast<std::size_t>(std::min(bound, std::ceil(own_limits().cores)));
}

}  // namespace mixwell
