#pragma once

#include "mixwell/random/stream.h"
#include "mixwell/samplers/integrator.h"

namespace mixwell {

/// How one chain moves, a step at a time. A step of the opposite size undoes a step, and a path whose steps'
/// energy errors sum to E may be accepted with the chance exp(-E).
class Dynamics {
 public:
  explicit Dynamics(Target& target);
  Dynamics(const Dynamics&) = delete;
  Dynamics& operator=(const Dynamics&) = delete;
  virtual ~Dynamics() = default;

  /// Puts the point at this position, at the cost of one gradient.
  void start(PhasePoint& point, const double* position);

  /// Draws the point's momentum from its stationary law.
  virtual void refresh(PhasePoint& point, Stream& stream) = 0;

  /// Returns the step's energy error, which is not finite if it has left the support.
  virtual double step(PhasePoint& point, double size) = 0;

 protected:
  [[nodiscard]] std::size_t dimension() const { return target_.grid().elements; }
  /// Over the target's dimensions.
  [[nodiscard]] double dot(const simd::Buffer& a, const simd::Buffer& b);
  /// Adds the momentum times `time` to the position, and renews the gradient.
  void drift(PhasePoint& point, double time, bool with_density);

 private:
  Target& target_;
  simd::Loop dot_;
};

enum class Stages { one, two };

/// Microcanonical dynamics: the gradient turns the velocity, and never changes its speed (Robnik, De Luca,
/// Silverstein and Seljak, arXiv:2212.08549). The momentum is a unit vector, and the speed is √d, so that a
/// step goes as far as one of HMC. In one dimension there is no room to turn, and the velocity gets a second
/// coordinate, along which the target is flat.
class Isokinetic : public Dynamics {
 public:
  Isokinetic(Target& target, Stages stages);

  void refresh(PhasePoint& point, Stream& stream) override;
  double step(PhasePoint& point, double size) override { return follow(point, size, 1).energy_error; }

  struct Path {
    double steps = 0, energy_error = 0;
    double error_before = 0;  // if it has left the support, the energy error up to the step that did
  };
  /// Takes this many steps, or stops at one that leaves the support. It is quicker than single steps.
  Path follow(PhasePoint& point, double size, double steps);

  /// Turns the velocity at random, so that on average about exp(-decay) of it remains.
  void deflect(PhasePoint& point, double decay, Stream& stream);

 protected:
  /// The directions in which the velocity can turn.
  [[nodiscard]] virtual double freedom() const { return static_cast<double>(noise_.size()) - 1; }

 private:
  struct Kick {
    double along = 0;  // the velocity's part along the gradient, before it
    double turn = 0;
    double energy = 0;  // the change in the kinetic one
  };

  Kick kick(PhasePoint& point, double distance);
  void normalise(simd::Buffer& velocity);

  Stages stages_;
  simd::Buffer noise_;
  double speed_;
  // The last of each, which the next usually repeats.
  double turn_ = 0, decay_ = 1;
  struct {
    double decay = 0, size = 0;
  } deflection_;
};

/// Hamiltonian dynamics by a leapfrog whose kicks are tan(h/2) and whose drift is sin h, for h/2 and h. It is
/// exact on a normal with unit variances, whatever the mean, and a step of π/2 there gives an independent
/// draw.
class FittedLeapfrog final : public Dynamics {
 public:
  using Dynamics::Dynamics;

  void refresh(PhasePoint& point, Stream& stream) override { stream.fill(Variate::normal, point.momentum); }
  double step(PhasePoint& point, double size) override;
};

}  // namespace mixwell
