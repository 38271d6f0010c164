#include "mixwell/samplers/tuning/step_size.h"

#include <cmath>

#include "mixwell/error.h"
#include "mixwell/samplers/trajectory.h"

namespace mixwell {
namespace {

constexpr double smallest_step = 1e-100;

/// Doubles or halves the step until `energy_change(step)` crosses a threshold.
template <class Trial>
double search(StepSearch how, const Trial& energy_change) {
  double step = how.guess;
  // One trial may pass by chance, at a step that is far too large.
  const auto passes = [&](double size) {
    constexpr int trials_to_keep = 10;
    constexpr int trials_to_begin = 3;
    constexpr double largest_change = 1;
    const int trials = how.for_keeping ? trials_to_keep : trials_to_begin;
    for (int i = 0; i < trials; ++i) {
      const double change = energy_change(size);
      if (!((how.for_keeping ? std::abs(change) : change) < largest_change)) return false;
    }
    return true;
  };
  if (passes(step)) {
    for (; passes(2 * step); step *= 2) {
      if (step < largest_scale) continue;
      fail(
          "the target looks improper: its density stays flat over steps of {:.0e}; give every parameter a "
          "proper prior",
          largest_scale);
    }
    return step;
  }
  for (step /= 2; step > smallest_step; step /= 2) {
    if (passes(step)) return step;
  }
  fail(
      "no step is small enough: the log density or its gradient jumps, or is not finite, right beside the "
      "chain; start it elsewhere, or declare the parameters' bounds in their types");
}

}  // namespace

double find_step(Target& target, const double* position, StepSearch how, Stream& stream) {
  if (how.gradients) {
    Trajectory trajectory(target, 2);
    trajectory.start(0, position);
    return search(how, [&](double step) {
      stream.fill(Variate::normal, trajectory.momentum(0));
      return trajectory.leap(0, 1, step) - trajectory.energy(0);
    });
  }
  simd::Buffer trial(target.grid().elements);
  double here = 0;
  target.log_density(position, &here);
  return search(how, [&](double step) {
    for (std::size_t i = 0; i < trial.size(); ++i) trial[i] = position[i] + step * stream.normal();
    double there = 0;
    target.log_density(trial.data(), &there);
    return here - there;
  });
}

DualAveraging::DualAveraging(double first_step, Constants constants)
    : step_(first_step),
      centre_(std::log(constants.boldness * first_step)),
      gamma_(constants.gamma),
      log_average_(std::log(first_step)) {}

void DualAveraging::update(double shortfall) {
  constexpr double delay = 10;
  ++updates_;
  total_shortfall_ += shortfall;
  const double root = std::sqrt(updates_);
  const double log_step = centre_ - root / gamma_ * total_shortfall_ / (updates_ + delay);
  step_ = std::clamp(std::exp(log_step), smallest_step, largest_scale);
  log_average_ += (log_step - log_average_) / (root * std::sqrt(root));
}

double DualAveraging::averaged_step() const {
  return std::clamp(std::exp(log_average_), smallest_step, largest_scale);
}

}  // namespace mixwell
