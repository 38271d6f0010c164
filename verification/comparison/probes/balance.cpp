#include "verification/comparison/probes/balance.h"

#include <array>
#include <cmath>

namespace mixwell::comparison {
namespace {

using Batches = std::span<const simd::Buffer>;  // each indexed [element][chain]

struct CentreAndSpread {
  CentreAndSpread(Batches draws, Grid grid) : centre(grid.elements), spread(grid.elements) {
    const auto count = static_cast<double>(draws.size() * grid.chains);
    for (const simd::Buffer& draw : draws) {
      for (std::size_t k = 0; k < grid.size(); ++k) centre[k / grid.chains] += draw[k] / count;
    }
    for (const simd::Buffer& draw : draws) {
      for (std::size_t k = 0; k < grid.size(); ++k)
        spread[k / grid.chains] += std::abs(draw[k] - centre[k / grid.chains]) / count;
    }
  }

  std::vector<double> centre, spread;
};

/// Adds up the differences between the two rates.
class Imbalances {
 public:
  explicit Imbalances(Target& target)
      : target_(target),
        grid_(target.grid()),
        sums_(1 + std::min(grid_.elements, most_shifts)),
        counts_(sums_.size()),
        here_(grid_.chains),
        there_(grid_.chains) {}

  void add(const simd::Buffer& draw, const CentreAndSpread& scale) {
    target_.log_density(draw.data(), here_.data());
    const auto dimension = static_cast<double>(grid_.elements);
    for (const double sign : {1.0, -1.0}) {
      // This changes a normal's log density by about 1.
      const double log_factor = sign / std::sqrt(2 * dimension);
      const double growth = std::expm1(log_factor);
      moved_ = draw;
      for (std::size_t k = 0; k < grid_.size(); ++k)
        moved_[k] += growth * (draw[k] - scale.centre[k / grid_.chains]);
      target_.log_density(moved_.data(), there_.data());
      for (std::size_t chain = 0; chain < grid_.chains; ++chain)
        count(0, sign, chain, dimension * log_factor);

      const auto shifted = [&](std::size_t chain) { return (turn_ + chain) % grid_.elements; };
      moved_ = draw;
      for (std::size_t chain = 0; chain < grid_.chains; ++chain)
        moved_[shifted(chain) * grid_.chains + chain] += sign * scale.spread[shifted(chain)];
      target_.log_density(moved_.data(), there_.data());
      for (std::size_t chain = 0; chain < grid_.chains; ++chain)
        count(1 + shifted(chain) % most_shifts, sign, chain, 0);
    }
    turn_ += grid_.chains;
  }

  [[nodiscard]] std::vector<double> means() const {
    std::vector<double> all = sums_;
    for (std::size_t i = 0; i < all.size(); ++i) all[i] /= std::fmax(counts_[i] / 2, 1);
    return all;
  }

 private:
  static constexpr std::size_t most_shifts = 64;  // further coordinates share their sums

  void count(std::size_t move, double sign, std::size_t chain, double log_jacobian) {
    const double gain = there_[chain] - here_[chain] + log_jacobian;
    if (std::isfinite(gain)) sums_[move] += sign * std::exp(std::min(gain, 0.0));
    ++counts_[move];
  }

  Target& target_;
  Grid grid_;
  std::vector<double> sums_, counts_;
  simd::Buffer here_, there_, moved_;
  std::size_t turn_ = 0;
};

/// Copies one draw of `states` to `batch`, which is indexed [element][chain].
void copy_draw(std::span<const double> states, std::size_t chains, std::size_t draw, simd::Buffer& batch) {
  const std::size_t size = batch.size() / chains;
  for (std::size_t i = 0; i < size; ++i)
    std::copy_n(&states[i * (states.size() / size) + draw * chains], chains, &batch[i * chains]);
}

}  // namespace

BalanceProbe::BalanceProbe(const models::Model& model, const models::Model::Density& density)
    : unconstrain_(model.graph(), {model.inputs_for(density.unconstrained)}, {density.unconstrained}),
      target_(density.log_density, density.free, model.inputs_for({density.log_density}, density.free),
              Gradient::unused) {}

std::vector<double> BalanceProbe::imbalances(std::span<const double> states, std::size_t chains,
                                             std::size_t draws) const {
  constexpr std::size_t enough_draws = 500;
  const std::size_t count = std::min(draws, enough_draws);
  simd::Buffer state(states.size() / draws);
  formula::Tape tape(unconstrain_, chains);
  std::vector<simd::Buffer> positions(count, simd::Buffer(target_.dimension() * chains));
  for (std::size_t k = 0; k < count; ++k) {
    copy_draw(states, chains, k * draws / count, state);
    tape.run({state.data()}, {positions[k].data()});
  }
  const std::unique_ptr<Target> target = target_.instantiate(chains, state.data());
  Imbalances found(*target);
  // A move must not depend on the draws that it tests, so each half takes its scale from the other.
  const std::array halves{Batches(positions).first(count / 2), Batches(positions).subspan(count / 2)};
  for (std::size_t half = 0; half < 2; ++half) {
    const CentreAndSpread scale(halves.at(1 - half), target->grid());
    for (const simd::Buffer& draw : halves.at(half)) found.add(draw, scale);
  }
  return found.means();
}

}  // namespace mixwell::comparison
