#pragma once

// The passes of one chain along a Hamiltonian trajectory with unit mass. A point is its position, momentum
// and gradient, one after another, each `length` long and padded with zeros.

#include <cstddef>

namespace mixwell::simd {

struct TrajectoryPasses {
  /// `length` is a multiple of this.
  static constexpr std::size_t block = 8;

  /// The first half kick and the drift of a leapfrog step. The two points must differ.
  void (*depart)(std::size_t length, double step, const double* from, double* to);
  /// The second half kick, once the point has its gradient. Returns the kinetic energy.
  double (*arrive)(std::size_t length, std::size_t dimension, double step, double* point);
  /// Whether going on from either end would bring the ends closer. Steps of `step` lead from `first` to
  /// `last`.
  bool (*turned)(std::size_t length, double step, const double* first, const double* last);
  /// The same for any of first to last, first to `after_join`, and `before_join` to last, in one pass.
  bool (*any_turned)(std::size_t length, double step, const double* first, const double* before_join,
                     const double* after_join, const double* last);
};

[[nodiscard]] TrajectoryPasses trajectory_passes();

}  // namespace mixwell::simd
