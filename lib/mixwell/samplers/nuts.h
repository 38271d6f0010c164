#pragma once

#include <cstdint>
#include <optional>

#include "mixwell/samplers/kernel.h"
#include "mixwell/samplers/trajectory.h"

namespace mixwell {

/// The multinomial No-U-Turn sampler with unit mass, for a batch of one chain (Betancourt, arXiv:1701.02434).
/// A subclass may change when a tree stops and which of its states is chosen.
class Nuts : public Kernel {
 public:
  static constexpr Batching batching = Batching::one_chain;
  static constexpr unsigned usual_depth = 10;
  static constexpr unsigned deepest = 20;

  /// A tree doubles at most `max_depth` times, which is from 1 to `deepest`.
  Nuts(Target& target, double* position, Setting step, unsigned max_depth = usual_depth);

  /// In place of the leapfrog.
  void use(std::unique_ptr<Integrator> integrator) { trajectory_.use(std::move(integrator)); }

  void restart() override;
  void step(Stream& stream) override;
  const double* statistic(Statistic which) override;
  const double* gradient() override { return trajectory_.gradient(chosen_.place).data(); }
  /// A subclass has none, as a crowd would not heed what it overrides.
  CrowdMaker for_crowd(std::span<const double> variances) override;

  /// Whether the trajectory is now growing forwards in time, for a Target that traces it.
  [[nodiscard]] bool forwards() const { return signed_step_ > 0; }

 protected:
  /// The ends of a stretch of the trajectory, in the order in which steps of the current direction pass them.
  struct Stretch {
    Trajectory::Place first, last;
  };

  /// One step of the trajectory, and the Hamiltonian at its end. With none, the tree ends as at a U-turn.
  virtual std::optional<double> leap(Trajectory& trajectory, Trajectory::Place from, Trajectory::Place to,
                                     double size) {
    return trajectory.leap(from, to, size);
  }

  /// Decides a direction, or a choice between two states.
  virtual double uniform(Stream& stream) { return stream.uniform(); }

  /// A place in which the tree keeps nothing.
  [[nodiscard]] Trajectory::Place spare_place() const;

  /// Whether two stretches of equal length, the second following the first, make a U-turn.
  virtual bool turned(Trajectory& trajectory, Stretch earlier, Stretch later, double step);

  /// The chance that a new state displaces the one chosen so far within its subtree, given the two weights.
  [[nodiscard]] virtual double chance_of_state(double earlier, double added) const {
    return added / (earlier + added);
  }

  /// The same for a new subtree's choice and the tree's. Favouring the newer half moves the chain further.
  [[nodiscard]] virtual double chance_of_subtree(double earlier, double added) const {
    return added / earlier;
  }

 private:
  /// A bit for each place whose point is still needed.
  using Held = std::uint64_t;
  struct Choice {
    Trajectory::Place place = 0;
    double energy = 0;
    double weight = 0;  // of all the states that it was chosen from
  };

  /// Adds 2^depth points after `from`. False if they diverge or hold a U-turn.
  bool grow(unsigned depth, Trajectory::Place from, Held held, Stream& stream, Stretch& grown);
  bool add_point(Trajectory::Place from, Held held, Stream& stream, Stretch& grown);

  double* position_;
  Setting step_;
  unsigned max_depth_;
  Trajectory trajectory_;
  Choice chosen_, candidate_;
  /// The candidate before the newest point; it is now that or this. Holding both lets the next step begin
  /// while the choice between them is still being worked out.
  Trajectory::Place former_candidate_ = 0;
  double signed_step_ = 0;
  double first_energy_ = 0;
  double energy_of_unit_weight_ = 0;
  double moved_ = 0, acceptance_ = 0, energy_error_ = 0, divergent_ = 0, leapfrogs_ = 0, depth_ = 0;
};

}  // namespace mixwell
