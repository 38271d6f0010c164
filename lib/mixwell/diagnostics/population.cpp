#include "mixwell/diagnostics/population.h"

#include <algorithm>
#include <cmath>

#include "mixwell/diagnostics/analysis.h"
#include "mixwell/diagnostics/diagnostics.h"
#include "mixwell/diagnostics/inverse_cdf.h"

namespace mixwell::diagnostics {
namespace {

/// The variance of one value, over that of the mean of all.
double ess_of_average(Chains walkers) {
  std::vector<double> averages(walkers.length());
  for (std::size_t walker = 0; walker < walkers.count; ++walker) {
    for (std::size_t t = 0; t < averages.size(); ++t)
      averages[t] += walkers[walker][t] / static_cast<double>(walkers.count);
  }
  const double ratio = Analysis(walkers).sd() / mcse_mean({averages});
  const auto draws = static_cast<double>(walkers.draws.size());
  return least(ratio * ratio, draws * std::log10(draws));
}

template <class Function>
double ess_of_average(Chains walkers, Function function) {
  std::vector<double> values(walkers.draws.size());
  std::ranges::transform(walkers.draws, values.begin(), function);
  return ess_of_average({values, walkers.count});
}

}  // namespace

double ess_bulk_population(Chains walkers) {
  const std::vector<double> ranks = average_ranks(walkers.draws);
  if (ranks.empty() || std::isnan(ranks[0])) return undefined;
  const auto count = static_cast<double>(ranks.size());
  return ess_of_average({ranks, walkers.count},
                        [&](double rank) { return normal_quantile((rank - 0.375) / (count + 0.25)); });
}

double ess_tail_population(Chains walkers) {
  Analysis analysis(walkers);
  const auto ess_at = [&](double probability) {
    const double level = analysis.quantile_value(probability);
    return ess_of_average(walkers, [&](double draw) { return draw <= level ? 1.0 : 0.0; });
  };
  return least(ess_at(tail_probability), ess_at(1 - tail_probability));
}

double ess_square_population(Chains walkers) {
  const double mean = Analysis(walkers).mean();
  return ess_of_average(walkers, [&](double draw) { return (draw - mean) * (draw - mean); });
}

}  // namespace mixwell::diagnostics
