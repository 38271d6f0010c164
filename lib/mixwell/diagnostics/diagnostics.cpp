#include "mixwell/diagnostics/diagnostics.h"

#include <algorithm>
#include <cmath>

#include "mixwell/diagnostics/analysis.h"
#include "mixwell/diagnostics/autocovariance.h"

namespace mixwell::diagnostics {

VarianceParts variance_parts(Chains chains, Split split) { return Analysis(chains).variance_parts(split); }

double rhat_classical(Chains chains) { return Analysis(chains).values(Split::no).rhat(); }
double rhat_basic(Chains chains) { return Analysis(chains).values(Split::halves).rhat(); }
double rhat_bulk(Chains chains) { return Analysis(chains).scores().rhat(); }
double rhat_folded(Chains chains) { return Analysis(chains).folded_scores().rhat(); }

double rhat(Chains chains) {
  Analysis analysis(chains);
  const double bulk = analysis.scores().rhat();
  return std::fmax(bulk, analysis.folded_scores().rhat());
}

double rhat_nested(Chains chains, std::size_t superchains) {
  return Analysis(chains).values(Split::no).rhat_nested(superchains);
}

double ess_mean(Chains chains) { return Analysis(chains).values(Split::halves).ess(); }
double ess_bulk(Chains chains) { return Analysis(chains).scores().ess(); }
double ess_square(Chains chains) { return Analysis(chains).squared_deviations().ess(); }
double ess_quantile(Chains chains, double probability) { return Analysis(chains).quantile(probability).ess; }

double ess_tail(Chains chains) {
  Analysis analysis(chains);
  const double lower = analysis.quantile(tail_probability).ess;
  return least(lower, analysis.quantile(1 - tail_probability).ess);
}

double mcse_mean(Chains chains) {
  Analysis analysis(chains);
  const double ess = analysis.values(Split::halves).ess();
  return analysis.sd() / std::sqrt(ess);
}

double mcse_sd(Chains chains) { return Analysis(chains).mcse_sd(); }
double mcse_quantile(Chains chains, double probability) {
  Analysis analysis(chains);
  return analysis.mcse_quantile(probability, analysis.quantile(probability).ess);
}

std::vector<double> autocorrelation(Chains chains, std::span<const std::size_t> lags) {
  std::vector<double> correlations(lags.size(), undefined);
  Analysis analysis(chains);
  const Pieces& pieces = analysis.about_common_mean();
  if (pieces.series().empty()) return correlations;
  Autocovariance covariance(pieces.series());
  covariance.expect_lags(lags.size());
  for (std::size_t i = 0; i < lags.size(); ++i) {
    if (lags[i] < chains.length()) correlations[i] = covariance.at(lags[i]) / pieces.mean_square();
  }
  return correlations;
}

double autocorrelation_time(Chains chains) { return Analysis(chains).values(Split::halves).time(); }

double geyer_time(Chains chains) {
  Analysis analysis(chains);
  const Pieces& pieces = analysis.about_common_mean();
  if (pieces.series().empty() || pieces.mean_square() == 0 || chains.length() < 2) return undefined;
  Autocovariance covariance(pieces.series());
  double time = -1;
  for (std::size_t lag = 0; lag + 1 < chains.length(); lag += 2) {
    const double even = covariance.at(lag);
    const double pair = (even + covariance.at(lag + 1)) / pieces.mean_square();
    if (pair <= 0) break;
    time += 2 * pair;
    covariance.expect_decay(lag, pair / 2);
  }
  return time;
}

double ess_geyer(Chains chains) { return static_cast<double>(chains.draws.size()) / geyer_time(chains); }

std::vector<double> average_ranks(std::span<const double> values) {
  std::vector<double> ranks(values.size(), undefined);
  if (std::ranges::any_of(values, [](double x) { return std::isnan(x); })) return ranks;
  Ranking ranking;
  ranking.sort(values);
  ranking.write_ranks(ranks);
  return ranks;
}

double quantile(std::span<const double> values, double probability) {
  return Analysis({values}).quantile_value(probability);
}

double median(Chains chains) { return quantile(chains.draws, 0.5); }

double ebfmi(std::span<const double> energy) {
  const double largest = simd::largest_size(energy);
  if (!std::isfinite(largest)) return undefined;
  const auto [steps, deviations] = simd::squared_steps_and_deviations(energy, scale_for(largest));
  return steps / deviations;
}

}  // namespace mixwell::diagnostics
