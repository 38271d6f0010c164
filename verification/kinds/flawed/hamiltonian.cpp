#include "verification/kinds/flawed/hamiltonian.h"

#include <cmath>

#include "mixwell/formula/operations/functions.h"

namespace mixwell::flawed {

void NoAcceptStep::judge(std::span<const double> energy_error, double* log_ratio) const {
  // A product with 0 keeps the NaN of a path that has left the support, and that rejects.
  std::ranges::transform(energy_error, log_ratio, [](double error) { return 0 * error; });
}

void LopsidedLeapfrog::follow_path(PhasePoint& point, const double* sizes, const double* counts) {
  Hmc::follow_path(point, sizes, counts);
  const std::size_t chains = point.log_density.size();
  for (std::size_t first = 0; first < point.momentum.size(); first += chains) {
    for (std::size_t chain = 0; chain < chains; ++chain)
      point.momentum[first + chain] -= sizes[chain] / 2 * point.gradient[first + chain];
  }
}

void HotMomentum::draw_momentum(Stream& stream, std::span<double> momentum) {
  constexpr double variance = 1.25;
  Hmc::draw_momentum(stream, momentum);
  for (double& value : momentum) value *= std::sqrt(variance);
}

WrongTriangle::WrongTriangle(Target& target, double* position, Setting step, Setting leapfrogs)
    : Hmc(target, position, std::move(step), std::move(leapfrogs)), noise_(target.grid().elements, 1) {
  if (auto* whitened = dynamic_cast<Whitened*>(&target)) metric_ = &whitened->metric();
}

void WrongTriangle::restart() {
  Hmc::restart();
  if (metric_ == nullptr || metric_->inverse_matrix() == inverse_metric_) return;
  inverse_metric_ = metric_->inverse_matrix();
  const std::size_t size = metric_->dimension();
  formula::Graph graph;
  const formula::Value matrix =
      graph.constant({size, size}, [&](std::size_t i) { return inverse_metric_[i]; });
  inverse_factor_ = PlainMatrix(size, size);
  inverse_factor_.values = formula::call("inverse", {formula::call("cholesky_decompose", {matrix})})->values;
}

void WrongTriangle::draw_momentum(Stream& stream, std::span<double> momentum) {
  if (metric_ == nullptr) return Hmc::draw_momentum(stream, momentum);
  Hmc::draw_momentum(stream, noise_.values);
  // Momenta change coordinates as gradients do.
  metric_->to_whitened_gradient((inverse_factor_ * noise_).values.data(), momentum.data());
}

void WeightedMala::follow_path(PhasePoint& point, const double* sizes, const double* counts) {
  rise_ = point.log_density;
  Mala::follow_path(point, sizes, counts);
  std::ranges::transform(point.log_density, rise_, rise_.begin(), std::minus{});
}

void WeightedMala::judge(std::span<const double> energy_error, double* log_ratio) const {
  // The right log ratio, -error, is the rise plus the proposal densities' term.
  std::ranges::transform(energy_error, rise_, log_ratio,
                         [&](double error, double rise) { return rise + weight_ * (-error - rise); });
}

}  // namespace mixwell::flawed
