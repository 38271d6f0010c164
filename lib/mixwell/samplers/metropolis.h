#pragma once

#include "mixwell/samplers/acceptance.h"

namespace mixwell {

/// Metropolis–Hastings. A subclass says how to propose.
class Metropolis : public Kernel {
 public:
  void restart() override;
  void step(Stream& stream) override;
  const double* statistic(Statistic which) override { return acceptance_.statistic(which); }
  const double* proposed() override { return proposal_.data(); }

 protected:
  Metropolis(Target& target, double* position);

  /// Fills `proposal()`. Returns each chain's log q(x | x') - log q(x' | x), or null if q is symmetric.
  virtual const double* propose(Stream& stream) = 0;

  [[nodiscard]] std::span<double> proposal() { return proposal_; }
  /// The rest of a step, given what `propose` returns.
  void judge_proposal(const double* correction, Stream& stream);

 private:
  Target& target_;
  double* position_;
  simd::Buffer proposal_, log_density_, proposal_log_density_;
  Acceptance acceptance_;
  simd::Loop compare_, correct_;
};

/// Proposes x + step z, with z standard normal.
class RandomWalk final : public Metropolis {
 public:
  RandomWalk(Target& target, double* position, Setting step);

  void step(Stream& stream) override;
  const double* statistic(Statistic which) override;

 private:
  const double* propose(Stream& stream) override;

  Setting step_;
  simd::Loop shift_;
};

}  // namespace mixwell
