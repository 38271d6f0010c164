#pragma once

#include "mixwell/samplers/target.h"
#include "mixwell/simd/buffer.h"

namespace mixwell {

/// An energy error above this marks a trajectory as divergent.
inline constexpr double divergence_threshold = 1000;

/// A point of phase space for each chain of a batch, with the target's value and gradient there.
struct PhasePoint {
  explicit PhasePoint(Grid grid)
      : position(grid.size()), momentum(grid.size()), gradient(grid.size()), log_density(grid.chains) {}

  simd::Buffer position, momentum, gradient, log_density;
};

/// The leapfrog integrator with unit mass.
class Leapfrog {
 public:
  explicit Leapfrog(Target& target);

  /// Takes `counts[c]` steps of size `sizes[c]` in chain c, at the cost of as many gradients. The point's
  /// gradient must be current on entry, and is so on return. Every count is a whole number from 1 up.
  void advance(PhasePoint& point, const double* sizes, const double* counts);

  /// Writes each chain's Hamiltonian.
  void energy(const PhasePoint& point, double* out);

 private:
  void advance_unevenly(PhasePoint& point, const double* sizes, const double* counts, std::size_t from);

  Target& target_;
  simd::KickAndDrift kick_and_drift_ = simd::kick_and_drift();
  simd::Buffer halves_, drifts_, moving_;
  simd::Loop last_kick_, squared_momentum_;
};

}  // namespace mixwell
