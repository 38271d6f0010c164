#pragma once

// What this process may use, which a container or a batch system may set far below what the machine has.

#include <cmath>
#include <cstddef>
#include <filesystem>

namespace mixwell {

/// The bytes that a job may plan on, with a margin for all else.
[[nodiscard]] double usable_memory();

[[nodiscard]] std::size_t usable_cores();

struct CgroupLimits {
  double bytes = HUGE_VAL;
  double cores = HUGE_VAL;
};

/// The tightest of the process's own cgroups and their ancestors, of version 1 or 2. `root` holds proc and
/// sys.
[[nodiscard]] CgroupLimits cgroup_limits(const std::filesystem::path& root);

/// Those that mpirun or srun has started here, which share the memory.
[[nodiscard]] std::size_t ranks_on_this_machine();

}  // namespace mixwell
