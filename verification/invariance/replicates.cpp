#include "verification/invariance/replicates.h"

#include <cmath>

namespace mixwell::invariance {
namespace {

/// Takes the draws that follow one start, as [element][draw][chain].
void take_draws(models::ChainBatch& batch, const Schedule& schedule, simd::Buffer& draws) {
  const simd::Buffer& state = batch.batch().state;
  const std::size_t chains = batch.batch().chains;
  const std::size_t size = state.size() / chains;
  batch.advance(schedule.burn_in);
  for (std::size_t draw = 0; draw < schedule.measured; ++draw) {
    batch.advance(schedule.thin * draws_after_start / schedule.measured);
    if (chains == 1) {
      for (std::size_t i = 0; i < size; ++i) draws[i * schedule.measured + draw] = state[i];
      continue;
    }
    for (std::size_t i = 0; i < size; ++i)
      std::copy_n(&state[i * chains], chains, &draws[(i * schedule.measured + draw) * chains]);
  }
}

void add_squared_jumps(std::span<const double> starts, std::span<const double> draws, double weight,
                       std::array<double, 2>& sums) {
  double of_values = 0;
  double of_sizes = 0;
  for (std::size_t chain = 0; chain < starts.size(); ++chain) {
    for (std::size_t i = chain; i < draws.size(); i += starts.size()) {
      const double jump = draws[i] - starts[chain];
      const double growth = std::abs(draws[i]) - std::abs(starts[chain]);
      of_values += jump * jump;
      of_sizes += growth * growth;
    }
  }
  sums[0] += weight * of_values;
  sums[1] += weight * of_sizes;
}

/// Appends the last `count` values of each element among `states`, which has `width` of each.
void add_ends(const Statistics& statistics, const simd::Buffer& states, std::size_t width, std::size_t count,
              std::vector<std::vector<double>>& ends) {
  ends.resize(statistics.elements);
  for (std::size_t i = 0; i < ends.size(); ++i) {
    const double* end = states.data() + (statistics.quantities[i].source + 1) * width;
    ends[i].insert(ends[i].end(), end - count, end);
  }
}

}  // namespace

Replicate Trial::run(const Schedule& schedule, Seed seed, const models::Start* fixed) const {
  const std::size_t size = exact.model().state_size();
  const std::size_t width = chains * schedule.measured;
  const std::size_t exact_width = chains * schedule.exact_draws;
  Meter of_starts(exact, statistics, chains);
  Meter of_chains(exact, statistics, width);
  Meter of_exact(exact, statistics, exact_width);
  simd::Buffer draws(size * width);
  simd::Buffer exact_draws(size * exact_width);
  formula::Tape draw_exactly(exact.draw(), exact_width);
  Stream stream(seed.derive("exact"));

  models::ChainBatch batch(exact_start, sampler, 0, chains, seed.derive("chains"));
  batch.advance(warmup);
  Replicate result;
  result.squared_jumps.resize(statistics.elements);
  for (std::size_t start = 0; start < schedule.starts; ++start) {
    try {
      batch.restart(fixed != nullptr ? *fixed : exact_start, 0);
    } catch (const Error&) {
      // Simulated data may rule a fixed point out.
      if (fixed != nullptr) return {};
      throw;
    }
    of_starts.add(batch.batch().state.data());
    take_draws(batch, schedule, draws);
    of_chains.add(draws.data());
    draw_exactly.run({}, {exact_draws.data()}, &stream);
    of_exact.add(exact_draws.data());
    for (std::size_t i = 0; i < statistics.elements; ++i) {
      add_squared_jumps(of_starts.z(i), of_chains.z(i), 1 / static_cast<double>(width * schedule.starts),
                        result.squared_jumps[i]);
    }
    if (fixed == nullptr) continue;
    add_ends(statistics, draws, width, chains, result.ends);
    add_ends(statistics, exact_draws, exact_width, chains, result.exact_ends);
  }
  result.of_chains = of_chains.means();
  result.of_starts = of_starts.means();
  result.of_exact = of_exact.means();
  result.starts = chains * schedule.starts;
  result.share_outside =
      static_cast<double>(of_chains.outside()) / static_cast<double>(width * schedule.starts);
  return result;
}

}  // namespace mixwell::invariance
