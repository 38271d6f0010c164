#include "mixwell/samplers/leapfrog.h"

#include <algorithm>

namespace mixwell {

using simd::each;

Leapfrog::Leapfrog(Target& target)
    : target_(target),
      halves_(target.grid().chains),
      drifts_(halves_.size()),
      moving_(halves_.size()),
      last_kick_(simd::Op::multiply_add, target.grid(), nullptr, simd::each_chain(halves_.data()),
                 each(nullptr), each(nullptr)),
      squared_momentum_(simd::Op::dot, target.grid(), nullptr, each(nullptr), each(nullptr)) {}

void Leapfrog::advance(PhasePoint& point, const double* sizes, const double* counts) {
  const Grid grid = target_.grid();
  bool even = true;
  for (std::size_t chain = 0; chain < grid.chains; ++chain) {
    halves_[chain] = sizes[chain] / 2;
    even &= counts[chain] == counts[0];
  }
  const auto shared =
      static_cast<std::size_t>(even ? counts[0] : *std::min_element(counts, counts + grid.chains));
  double* position = point.position.data();
  double* momentum = point.momentum.data();
  double* gradient = point.gradient.data();
  // The closing half kick of one step and the opening one of the next merge into a whole kick.
  for (std::size_t i = 1; i <= shared; ++i) {
    kick_and_drift_(grid, i == 1 ? halves_.data() : sizes, sizes, gradient, momentum, position);
    target_.gradient(position, even && i == shared ? point.log_density.data() : nullptr, gradient);
  }
  if (!even) advance_unevenly(point, sizes, counts, shared);
  last_kick_.out = momentum;
  last_kick_.in[1] = gradient;
  last_kick_.in[2] = momentum;
  last_kick_();
}

/// Chains that have taken all their steps wait for the others with a step of size 0.
void Leapfrog::advance_unevenly(PhasePoint& point, const double* sizes, const double* counts,
                                std::size_t from) {
  const Grid grid = target_.grid();
  const auto most = static_cast<std::size_t>(*std::max_element(counts, counts + grid.chains));
  for (std::size_t i = from + 1; i <= most; ++i) {
    for (std::size_t chain = 0; chain < grid.chains; ++chain) {
      moving_[chain] = counts[chain] >= static_cast<double>(i) ? 1 : 0;
      drifts_[chain] = moving_[chain] * sizes[chain];
    }
    move_some_(grid, drifts_.data(), drifts_.data(), point.gradient.data(), point.momentum.data(),
               point.position.data());
    target_.gradient(point.position.data(), i == most ? point.log_density.data() : nullptr,
                     point.gradient.data(), moving_);
  }
}

void Leapfrog::energy(const PhasePoint& point, double* out) {
  squared_momentum_.out = out;
  squared_momentum_.in[0] = squared_momentum_.in[1] = point.momentum.data();
  squared_momentum_();
  for (std::size_t chain = 0; chain < halves_.size(); ++chain) {
    out[chain] = out[chain] / 2 - point.log_density[chain];
  }
}

}  // namespace mixwell
