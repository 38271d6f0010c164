#include "verification/invariance/replicates.h"

#include <cmath>
#include <numeric>
#include <set>

#include "mixwell/models/crowd.h"
#include "mixwell/simd/features.h"

namespace mixwell::invariance {
namespace {

/// A batch of more chains has each of its draws measured by itself, which keeps them in the cache.
constexpr std::size_t most_chains_buffered = 64;

/// Takes `count` draws, as [element][draw][chain].
const double* take_draws(models::ChainBatch& batch, std::size_t count, std::size_t apart,
                         simd::Buffer& draws) {
  const simd::Buffer& state = batch.batch().state;
  const std::size_t chains = batch.batch().chains;
  const std::size_t size = state.size() / chains;
  for (std::size_t draw = 0; draw < count; ++draw) {
    batch.advance(apart);
    if (count == 1) return state.data();
    if (chains == 1) {
      for (std::size_t i = 0; i < size; ++i) draws[i * count + draw] = state[i];
      continue;
    }
    for (std::size_t i = 0; i < size; ++i)
      std::copy_n(&state[i * chains], chains, &draws[(i * count + draw) * chains]);
  }
  return draws.data();
}

/// How far each element's z, and its size, have gone from their start.
class Jumps {
 public:
  Jumps(std::size_t elements, std::size_t width)
      : elements_(elements), width_(width), starts_(elements * width), parts_(elements * parts_of_element) {}

  void start_from(const Meter& starts) {
    for (std::size_t i = 0; i < elements_; ++i) {
      const std::span<const double> z = starts.z(i);
      for (std::size_t chain = 0; chain < z.size(); ++chain) {
        for (std::size_t at = chain; at < width_; at += z.size()) starts_[i * width_ + at] = z[chain];
      }
    }
  }

  void add(const Meter& draws) {
    for (std::size_t i = 0; i < elements_; ++i)
      simd::add_squared_gaps(draws.z(i), &starts_[i * width_], &parts_[i * parts_of_element]);
  }

  [[nodiscard]] std::vector<std::array<double, 2>> mean_squares(double count) const {
    std::vector<std::array<double, 2>> means(elements_);
    for (std::size_t i = 0; i < 2 * elements_; ++i)
      means[i / 2][i % 2] = simd::total_of(parts_.data(), i) / count;
    return means;
  }

 private:
  static constexpr std::size_t parts_of_element = 2 * simd::parts_of_a_sum;
  std::size_t elements_, width_;
  simd::Buffer starts_, parts_;
};

/// The same for the sum over a batch, scaled as for independent chains. Chains that change places do not move
/// it.
class SharedJumps {
 public:
  SharedJumps(std::size_t elements, std::size_t chains)
      : chains_(chains), starts_(elements), squares_(elements) {}

  void start_from(const Meter& starts) {
    for (std::size_t i = 0; i < starts_.size(); ++i) starts_[i] = sums_of(starts.z(i));
  }

  void add(const Meter& draws) {
    for (std::size_t i = 0; i < starts_.size(); ++i) {
      for (std::span<const double> z = draws.z(i); !z.empty(); z = z.subspan(chains_)) {
        const std::array<double, 2> sums = sums_of(z.first(chains_));
        for (const std::size_t k : {0, 1})
          squares_[i][k] += (sums[k] - starts_[i][k]) * (sums[k] - starts_[i][k]);
      }
    }
  }

  [[nodiscard]] std::vector<std::array<double, 2>> mean_squares(double count) const {
    std::vector<std::array<double, 2>> means;
    for (const auto& [of_z, of_size] : squares_) means.push_back({of_z / count, of_size / count});
    return means;
  }

 private:
  static std::array<double, 2> sums_of(std::span<const double> z) {
    return {std::reduce(z.begin(), z.end()), std::transform_reduce(z.begin(), z.end(), 0.0, std::plus(),
                                                                   [](double x) { return std::abs(x); })};
  }

