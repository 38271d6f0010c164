#pragma once

// Low-rank and dense corrections to a diagonal metric, fitted to draws and their gradients.

#include "mixwell/random/stream.h"
#include "mixwell/samplers/tuning/matrix.h"

namespace mixwell {

/// Draws and their gradients, a column each, centred and in the coordinates of the diagonal metric.
struct Scores {
  PlainMatrix positions, gradients;
};

/// The covariance S that minimises the Fisher divergence, S cov(g) S = cov(x), within the subspace of at most
/// `rank` dimensions where cov(x) and cov(g) differ most.
[[nodiscard]] Spectrum fit_correction(const Scores& scores, std::size_t rank, Stream& stream);

/// Fitted directions, tried on scores that the fit has not seen. One that was fitted to noise gets a variance
/// near 1 here.
class Trial {
 public:
  Trial(PlainMatrix directions, const Scores& scores);

  /// The correction along the `rank` directions that need it most.
  [[nodiscard]] Spectrum correction(std::size_t rank) const;

  /// The rank that makes a trajectory cheapest, if a step costs this much without a correction.
  [[nodiscard]] std::size_t worthwhile_rank(double step_cost) const;

  /// The correlation of x with -g, averaged over the directions by their need of correction. It is 1 for a
  /// normal, and low along a ridge that bends.
  [[nodiscard]] double straightness() const;

 private:
  /// The covariances of position x and gradient g along one direction.
  struct Spread {
    std::size_t column;
    double xx, gg, xg;

    [[nodiscard]] double best_variance() const;
    [[nodiscard]] double misfit() const;
  };

  /// In leapfrog steps, up to a factor.
  [[nodiscard]] double trajectory_length(std::size_t rank) const;

  PlainMatrix directions_;
  std::vector<Spread> spreads_;  // the greatest misfit first
  // Of all other directions: the mean variance of x, and the sum of the squared variances of g.
  double other_width_ = 0;
  double other_stiffness_ = 0;
};

}  // namespace mixwell
