#pragma once

// HMC, MALA and NUTS, each with one mistake. None keeps its target.

#include "mixwell/samplers/hmc.h"
#include "mixwell/samplers/nuts.h"
#include "mixwell/samplers/tuning/metric.h"

namespace mixwell::flawed {

/// Takes the end of every path that the target can evaluate.
class NoAcceptStep : public Hmc {
 public:
  using Hmc::Hmc;

 private:
  void judge(std::span<const double> energy_error, double* log_ratio) const override;
};

/// Leaves out the leapfrog's last half kick, so that a path cannot be retraced.
class LopsidedLeapfrog : public Hmc {
 public:
  using Hmc::Hmc;

 private:
  void follow_path(PhasePoint& point, const double* sizes, const double* counts) override;
};

/// Draws momenta with a variance a quarter above the one that the kinetic energy assumes.
class HotMomentum : public Hmc {
 public:
  using Hmc::Hmc;

 private:
  void draw_momentum(Stream& stream, std::span<double> momentum) override;
};

/// With the inverse metric L Lᵀ, draws momenta as L⁻¹ z in place of L⁻ᵀ z.
class WrongTriangle : public Hmc {
 public:
  WrongTriangle(Target& target, double* position, Setting step, Setting leapfrogs);

  void restart() override;

 private:
  void draw_momentum(Stream& stream, std::span<double> momentum) override;

  Metric* metric_ = nullptr;  // null for unit mass, whose triangles are the same
  simd::Buffer inverse_metric_;
  PlainMatrix inverse_factor_, noise_;
};

/// MALA whose log acceptance ratio has the proposal densities' term times `weight`.
class WeightedMala : public Mala {
 public:
  WeightedMala(Target& target, double* position, Setting step, double weight)
      : Mala(target, position, std::move(step)), weight_(weight) {}

 private:
  void follow_path(PhasePoint& point, const double* sizes, const double* counts) override;
  void judge(std::span<const double> energy_error, double* log_ratio) const override;

  double weight_;
  simd::Buffer rise_;  // of each chain's log density
};

/// Ignores the weights, and takes the last state that was added to the tree.
class LastStateNuts final : public Nuts {
 public:
  using Nuts::Nuts;

 private:
  [[nodiscard]] double chance_of_state(double /*earlier*/, double /*added*/) const override { return 1; }
  [[nodiscard]] double chance_of_subtree(double /*earlier*/, double /*added*/) const override { return 1; }
};

/// Takes the heavier of two choices, where it should draw one in proportion to their weights.
class GreedyNuts final : public Nuts {
 public:
  using Nuts::Nuts;

 private:
  [[nodiscard]] double chance_of_state(double earlier, double added) const override {
    return added > earlier ? 1 : 0;
  }
  [[nodiscard]] double chance_of_subtree(double earlier, double added) const override {
    return chance_of_state(earlier, added);
  }
};

}  // namespace mixwell::flawed