  std::size_t chains_;
  std::vector<std::array<double, 2>> starts_, squares_;
};

/// Counts the chains whose last draw is not their start, but for the rounding of a transform.
void count_departures(const Meter& starts, const Meter& draws, std::size_t elements,
                      std::vector<std::size_t>& departures) {
  constexpr double rounding = 1e-12;
  for (std::size_t chain = 0; chain < departures.size(); ++chain) {
    bool left = false;
    for (std::size_t i = 0; i < elements && !left; ++i)
      left = std::abs(draws.z(i).last(departures.size())[chain] - starts.z(i)[chain]) > rounding;
    if (left) ++departures[chain];
  }
}

/// Appends the last `count` values of each element among `states`, which has `width` of each. Chains that
/// share their random numbers may merge, and then count once.
void add_ends(const Statistics& statistics, const double* states, std::size_t width, std::size_t count,
              std::vector<std::vector<double>>& ends) {
  ends.resize(statistics.elements);
  std::set<std::vector<double>> seen;
  for (std::size_t chain = width - count; chain < width; ++chain) {
    std::vector<double> end;
    for (std::size_t i = 0; i < ends.size(); ++i)
      end.push_back(states[statistics.quantities[i].source * width + chain]);
    if (std::ranges::none_of(end, [](double x) { return std::isnan(x); }) && !seen.insert(end).second)
      continue;
    for (std::size_t i = 0; i < ends.size(); ++i) ends[i].push_back(end[i]);
  }
}

/// Starts the batch's chains again and again, and measures what follows.
Replicate measure(const Trial& trial, models::ChainBatch& batch, const Schedule& schedule, Seed seed,
                  const models::Start* fixed) {
  const ExactDraws& exact = trial.exact;
  const Statistics& statistics = trial.statistics;
  const std::size_t size = exact.model().state_size();
  const std::size_t chains = batch.batch().chains;
  const bool buffered = chains <= most_chains_buffered;
  const std::size_t together = buffered ? schedule.measured : 1;
  const std::size_t exact_together = buffered ? schedule.exact_draws : 1;
  const std::size_t width = chains * together;
  const std::size_t exact_width = chains * exact_together;
  const auto measured = static_cast<double>(chains * schedule.measured * schedule.starts);
  Meter of_starts(exact, statistics, chains);
  Meter of_chains(exact, statistics, width);
  Meter of_exact(exact, statistics, exact_width);
  simd::Buffer buffer(size * width);
  simd::Buffer exact_draws(size * exact_width);
  formula::Tape draw_exactly(exact.draw(), exact_width);
  Stream stream(seed.derive("exact"));

  Replicate result;
  Jumps jumps(statistics.elements, width);
  const bool may_swap = trial.chains > 1 && (trial.sampler.foreign || trial.sampler.population);
  SharedJumps shared_jumps(may_swap ? statistics.elements : 0, chains);
  result.departures.resize(may_swap ? chains : 0);
  for (std::size_t start = 0; start < schedule.starts; ++start) {
    try {
      batch.restart(fixed != nullptr ? *fixed : trial.exact_start, 0);
    } catch (const Error&) {
      // Simulated data may rule a fixed point out.
      if (fixed != nullptr) return {};
      throw;
    }
    of_starts.add(batch.batch().state.data());
    jumps.start_from(of_starts);
    shared_jumps.start_from(of_starts);
    batch.advance(schedule.burn_in);
    const double* draws = nullptr;
    for (std::size_t taken = 0; taken < schedule.measured; taken += together) {
      draws = take_draws(batch, together, schedule.thin * draws_after_start / schedule.measured, buffer);
      of_chains.add(draws);
      jumps.add(of_chains);
      shared_jumps.add(of_chains);
    }
    count_departures(of_starts, of_chains, statistics.elements, result.departures);
    for (std::size_t taken = 0; taken < schedule.exact_draws; taken += exact_together) {
      draw_exactly.run({}, {exact_draws.data()}, &stream);
      of_exact.add(exact_draws.data());
    }
    if (fixed == nullptr) continue;
    add_ends(statistics, draws, width, chains, result.ends);
    add_ends(statistics, exact_draws.data(), exact_width, chains, result.exact_ends);
  }
  result.of_chains = of_chains.means();
  result.of_starts = of_starts.means();
  result.of_exact = of_exact.means();
  result.squared_jumps = jumps.mean_squares(measured);
  result.shared_jumps = shared_jumps.mean_squares(measured);
  result.rounds = schedule.starts;
  result.starts = chains * schedule.starts;
  result.share_outside = static_cast<double>(of_chains.outside()) / measured;
  return result;
}

}  // namespace

Replicate Trial::run(const Schedule& schedule, Seed seed, const models::Start* fixed) const {
  models::ChainBatch batch(exact_start, sampler, 0, chains, seed.derive("chains"));
  batch.advance(warmup);
  constexpr std::size_t smallest_crowd = 128;
  const std::size_t starts = chains * schedule.starts;
  const auto shared =
      fixed == nullptr && starts >= smallest_crowd ? models::for_crowd(batch.kernel()) : std::nullopt;
  if (!shared) return measure(*this, batch, schedule, seed, fixed);

  // The starts are independent given the warm-up, so a crowd may take them side by side.
  constexpr std::size_t numbers_in_array = 2048;
  constexpr std::size_t vector = Crowd::block;
  const std::size_t most = std::max(smallest_crowd, numbers_in_array / shared->widest);
  Schedule rounds = schedule;
  rounds.starts = (starts + most - 1) / most;
  const std::size_t vectors = (starts + rounds.starts * vector - 1) / (rounds.starts * vector);
  models::ChainBatch crowd(exact_start, *shared, 0, vectors * vector, seed.derive("crowd"));
  return measure(*this, crowd, rounds, seed, nullptr);
}

}  // namespace mixwell::invariance
