#include "mixwell/diagnostics/summary.h"

#include <algorithm>
#include <cmath>

namespace mixwell::diagnostics {
namespace {

bool is_constant(std::span<const double> draws) {
  return draws.size() > 1 && std::ranges::adjacent_find(draws, std::not_equal_to()) == draws.end();
}

}  // namespace

Summary summarise(Chains chains, Analysis& workspace, std::size_t superchains) {
  workspace.reset(chains);
  Summary summary;
  if (!workspace.all_finite()) {
    summary.nans = std::ranges::count_if(chains.draws, [](double x) { return std::isnan(x); });
    summary.infinities = std::ranges::count_if(chains.draws, [](double x) { return std::isinf(x); });
  }
  summary.constant = is_constant(chains.draws);
  for (std::size_t c = 0; c < chains.count && !summary.constant; ++c) {
    if (is_constant(chains[c])) summary.stuck_chains.push_back(c);
  }

  summary.mean = workspace.mean();
  summary.sd = workspace.sd();
  summary.mcse_sd = workspace.mcse_sd();
  summary.q5 = workspace.quantile(tail_probability);
  summary.q50 = workspace.quantile(0.5);
  summary.q95 = workspace.quantile(1 - tail_probability);
  summary.ess_tail = least(summary.q5.ess, summary.q95.ess);

  const Pieces& whole = workspace.values(Split::no);
  summary.rhat_classical = whole.rhat();
  if (superchains > 0) summary.rhat_nested = whole.rhat_nested(superchains);

  const Pieces& halves = workspace.values(Split::halves);
  summary.rhat_basic = halves.rhat();
  summary.autocorrelation_time = halves.time();
  summary.ess_mean = halves.count() / summary.autocorrelation_time;
  summary.mcse_mean = summary.sd / std::sqrt(summary.ess_mean);
  summary.ess_capped = summary.autocorrelation_time == halves.least_time();

  const Pieces& scores = workspace.scores();
  const double bulk_time = scores.time();
  summary.rhat_bulk = scores.rhat();
  summary.ess_bulk = scores.count() / bulk_time;
  summary.ess_capped = summary.ess_capped || bulk_time == scores.least_time();

  summary.rhat_folded = workspace.folded_scores().rhat();
  summary.rhat = std::fmax(summary.rhat_bulk, summary.rhat_folded);
  return summary;
}

Summary summarise(Chains chains) {
  Analysis workspace;
  return summarise(chains, workspace);
}

}  // namespace mixwell::diagnostics
