#include "verification/comparison/observation.h"

#include <cmath>

#include "mixwell/diagnostics/analysis.h"
#include "mixwell/diagnostics/averages.h"
#include "mixwell/diagnostics/population.h"

namespace mixwell::comparison {
namespace {

using diagnostics::Chains;
using diagnostics::least;
using simd::each;
using simd::Op;

constexpr std::array observed_numbers{&Observation::warmup_cost,
                                      &Observation::sampling_cost,
                                      &Observation::cost,
                                      &Observation::warmup_seconds,
                                      &Observation::sampling_seconds,
                                      &Observation::seconds,
                                      &Observation::ess_bulk,
                                      &Observation::ess_tail,
                                      &Observation::ess_square,
                                      &Observation::ess_least,
                                      &Observation::rhat,
                                      &Observation::divergent,
                                      &Observation::cost_to_small_error,
                                      &Observation::final_error,
                                      &Observation::log_density,
                                      &Observation::log_density_variance,
                                      &Observation::free_share};
constexpr std::array observed_lists{
    &Observation::means,         &Observation::squares, &Observation::products, &Observation::surely_below,
    &Observation::perhaps_below, &Observation::spent,   &Observation::errors,   &Observation::imbalances};

double total_of(std::span<const double> values) {
  double total = 0;
  simd::Loop(Op::sum, {values.size(), 1}, &total, each(values.data()))();
  return total;
}

double mean_product(std::span<const double> a, std::span<const double> b) {
  double total = 0;
  simd::Loop(Op::dot, {a.size(), 1}, &total, each(a.data()), each(b.data()))();
  return total / static_cast<double>(a.size());
}

/// out = values `op` number. It may work in place.
void combine(std::span<const double> values, Op op, double number, std::span<double> out) {
  simd::Loop(op, {values.size(), 1}, out.data(), each(values.data()), simd::everywhere(&number))();
}

/// An iteration that never calls the target, such as a Gibbs sweep, costs one.
double charged(std::span<const double> evaluations, std::size_t iterations) {
  double total = 0;
  for (const double calls : evaluations) total += std::max(calls, static_cast<double>(iterations));
  return total;
}

void add_costs(Observation& seen, const StoredDraws& draws, const models::Lengths& lengths) {
  seen.warmup_cost = charged(draws.warmup_evaluations, lengths.warmup);
  seen.sampling_cost = charged(draws.evaluations, lengths.thin);
  seen.cost = seen.warmup_cost + seen.sampling_cost;
  seen.free_share = 1 - total_of(draws.evaluations) / seen.sampling_cost;
  if (draws.seconds.empty()) return;
  seen.warmup_seconds = total_of(draws.warmup_seconds);
  seen.sampling_seconds = total_of(draws.seconds);
  seen.seconds = seen.warmup_seconds + seen.sampling_seconds;
}

/// The two shares differ by the reference's error, and by the draws of a discrete variable that tie with it.
void add_shares(Observation& seen, std::span<const double> values, const Measured& quantile,
                std::span<double> scratch) {
  const auto share = [&](Op comparison, double bound) {
    combine(values, comparison, bound, scratch);
    return total_of(scratch) / static_cast<double>(values.size());
  };
  seen.surely_below.push_back(share(Op::less, quantile.value - reference_errors * quantile.error_down));
  seen.perhaps_below.push_back(share(Op::less_equal, quantile.value + reference_errors * quantile.error_up));
}

void add_mixing(Observation& seen, Chains chains, bool population, diagnostics::Analysis& analysis) {
  analysis.reset(chains);
  const double folded = analysis.folded_scores().rhat();
  const diagnostics::Pieces& scores = analysis.scores();
  seen.rhat = -least(-seen.rhat, -std::fmax(scores.rhat(), folded));
  if (population) {
    seen.ess_bulk = least(seen.ess_bulk, ess_bulk_population(chains));
    seen.ess_tail = least(seen.ess_tail, ess_tail_population(chains));
    seen.ess_square = least(seen.ess_square, ess_square_population(chains));
    return;
  }
  seen.ess_bulk = least(seen.ess_bulk, scores.ess());
  for (const double probability : {diagnostics::tail_probability, 1 - diagnostics::tail_probability})
    seen.ess_tail = least(seen.ess_tail, analysis.quantile(probability).ess);
  seen.ess_square = least(seen.ess_square, analysis.squared_deviations().ess());
}

/// `values` are one standardised variable's, a chain after another. It squares them.
void add_errors(Observation& seen, std::span<double> values, const Answer& truth,
                const models::Lengths& lengths) {
  const std::vector<std::size_t> counts = checkpoints(lengths);
  const std::vector<double> means = diagnostics::running_means({values, lengths.chains}, counts);
  for (double& value : values) value *= value;
  const std::vector<double> squares = diagnostics::running_means({values, lengths.chains}, counts);
  seen.errors.resize(counts.size());
  for (std::size_t k = 0; k < counts.size(); ++k) {
    const double excess = squares[k] - 1;
    seen.errors[k] =
        std::max({seen.errors[k], means[k] * means[k], excess * excess / (kurtosis_of(truth) - 1)});
  }
}

}  // namespace

std::vector<double> Observation::flattened() const {
  std::vector<double> values;
  values.reserve(observed_numbers.size());
  for (const auto member : observed_numbers) values.push_back(this->*member);
  for (const auto member : observed_lists) {
    const std::vector<double>& list = this->*member;
    values.push_back(static_cast<double>(list.size()));
    values.insert(values.end(), list.begin(), list.end());
  }
  return values;
}

Observation Observation::from_flattened(std::span<const double> values) {
  Observation seen;
  auto next = values.begin();
  for (const auto member : observed_numbers) seen.*member = *next++;
  for (const auto member : observed_lists) {
    const auto size = static_cast<std::ptrdiff_t>(*next++);
    (seen.*member).assign(next, next + size);
    next += size;
  }
  return seen;
}

Observation observe(const StoredDraws& draws, const Problem& target, const models::Lengths& lengths,
                    bool population) {
  if (!std::isfinite(simd::largest_size(draws.variables))) fail("it returned draws that are NaN or infinite");
  const std::size_t count = lengths.chains * lengths.draws;
  const auto column = [&](std::size_t i) { return draws.variables.subspan(i * count, count); };
  Observation seen{.ess_bulk = HUGE_VAL, .ess_tail = HUGE_VAL, .ess_square = HUGE_VAL, .rhat = 0};
  add_costs(seen, draws, lengths);
  if (!draws.divergent.empty()) seen.divergent = total_of(draws.divergent) / static_cast<double>(count);
  simd::Buffer by_chain(count);
  for (const KnownQuantile& quantile : known_quantiles(target))
    add_shares(seen, column(quantile.variable), quantile.measured, by_chain);

  // Its table of normal scores serves the next replicate too.
  thread_local diagnostics::Analysis analysis;
  for (std::size_t i = 0; i < target.variables.size(); ++i) {
    const std::span<double> values = column(i);
    if (target.knows(i)) {
      combine(values, Op::subtract, mean_in(target.reference[i]).value, values);
      combine(values, Op::divide, sd_in(target.reference[i]).value, values);
    }
    seen.means.push_back(total_of(values) / static_cast<double>(count));
    seen.squares.push_back(mean_product(values, values));
    if (!std::isfinite(seen.squares.back()))
      fail("it returned draws of {} so large that their squares overflow", target.variables[i]);
    for (std::size_t chain = 0; chain < lengths.chains; ++chain) {
      for (std::size_t draw = 0; draw < lengths.draws; ++draw)
        by_chain[chain * lengths.draws + draw] = values[draw * lengths.chains + chain];
    }
    add_mixing(seen, {by_chain, lengths.chains}, population, analysis);
    if (target.knows(i)) add_errors(seen, by_chain, target.reference[i], lengths);
  }
  seen.ess_least = least(least(seen.ess_bulk, seen.ess_tail), seen.ess_square);
  for (const auto& [i, j] : compared_pairs(target.variables.size()))
    seen.products.push_back(mean_product(column(i), column(j)));
  if (!target.has_reference()) return seen;

  double spent = seen.warmup_cost;
  std::size_t counted = 0;
  for (const std::size_t length : checkpoints(lengths)) {
    spent += charged(draws.evaluations.first(length * lengths.chains).subspan(counted), lengths.thin);
    counted = length * lengths.chains;
    seen.spent.push_back(spent);
  }
  seen.final_error = seen.errors.back();
  seen.cost_to_small_error = diagnostics::cost_to_reach(seen.spent, seen.errors, small_error);
  return seen;
}

std::vector<KnownQuantile> known_quantiles(const Problem& target) {
  constexpr std::array probabilities{0.05, 0.5, 0.95};
  constexpr std::size_t first = compared_statistics.size() - probabilities.size();
  std::vector<KnownQuantile> quantiles;
  for (std::size_t i = 0; i < target.reference.size(); ++i) {
    for (std::size_t k = 0; k < probabilities.size(); ++k) {
      if (const auto& known = target.reference[i].statistics[first + k])
        quantiles.push_back({i, compared_statistics[first + k], probabilities[k], *known});
    }
  }
  return quantiles;
}

std::vector<std::size_t> checkpoints(const models::Lengths& lengths) {
  constexpr int steps = 20;
  constexpr double too_few_for_a_small_error = 32;
  const double first = std::ceil(too_few_for_a_small_error / static_cast<double>(lengths.chains));
  const double growth = static_cast<double>(lengths.draws) / first;
  std::vector<std::size_t> counts;
  for (int step = 0; step <= steps; ++step)
    counts.push_back(std::lround(first * std::pow(growth, static_cast<double>(step) / steps)));
  counts.erase(std::unique(counts.begin(), counts.end()), counts.end());
  return counts;
}

}  // namespace mixwell::comparison
