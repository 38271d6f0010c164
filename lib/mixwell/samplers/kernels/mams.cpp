#include "mixwell/samplers/kernels/mams.h"

#include <cmath>

#include "mixwell/samplers/tuning/step_size.h"

namespace mixwell {

Mams::Mams(Target& target, double* position, Setting step, Length length,
           std::unique_ptr<Isokinetic> dynamics)
    : position_(position),
      step_(std::move(step)),
      length_(std::move(length)),
      dynamics_(std::move(dynamics)),
      here_(target.grid()),
      end_(target.grid()) {}

void Mams::step(Stream& stream) {
  step_.refresh(stream);
  const double size = *step_.values();
  const double mean_steps = length_.in_steps(size);
  const double steps = std::ceil((2 * mean_steps - 1) * stream.uniform());
  end_ = here_;
  dynamics_->refresh(end_, stream);
  const Isokinetic::Path path = dynamics_->follow(end_, size, steps);
  energy_error_ = path.energy_error;
  leapfrogs_ = path.steps;

  const bool finite = std::isfinite(energy_error_);
  divergent_ = finite && energy_error_ <= divergence_threshold ? 0 : 1;
  accept_prob_ = finite ? std::min(1.0, std::exp(-energy_error_)) : 0;
  // A path that meets an edge of the support would do so at any step, so only its last step is blamed.
  merit_ = finite ? accept_prob_ : std::min(1.0, std::exp(-path.error_before)) * (1 - 1 / leapfrogs_);
  accepted_ = stream.uniform() < accept_prob_ ? 1 : 0;
  if (accepted_ != 0) {
    std::swap(here_, end_);
    std::ranges::copy(here_.position, position_);
  }
  // Paths that are lost at an edge must not count as a reason for longer ones, of which more would be lost.
  length_.observe(finite ? mean_steps * size : 0, mean_steps * size);
}

std::vector<OwnStatistic> Mams::own_statistics() { return {{step_merit, &merit_}}; }

const double* Mams::statistic(Statistic which) {
  switch (which) {
    case Statistic::accepted:
      return &accepted_;
    case Statistic::accept_prob:
      return &accept_prob_;
    case Statistic::energy_error:
      return &energy_error_;
    case Statistic::divergent:
      return &divergent_;
    case Statistic::leapfrogs:
      return &leapfrogs_;
    case Statistic::step:
      return step_.values();
    default:
      return nullptr;
  }
}

}  // namespace mixwell
