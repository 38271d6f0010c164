#include "mixwell/samplers/hmc.h"

#include <cmath>
#include <limits>
#include <numbers>

namespace mixwell {

Hmc::Hmc(Target& target, double* position, Setting step, Setting leapfrogs)
    : target_(target),
      position_(position),
      step_(std::move(step)),
      leapfrogs_(std::move(leapfrogs)),
      leapfrog_(target),
      end_(target.grid()),
      gradient_(target.grid().size()),
      log_density_(target.grid().chains),
      energy_(log_density_.size()),
      end_energy_(log_density_.size()),
      energy_error_(log_density_.size()),
      divergent_(log_density_.size()),
      acceptance_(log_density_.size()) {
  acceptance_.keep(target.grid().elements, position, end_.position.data());
  acceptance_.keep(target.grid().elements, gradient_.data(), end_.gradient.data());
  acceptance_.keep(1, log_density_.data(), end_.log_density.data());
  acceptance_.keep(1, energy_.data(), end_energy_.data());
}

Setting random_leapfrogs(const double* step, std::size_t chains) {
  return {chains, [step, chains](Stream& stream, double* leapfrogs) {
            constexpr double most = 1023;
            stream.fill(Variate::uniform, {leapfrogs, chains});
            for (std::size_t chain = 0; chain < chains; ++chain)
              leapfrogs[chain] = std::ceil(std::min(std::numbers::pi / step[chain], most) * leapfrogs[chain]);
          }};
}

Setting jittered(Setting step, std::size_t chains) {
  return {chains, [step = std::move(step), chains](Stream& stream, double* values) mutable {
            constexpr double least_factor = 0.8;
            constexpr double range_of_factors = 0.4;
            step.refresh(stream);
            stream.fill(Variate::uniform, {values, chains});
            for (std::size_t chain = 0; chain < chains; ++chain)
              values[chain] = step.values()[chain] * (least_factor + range_of_factors * values[chain]);
          }};
}

void Hmc::restart() { target_.gradient(position_, log_density_.data(), gradient_.data()); }

void Hmc::step(Stream& stream) {
  step_.refresh(stream);
  leapfrogs_.refresh(stream);
  std::copy_n(position_, end_.position.size(), end_.position.begin());
  std::ranges::copy(gradient_, end_.gradient.begin());
  std::ranges::copy(log_density_, end_.log_density.begin());
  draw_momentum(stream, end_.momentum);

  leapfrog_.energy(end_, energy_.data());
  follow_path(end_, step_.values(), leapfrogs_.values());
  leapfrog_.energy(end_, end_energy_.data());

  std::ranges::transform(end_energy_, energy_, energy_error_.begin(), std::minus{});
  judge(energy_error_, acceptance_.log_ratio());
  acceptance_.decide(stream);
}

void Hmc::judge(std::span<const double> energy_error, double* log_ratio) const {
  std::ranges::transform(energy_error, log_ratio, std::negate{});
}

void Ula::judge(std::span<const double> energy_error, double* log_ratio) const {
  std::ranges::transform(energy_error, log_ratio, [](double error) {
    return std::isfinite(error) ? 0 : -std::numeric_limits<double>::infinity();
  });
}

const double* Hmc::statistic(Statistic which) {
  switch (which) {
    case Statistic::energy:
      return energy_.data();
    case Statistic::energy_error:
      return energy_error_.data();
    case Statistic::divergent:
      std::ranges::transform(energy_error_, divergent_.begin(),
                             [](double error) { return error <= divergence_threshold ? 0.0 : 1.0; });
      return divergent_.data();
    case Statistic::leapfrogs:
      return leapfrogs_.values();
    case Statistic::step:
      return step_.values();
    default:
      return acceptance_.statistic(which);
  }
}

}  // namespace mixwell
