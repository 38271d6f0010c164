#pragma once

// Where the chain is after some steps. `start` is a distribution, and is checked.

#include <cstdint>

#include "mixwell/finite/types.h"

namespace mixwell::finite {

[[nodiscard]] Vector distribution_after(const Dense& transitions, const Vector& start, std::uint64_t steps);

/// The stationary law that the time averages approach, as do the distributions if the period is 1.
[[nodiscard]] Vector limit_from(const Dense& transitions, const Vector& start);

[[nodiscard]] double total_variation(const Vector& a, const Vector& b);

/// The total variation between the distribution after `steps` and the limit.
[[nodiscard]] double distance_to_stationarity(const Dense& transitions, const Vector& start,
                                              std::uint64_t steps);

}  // namespace mixwell::finite
