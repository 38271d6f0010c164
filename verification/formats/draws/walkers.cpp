#include "verification/formats/draws/walkers.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "mixwell/diagnostics/diagnostics.h"
#include "mixwell/error.h"

namespace mixwell {
namespace {

constexpr std::size_t most_walkers = 2048;
constexpr std::size_t fewest_steps = 8;

/// Whether each draw is above the median, so that no outlier counts for much. Empty if few are.
std::vector<double> sides_of(std::span<const double> draws) {
  const double median = diagnostics::quantile(draws, 0.5);
  std::vector<double> sides(draws.size());
  std::ranges::transform(draws, sides.begin(), [&](double x) { return x > median ? 1.0 : 0.0; });
  if (5 * std::reduce(sides.begin(), sides.end()) < static_cast<double>(sides.size())) sides.clear();
  return sides;
}

/// The lag at which the draws are much more alike than at any shorter one, or 1. The autocorrelations of a
/// reversible chain are no larger in size than that at lag 2, so from lag 3 on they show no such peak.
std::size_t period_of(const std::vector<double>& sides) {
  std::vector<std::size_t> lags(std::min(most_walkers, sides.size() / fewest_steps) + 1);
  std::iota(lags.begin(), lags.end(), 0);
  const std::vector<double> correlations = diagnostics::autocorrelation({sides}, lags);
  const double noise = 7 / std::sqrt(static_cast<double>(sides.size()));
  double highest = 0;
  for (std::size_t lag = 1; lag < lags.size(); ++lag) {
    const double rise = correlations[lag] - highest;
    if (lag > 2 && rise > noise * std::sqrt(1 - highest) && rise > 0.1 * (1 - highest)) return lag;
    highest = std::max(highest, std::abs(correlations[lag]));
  }
  return 1;
}

/// Looks at the end of the first chain, in the first variable that can tell.
std::size_t walkers_in(const DrawsPart& part) {
  constexpr std::size_t most_tries = 8;
  const std::vector<Variable>& variables = part.draws.variables;
  const std::size_t length = part.lengths.front();
  for (const Variable& variable : std::span(variables).first(std::min(most_tries, variables.size()))) {
    const std::vector<double> sides = sides_of(
        std::span(variable.values).first(length).last(std::min(length, most_walkers * fewest_steps)));
    if (!sides.empty()) return period_of(sides);
  }
  return 1;
}

}  // namespace

void separate_walkers(DrawsPart& part, std::optional<std::size_t> walkers) {
  Draws& draws = part.draws;
  // A Hamiltonian sampler is no ensemble.
  const std::size_t count = walkers ? *walkers : draws.divergent.empty() ? walkers_in(part) : 1;
  if (count == 1) return;
  if (!walkers) {
    if (std::ranges::min(part.lengths) < count) return;
    draws.warnings.push_back(
        fmt::format("Each row is like the one {0} rows above it, and unlike its neighbours: {0} walkers are "
                    "interleaved, as in "
                    "emcee's flat chain. As one chain they would seem to mix far better than they do, so "
                    "they were read as "
                    "{0} chains. Confirm that with --walkers {0}, or undo it with --walkers 1.",
                    count));
  }
  std::vector<std::size_t> places;
  std::vector<std::size_t> lengths;
  std::vector<std::string> origins;
  for (std::size_t c = 0, start = 0; c < draws.chains; start += part.lengths[c++]) {
    const std::size_t steps = part.lengths[c] / count;
    const std::size_t spare = part.lengths[c] % count;
    if (walkers && spare > 0) {
      fail("{}: {} draws do not make {} walkers of equal length; check --walkers", draws.origins[c],
           part.lengths[c], count);
    }
    for (std::size_t w = 0; w < count; ++w) {
      for (std::size_t t = 0; t < steps; ++t) places.push_back(start + spare + t * count + w);
      lengths.push_back(steps);
      origins.push_back(fmt::format("{} (walker {})", draws.origins[c], w + 1));
    }
    if (spare > 0)
      draws.notes.push_back(
          fmt::format("{}: left out the first {}, which make no whole step", draws.origins[c], spare));
  }
  part.select(places);
  part.lengths = std::move(lengths);
  draws.origins = std::move(origins);
  draws.chains *= count;
  draws.max_depths.clear();
}

}  // namespace mixwell
