#pragma once

#include <functional>
#include <memory>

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

/// Follows Hamiltonian dynamics with unit mass. HMC and NUTS keep their target with any integrator that
/// preserves volume, and that a step of the opposite sign undoes.
class Integrator {
 public:
  Integrator() = default;
  Integrator(const Integrator&) = delete;
  Integrator& operator=(const Integrator&) = delete;
  virtual ~Integrator() = default;

  /// Takes `counts[c]` steps of size `sizes[c]` in chain c. The point's gradient is current on entry; on
  /// return, it and the log density are. Every count is a whole number from 1 up.
  virtual void advance(PhasePoint& point, const double* sizes, const double* counts) = 0;
};

/// An empty one stands for the leapfrog.
using IntegratorMaker = std::function<std::unique_ptr<Integrator>(Target&)>;

}  // namespace mixwell
