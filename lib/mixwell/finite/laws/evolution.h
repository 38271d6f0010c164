#pragma once

// Where the chain is after some steps. `start` is a distribution, and is checked. Numbers of steps are whole,
// but are doubles, as a stiff chain needs more than any integer holds.

#include <span>

#include "mixwell/finite/structure/types.h"

namespace mixwell::finite {

/// The square of a transition matrix.
[[nodiscard]] Matrix two_steps(const Dense& transitions);

[[nodiscard]] Vector distribution_after(const Dense& transitions, const Vector& start, double steps);
/// With a row for each number of steps.
[[nodiscard]] Matrix distributions_after(const Dense& transitions, const Vector& start,
                                         std::span<const double> steps);

/// The stationary law that the time averages approach, as do the distributions if the period is 1.
[[nodiscard]] Vector limit_from(const Dense& transitions, const Vector& start);

[[nodiscard]] double total_variation(const Vector& a, const Vector& b);

/// The total variation between the distribution after `steps` and the limit. It is their difference that is
/// followed, so a distance far below the rounding errors of either keeps its digits.
[[nodiscard]] double distance_to_stationarity(const Dense& transitions, const Vector& start, double steps);
[[nodiscard]] Vector distances_to_stationarity(const Dense& transitions, const Vector& start,
                                               std::span<const double> steps);

}  // namespace mixwell::finite
