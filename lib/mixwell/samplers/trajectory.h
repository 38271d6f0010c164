#pragma once

#include <optional>

#include "mixwell/samplers/integrator.h"
#include "mixwell/simd/trajectory.h"

namespace mixwell {

/// Numbered places for points of one chain's phase space. A leapfrog step goes from one place to another, so
/// that a point is kept by not writing over it, and never copied.
class Trajectory {
 public:
  using Place = unsigned;

  Trajectory(Target& target, std::size_t places);

  /// In place of the leapfrog. Its steps copy their points.
  void use(std::unique_ptr<Integrator> integrator);
  [[nodiscard]] bool uses_leapfrog() const { return !integrator_; }

  [[nodiscard]] std::span<double> position(Place place) { return {point(place), dimension_}; }
  [[nodiscard]] std::span<double> momentum(Place place) { return {point(place) + length_, dimension_}; }
  [[nodiscard]] std::span<double> gradient(Place place) { return {point(place) + 2 * length_, dimension_}; }

  /// Puts a point at this position, at the cost of one gradient.
  void start(Place place, const double* position);

  /// The Hamiltonian of a point whose momentum has just been written.
  [[nodiscard]] double energy(Place place) { return arrive(place, 0); }

  /// One leapfrog step, backwards if `step` is negative. Returns the Hamiltonian at its end.
  double leap(Place from, Place to, double step) {
    if (integrator_) return integrate(from, to, step);
    passes_.depart(length_, step, point(from), point(to));
    evaluate(to);
    return arrive(to, step);
  }

  /// The U-turn rule: (x_last - x_first)·p is not positive, in the direction of `step`, at one of the ends.
  [[nodiscard]] bool turned(Place first, Place last, double step) {
    return passes_.turned(length_, step, point(first), point(last));
  }

  /// The same for two stretches together, or for either with the nearest point of the other.
  [[nodiscard]] bool any_turned(Place first, Place before_join, Place after_join, Place last, double step) {
    return passes_.any_turned(length_, step, point(first), point(before_join), point(after_join),
                              point(last));
  }

 private:
  [[nodiscard]] double* point(Place place) { return points_.data() + 3 * length_ * place; }
  void evaluate(Place place) {
    target_.gradient(point(place), &log_densities_[place], gradient(place).data());
  }
  double integrate(Place from, Place to, double step);
  double arrive(Place place, double step) {
    return passes_.arrive(length_, dimension_, step, point(place)) - log_densities_[place];
  }

  Target& target_;
  simd::TrajectoryPasses passes_ = simd::trajectory_passes();
  std::size_t dimension_, length_;
  simd::Buffer points_, log_densities_;
  std::unique_ptr<Integrator> integrator_;
  std::optional<PhasePoint> integrated_;
};

}  // namespace mixwell
