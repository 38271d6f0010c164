#include "mixwell/samplers/trajectory.h"

#include <stdexcept>

namespace mixwell {
namespace {
constexpr std::size_t block = simd::TrajectoryPasses::block;
}  // namespace

Trajectory::Trajectory(Target& target, std::size_t places)
    : target_(target),
      dimension_(target.grid().elements),
      length_((dimension_ + block - 1) / block * block),
      points_(3 * length_ * places),
      log_densities_(places) {
  if (target.grid().chains != 1) throw std::logic_error("a trajectory needs a batch of one chain");
}

void Trajectory::use(std::unique_ptr<Integrator> integrator) {
  integrator_ = std::move(integrator);
  integrated_.emplace(target_.grid());
}

double Trajectory::integrate(Place from, Place to, double step) {
  PhasePoint& moved = integrated_.value();
  std::ranges::copy(position(from), moved.position.begin());
  std::ranges::copy(momentum(from), moved.momentum.begin());
  std::ranges::copy(gradient(from), moved.gradient.begin());
  const double count = 1;
  integrator_->advance(moved, &step, &count);
  std::ranges::copy(moved.position, position(to).begin());
  std::ranges::copy(moved.momentum, momentum(to).begin());
  std::ranges::copy(moved.gradient, gradient(to).begin());
  log_densities_[to] = moved.log_density[0];
  return energy(to);
}

void Trajectory::start(Place place, const double* position) {
  std::copy_n(position, dimension_, point(place));
  evaluate(place);
}

}  // namespace mixwell
