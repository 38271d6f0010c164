#pragma once

#include "mixwell/samplers/acceptance.h"
#include "mixwell/samplers/leapfrog.h"

namespace mixwell {

/// Hamiltonian Monte Carlo with a fixed number of leapfrog steps and unit mass.
class Hmc : public Kernel {
 public:
  Hmc(Target& target, double* position, Setting step, Setting leapfrogs);

  /// In place of the leapfrog.
  void use(std::unique_ptr<Integrator> integrator) { integrator_ = std::move(integrator); }

  void restart() override;
  void step(Stream& stream) override;
  const double* statistic(Statistic which) override;
  const double* proposed() override { return end_.position.data(); }
  const double* gradient() override { return gradient_.data(); }

 protected:
  virtual void draw_momentum(Stream& stream, std::span<double> momentum) {
    stream.fill(Variate::normal, momentum);
  }

  /// Moves the point along its path, as Integrator::advance does.
  virtual void follow_path(PhasePoint& point, const double* sizes, const double* counts) {
    (integrator_ ? *integrator_ : leapfrog_).advance(point, sizes, counts);
  }

  /// Turns each chain's energy error into its log acceptance ratio.
  virtual void judge(std::span<const double> energy_error, double* log_ratio) const;

 private:
  Target& target_;
  double* position_;
  Setting step_, leapfrogs_;
  Leapfrog leapfrog_;
  std::unique_ptr<Integrator> integrator_;
  PhasePoint end_;
  simd::Buffer gradient_, log_density_, energy_, end_energy_, energy_error_, divergent_;
  Acceptance acceptance_;
};

/// Each chain's number of steps, for a path whose length is uniform between 0 and π. On a standard normal,
/// which a good metric makes of the target, one draw is then uncorrelated with the next.
[[nodiscard]] Setting random_leapfrogs(const double* step, std::size_t chains = 1);

/// Each chain's step, times a factor drawn from 0.8 to 1.2. A fixed number of tuned steps might otherwise
/// bring every path back to its start.
[[nodiscard]] Setting jittered(Setting step, std::size_t chains = 1);

/// The Metropolis-adjusted Langevin algorithm. Its proposal, x + step² g / 2 + step z, and its Hastings ratio
/// are those of one leapfrog step.
class Mala : public Hmc {
 public:
  Mala(Target& target, double* position, Setting step)
      : Hmc(target, position, std::move(step), Setting(target.grid().chains, 1)) {}
};

/// The unadjusted Langevin algorithm, which is biased: it takes every proposal that the target can evaluate.
class Ula final : public Mala {
 public:
  using Mala::Mala;

 private:
  void judge(std::span<const double> energy_error, double* log_ratio) const override;
};

}  // namespace mixwell
