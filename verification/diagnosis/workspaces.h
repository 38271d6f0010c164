#pragma once

#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>

#include "mixwell/diagnostics/analysis.h"
#include "verification/parallel.h"

namespace mixwell::report {

/// Whether the variables are too few to keep every thread busy, and long enough to be worth sharing.
[[nodiscard]] inline bool has_idle_threads(std::size_t variables, std::size_t draws) {
  const auto threads = static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
  return draws >= 20'000 && variables < 3 * threads && variables % threads != 0;
}

/// Calls `work(i, workspace)` for each i below `count`, in parallel, with one workspace a thread.
template <class Work>
void for_each_variable(std::size_t count, Work work) {
  std::atomic<std::size_t> next = 0;
  for_each_index(std::min<std::size_t>(count, tbb::this_task_arena::max_concurrency()), [&](std::size_t) {
    diagnostics::Analysis workspace;
    for (std::size_t i = next++; i < count; i = next++) work(i, workspace);
  });
}

}  // namespace mixwell::report
