#pragma once

#include "mixwell/samplers/integrator.h"

namespace mixwell {

/// The leapfrog integrator with unit mass.
class Leapfrog final : public Integrator {
 public:
  explicit Leapfrog(Target& target);

  /// Each step costs one gradient.
  void advance(PhasePoint& point, const double* sizes, const double* counts) override;

  /// Writes each chain's Hamiltonian.
  void energy(const PhasePoint& point, double* out);

 private:
  void advance_unevenly(PhasePoint& point, const double* sizes, const double* counts, std::size_t from);

  Target& target_;
  simd::KickAndDrift kick_and_drift_ = simd::kick_and_drift();
  simd::KickAndDrift move_some_ = simd::kick_and_drift(true);
  simd::Buffer halves_, drifts_, moving_;
  simd::Loop last_kick_, squared_momentum_;
};

}  // namespace mixwell
