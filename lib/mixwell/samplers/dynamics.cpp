#include "mixwell/samplers/dynamics.h"

#include <cmath>
#include <stdexcept>

#include "mixwell/samplers/two_stage.h"

namespace mixwell {
namespace {

void add_multiple(std::size_t size, double factor, const double* from, double* to) {
  for (std::size_t i = 0; i < size; ++i) to[i] += factor * from[i];
}

double norm_after_turn(double along, double decay) { return (1 + along + (1 - along) * (decay * decay)) / 2; }

}  // namespace

Dynamics::Dynamics(Target& target)
    : target_(target), dot_(simd::Op::dot, target.grid(), nullptr, simd::each(nullptr), simd::each(nullptr)) {
  if (target.grid().chains != 1) throw std::logic_error("dynamics need a batch of one chain");
}

void Dynamics::start(PhasePoint& point, const double* position) {
  std::copy_n(position, dimension(), point.position.begin());
  target_.gradient(position, point.log_density.data(), point.gradient.data());
}

double Dynamics::dot(const simd::Buffer& a, const simd::Buffer& b) {
  double product = 0;
  if (constexpr std::size_t too_few_for_a_call = 6; dimension() <= too_few_for_a_call) {
    for (std::size_t i = 0; i < dimension(); ++i) product += a[i] * b[i];
    return product;
  }
  dot_.out = &product;
  dot_.in = {a.data(), b.data()};
  dot_();
  dot_.out = nullptr;
  return product;
}

void Dynamics::drift(PhasePoint& point, double time, bool with_density) {
  add_multiple(dimension(), time, point.momentum.data(), point.position.data());
  target_.gradient(point.position.data(), with_density ? point.log_density.data() : nullptr,
                   point.gradient.data());
}

Isokinetic::Isokinetic(Target& target, Stages stages)
    : Dynamics(target),
      stages_(stages),
      noise_(std::max<std::size_t>(dimension(), 2)),
      speed_(std::sqrt(static_cast<double>(noise_.size()))) {}

void Isokinetic::normalise(simd::Buffer& velocity) {
  const double spare = velocity.size() > dimension() ? velocity.back() : 0;
  const double factor = 1 / std::sqrt(dot(velocity, velocity) + spare * spare);
  for (double& value : velocity) value *= factor;
}

void Isokinetic::refresh(PhasePoint& point, Stream& stream) {
  point.momentum.resize(noise_.size());
  stream.fill(Variate::normal, point.momentum);
  normalise(point.momentum);
}

void Isokinetic::deflect(PhasePoint& point, double decay, Stream& stream) {
  constexpr double all_lost = 50;
  stream.fill(Variate::normal, noise_);
  if (decay != deflection_.decay)
    deflection_ = {decay, std::sqrt(std::expm1(2 * std::min(decay, all_lost))) / speed_};
  add_multiple(noise_.size(), deflection_.size, noise_.data(), point.momentum.data());
  normalise(point.momentum);
}

// The exact turn under a constant gradient, written with exp(-turn) alone so that it cannot overflow.
Isokinetic::Kick Isokinetic::kick(PhasePoint& point, double distance) {
  const double slope = std::sqrt(dot(point.gradient, point.gradient));
  if (slope == 0) return {};
  const double uphill = std::copysign(1 / slope, distance);
  const double along = std::clamp(uphill * dot(point.gradient, point.momentum), -1.0, 1.0);
  const double directions = freedom();
  // A single step opens with the turn that closed the one before.
  if (const double turn = std::abs(distance) / directions * slope; turn != turn_) {
    turn_ = turn;
    decay_ = std::exp(-turn);
  }
  const double norm = norm_after_turn(along, decay_);
  const double kept = decay_ / norm;
  const double pull = uphill * (1 - decay_) * (1 + decay_ + along * (1 - decay_)) / (2 * norm);
  for (std::size_t i = 0; i < dimension(); ++i)
    point.momentum[i] = kept * point.momentum[i] + pull * point.gradient[i];
  if (point.momentum.size() > dimension()) point.momentum.back() *= kept;
  return {along, turn_, directions * (turn_ + std::log(norm))};
}

Isokinetic::Path Isokinetic::follow(PhasePoint& point, double size, double steps) {
  const double distance = speed_ * size;
  const double outer = distance * (stages_ == Stages::one ? 0.5 : outer_kick);
  const double start = point.log_density[0];
  Path path;
  double kinetic = 0;
  Kick merged;  // the last that was finite
  while (path.steps < steps && std::isfinite(path.energy_error)) {
    // The closing kick of one step and the opening one of the next merge.
    const bool merges = path.steps > 0;
    const Kick opening = kick(point, merges ? 2 * outer : outer);
    kinetic += opening.energy;
    if (!std::isfinite(kinetic)) break;
    if (merges) merged = opening;
    path.error_before = path.energy_error;
    if (stages_ == Stages::two) {
      drift(point, distance / 2, false);
      kinetic += kick(point, distance - 2 * outer).energy;
    }
    drift(point, stages_ == Stages::one ? distance : distance / 2, true);
    path.energy_error = kinetic - (point.log_density[0] - start);
    ++path.steps;
  }
  path.energy_error = kinetic + kick(point, outer).energy - (point.log_density[0] - start);
  if (std::isfinite(path.energy_error)) return path;
  const double half = merged.turn / 2;
  path.error_before += freedom() * (half + std::log(norm_after_turn(merged.along, std::exp(-half))));
  path.steps = std::max(path.steps, 1.0);
  return path;
}

double FittedLeapfrog::step(PhasePoint& point, double size) {
  const double kick = std::tan(size / 2);
  const double kinetic = dot(point.momentum, point.momentum);
  const double before = point.log_density[0];
  add_multiple(dimension(), kick, point.gradient.data(), point.momentum.data());
  drift(point, std::sin(size), true);
  add_multiple(dimension(), kick, point.gradient.data(), point.momentum.data());
  return (dot(point.momentum, point.momentum) - kinetic) / 2 - (point.log_density[0] - before);
}

}  // namespace mixwell
