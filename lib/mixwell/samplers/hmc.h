#pragma once

#include "mixwell/samplers/acceptance.h"
#include "mixwell/samplers/leapfrog.h"

namespace mixwell {

/// Hamiltonian Monte Carlo with a fixed number of leapfrog steps and unit mass.
class Hmc : public Kernel {
 public:
  Hmc(Target& target, double* position, Setting step, Setting leapfrogs);

  void restart() override;
  void step(Stream& stream) override;
  const double* statistic(Statistic which) override;
  const double* proposed() override { return end_.position.data(); }
  const double* gradient() override { return gradient_.data(); }

 protected:
  virtual void draw_momentum(Stream& stream, std::span<double> momentum) {
    stream.fill(Variate::normal, momentum);
  }

  /// Moves the point along its path, as Leapfrog::advance does.
  virtual void follow_path(PhasePoint& point, const double* sizes, const double* counts) {
    leapfrog_.advance(point, sizes, counts);
  }

  /// Turns each chain's energy error into its log acceptance ratio.
  virtual void judge(std::span<const double> energy_error, double* log_ratio) const;

 private:
  Target& target_;
  double* position_;
  Setting step_, leapfrogs_;
  Leapfrog leapfrog_;
  PhasePoint end_;
  simd::Buffer gradient_, log_density_, energy_, end_energy_, energy_error_, divergent_;
  Acceptance acceptance_;
};

/// The steps of a path whose length is uniform between 0 and π. On a standard normal, which a good metric
/// makes of the target, one draw is then uncorrelated with the next.
[[nodiscard]] double random_leapfrogs(double step, Stream& stream);

/// Hmc, or a subclass, with `random_leapfrogs`. It needs a batch of one chain.
template <class Kind>
class OfRandomLength final : public Kind {
 public:
  OfRandomLength(Target& target, double* position, Setting step)
      : Kind(target, position, std::move(step), Setting(1, [this](Stream& stream, double* leapfrogs) {
               *leapfrogs = random_leapfrogs(*this->statistic(Statistic::step), stream);
             })) {}
};
using HmcOfRandomLength = OfRandomLength<Hmc>;

/// One chain's step, times a factor drawn from 0.8 to 1.2. A fixed number of tuned steps might otherwise
/// bring every path back to its start.
[[nodiscard]] Setting jittered(Setting step);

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
