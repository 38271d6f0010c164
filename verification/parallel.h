#pragma once

#include <cstddef>
#include <functional>

namespace mixwell {

/// Calls `work(i)` for each i below `count`, on as many threads as `--threads` allows. If calls throw, the
/// exception is that of the lowest i, as on one thread. Calls may nest.
void for_each_index(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace mixwell
