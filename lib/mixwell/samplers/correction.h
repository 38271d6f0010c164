#pragma once

// Low-rank and dense corrections to a diagonal metric, fitted to draws and their gradients.

#include "mixwell/random/stream.h"
#include "mixwell/samplers/matrix.h"

namespace mixwell {

/// Draws and their gradients, a column each, centred and in the coordinates of the diagonal metric.
struct Scores {
  Matrix positions, gradients;
};

/// The covariance S that minimises the Fisher divergence, S cov(g) S = cov(x), within the subspace of at most
/// `rank` dimensions where cov(x) and cov(g) differ most.
[[nodiscard]] Spectrum fit_correction(const Scores& scores, std::size_t rank, Stream& stream);

/// The variance that is best along each direction, by these scores. A direction that was fitted to the noise
/// of other scores gets about 1.
[[nodiscard]] Spectrum measured_along(Matrix directions, const Scores& scores);

/// The directions, furthest from 1 first, that shorten trajectories by more than they add to the cost of a
/// step, which is `step_cost` multiplications without them.
[[nodiscard]] Spectrum worthwhile_part(const Spectrum& correction, double step_cost);

}  // namespace mixwell
