#include "mixwell/diagnostics/summary.h"

#include <algorithm>
#include <cmath>

namespace mixwell::diagnostics {
namespace {

bool is_constant(std::span<const double> draws) {
  return draws.size() > 1 && std::ranges::adjacent_find(draws, std::not_equal_to()) == draws.end();
}

void add_faults(Chains chains, const Analysis& analysis, Summary& summary) {
  if (!analysis.all_finite()) {
    summary.nans = std::ranges::count_if(chains.draws, [](double x) { return std::isnan(x); });
    summary.infinities = std::ranges::count_if(chains.draws, [](double x) { return std::isinf(x); });
  }
  summary.constant = is_constant(chains.draws);
  for (std::size_t c = 0; c < chains.count && !summary.constant; ++c) {
    if (is_constant(chains[c])) summary.stuck_chains.push_back(c);
  }
}

// These two return whether their ESS was capped.
bool add_ranks(Analysis& analysis, Summary& summary) {
  summary.rhat_folded = analysis.folded_scores().rhat();
  const Pieces& scores = analysis.scores();
  const double time = scores.time();
  summary.rhat_bulk = scores.rhat();
  summary.rhat = std::fmax(summary.rhat_bulk, summary.rhat_folded);
  summary.ess_bulk = scores.count() / time;
  return time == scores.least_time();
}

bool add_moments(Analysis& analysis, Summary& summary) {
  summary.mean = analysis.mean();
  summary.sd = analysis.sd();
  summary.mcse_sd = analysis.mcse_sd();
  const Pieces& halves = analysis.values(Split::halves);
  summary.rhat_basic = halves.rhat();
  summary.autocorrelation_time = halves.time();
  summary.ess_mean = halves.count() / summary.autocorrelation_time;
  summary.mcse_mean = summary.sd / std::sqrt(summary.ess_mean);
  return summary.autocorrelation_time == halves.least_time();
}

}  // namespace

Summary summarise(Chains chains, Analysis& workspace, std::size_t superchains, const Spread& spread) {
  workspace.reset(chains);
  Summary summary;
  add_faults(chains, workspace, summary);
  for (const Diagnostic& each : catalogue()) {
    if (each.shown != Shown::in_formulas) summary.further.emplace_back(&each, each.compute(chains));
  }
  const std::array quantiles{std::pair(tail_probability, &summary.q5), std::pair(0.5, &summary.q50),
                             std::pair(1 - tail_probability, &summary.q95)};
  std::array<bool, 2> capped{};
  const auto add_part = [&](std::size_t part, Analysis& analysis) {
    if (part < 2) {
      capped[part] = (part == 0 ? add_ranks : add_moments)(analysis, summary);
    } else {
      for (const auto& [probability, quantile] : quantiles) *quantile = analysis.quantile(probability);
    }
  };
  constexpr std::size_t parts = 3;
  if (spread == nullptr) {
    for (std::size_t part = 0; part < parts; ++part) add_part(part, workspace);
  } else {
    spread(parts, [&](std::size_t part) {
      if (part == 0) return add_part(part, workspace);
      Analysis own(chains);
      add_part(part, own);
    });
  }
  for (const auto& [probability, quantile] : quantiles)
    quantile->mcse = workspace.mcse_quantile(probability, quantile->ess);
  summary.ess_capped = capped[0] || capped[1];
  summary.ess_tail = least(summary.q5.ess, summary.q95.ess);
  if (superchains > 0) summary.rhat_nested = workspace.values(Split::no).rhat_nested(superchains);
  return summary;
}

Summary summarise(Chains chains) {
  Analysis workspace;
  return summarise(chains, workspace);
}

}  // namespace mixwell::diagnostics
