#include "mixwell/diagnostics/findings/traces.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "mixwell/diagnostics/diagnostics.h"

namespace mixwell::diagnostics {
namespace {

using Values = std::span<const double>;

double mean_of(Values values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// The range of the last `count` draws of all chains.
std::pair<double, double> range_of_last(Chains chains, std::size_t count) {
  std::pair range(HUGE_VAL, -HUGE_VAL);
  for (std::size_t c = 0; c < chains.count; ++c) {
    const auto [low, high] = std::ranges::minmax(chains[c].last(count));
    range = {std::min(range.first, low), std::max(range.second, high)};
  }
  return range;
}

/// The chains whose first draw is far outside the range of the second halves. The longer the tails, the
/// farther it must be: by half the range for a normal law, and by about a hundred ranges for a Cauchy.
std::vector<std::size_t> far_starts(Chains chains, const Summary& summary) {
  const auto [low, high] = range_of_last(chains, chains.length() / 2);
  const double tails = (high - low) / (summary.q95.value - summary.q5.value);
  constexpr double normal_tails = 2;  // a normal sample's range over that of its middle 90%, roughly
  constexpr double ess_for_one_range = 200;
  constexpr double least_ranges = 0.5;
  constexpr double most_ranges = 2;
  // Few effective draws show little of their range.
  const double least = std::clamp(ess_for_one_range / summary.ess_bulk, least_ranges, most_ranges);
  const double margin = (high - low) * std::max(least, tails - normal_tails);
  std::vector<std::size_t> found;
  for (std::size_t c = 0; c < chains.count && high > low; ++c) {
    if (chains[c][0] < low - margin || chains[c][0] > high + margin) found.push_back(c);
  }
  return found;
}

/// The chains whose first tenth differs in level from the second halves, after Geweke (1992). Draws count
/// only as far as the 5% and 95% quantiles, so that a long tail raises no alarm.
std::vector<std::size_t> shifted_starts(Chains chains, const Summary& summary) {
  const std::size_t early = chains.length() / 10;
  const std::size_t late = chains.length() / 2;
  const auto clipped = [&](Values draws, std::vector<double>& all) {
    for (const double x : draws)
      all.push_back((std::clamp(x, summary.q5.value, summary.q95.value) - summary.q50.value) /
                    (summary.q95.value - summary.q5.value));
  };
  std::vector<double> starts;
  std::vector<double> ends;
  for (std::size_t c = 0; c < chains.count; ++c) {
    clipped(chains[c].first(early), starts);
    clipped(chains[c].last(late), ends);
  }
  const Chains settled{ends, chains.count};
  const double ess = ess_mean(settled);
  constexpr double fewest = 50;
  if (!(ess > fewest)) return {};
  const double time = std::max(1.0, static_cast<double>(ends.size()) / ess);
  const double variance = variance_parts(settled, Split::halves).pooled;
  const double level = mean_of(ends);
  constexpr double standard_errors = 6;
  constexpr double skew_allowance = 2;
  // The level of few effective draws is far from normal, which the last term allows for.
  const auto is_shifted = [&](Values start) {
    const double effective = static_cast<double>(start.size()) / time;
    return std::abs(mean_of(start) - level) >
           standard_errors * std::sqrt(variance * (1 / effective + 1 / ess)) + skew_allowance / effective;
  };
  const bool together = is_shifted(starts);
  std::vector<std::size_t> found;
  for (std::size_t c = 0; c < chains.count; ++c) {
    if (together || is_shifted(Chains{starts, chains.count}[c])) found.push_back(c);
  }
  return found;
}

/// The first draw that lies across the median of the second half from the first, or on it.
std::size_t first_crossing(Values chain) {
  const double median = quantile(chain.last(chain.size() / 2), 0.5);
  const bool from_below = chain[0] < median;
  return std::ranges::find_if(chain, [&](double x) { return from_below ? x >= median : x <= median; }) -
         chain.begin();
}

/// The log of the chance that a chain keeps `value` throughout, from how readily the others leave it.
double log_chance_of_staying(Chains chains, const std::vector<std::size_t>& still, double value) {
  double visits = 0;
  double departures = 0;
  for (std::size_t c = 0; c < chains.count; ++c) {
    if (std::ranges::binary_search(still, c)) continue;
    const Values chain = chains[c];
    for (std::size_t t = 1; t < chain.size(); ++t) {
      visits += chain[t - 1] == value ? 1 : 0;
      departures += chain[t - 1] == value && chain[t] != value ? 1 : 0;
    }
  }
  return visits == 0 ? -HUGE_VAL
                     : static_cast<double>(chains.length() - 1) * std::log1p(-departures / visits);
}

}  // namespace

std::size_t burn_in_of(Chains chains, const Summary& summary) {
  constexpr std::size_t shortest = 40;
  if (chains.length() < shortest || summary.nans + summary.infinities > 0 ||
      !(summary.q95.value > summary.q5.value))
    return 0;
  std::vector<std::size_t> unsettled = far_starts(chains, summary);
  // A shift that could be shown lifts R-hat at least this far.
  constexpr double raised_rhat = 1.004;
  if (unsettled.empty() && summary.rhat_bulk > raised_rhat) unsettled = shifted_starts(chains, summary);
  std::size_t longest = 0;
  for (const std::size_t c : unsettled) longest = std::max(longest, first_crossing(chains[c]));
  return longest;
}

std::vector<std::size_t> stuck_chains(Chains chains, const Summary& summary) {
  // Rare events come in bursts, so the chance is only a rough one, and must be tiny.
  constexpr double tiny_chance = 1e-9;
  const double limit = std::log(tiny_chance / static_cast<double>(chains.count));
  std::map<double, bool> is_stuck;
  std::vector<std::size_t> stuck;
  for (const std::size_t c : summary.stuck_chains) {
    constexpr std::size_t most_values = 100;  // so many are not those of a discrete variable
    const auto [entry, is_new] = is_stuck.try_emplace(chains[c][0], true);
    if (is_new && is_stuck.size() <= most_values)
      entry->second = log_chance_of_staying(chains, summary.stuck_chains, chains[c][0]) < limit;
    if (entry->second) stuck.push_back(c);
  }
  return stuck;
}

std::size_t exceptions_in(Chains chains, const Summary& summary) {
  if (summary.q5.value != summary.q95.value) return 0;
  return chains.draws.size() - std::ranges::count(chains.draws, summary.q50.value);
}

bool goes_one_way(Chains chains) {
  constexpr std::size_t fewest_moves = 20;
  for (std::size_t c = 0; c < chains.count; ++c) {
    const Values chain = chains[c];
    if (!std::ranges::is_sorted(chain) && !std::ranges::is_sorted(chain, std::greater())) return false;
    std::size_t moves = 0;
    for (std::size_t t = 1; t < chain.size(); ++t) moves += std::abs(chain[t] - chain[t - 1]) > 0 ? 1 : 0;
    if (moves < fewest_moves) return false;
  }
  return true;
}

}  // namespace mixwell::diagnostics
