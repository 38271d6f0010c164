#pragma once

// Convergence diagnostics, as defined by Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021). Each is
// `undefined` (NaN) for draws that are constant, too few or hold a NaN. An infinite draw leaves only the
// quantiles and what rests on ranks. For several diagnostics of one variable, `summarise` shares the work.

#include <vector>

#include "mixwell/diagnostics/chains.h"

namespace mixwell::diagnostics {

[[nodiscard]] VarianceParts variance_parts(Chains chains, Split split);

/// Gelman and Rubin's statistic on whole chains, with no correction for degrees of freedom.
[[nodiscard]] double rhat_classical(Chains chains);
/// The same on half chains.
[[nodiscard]] double rhat_basic(Chains chains);
/// Split R-hat of the ranks' normal scores.
[[nodiscard]] double rhat_bulk(Chains chains);
/// The same for the distances from the median.
[[nodiscard]] double rhat_folded(Chains chains);
/// The larger of `rhat_bulk` and `rhat_folded`.
[[nodiscard]] double rhat(Chains chains);
/// For many short chains (Margossian et al. 2024). The chains form `superchains` equal groups, in order, and
/// those of a group began at one point. One draw a chain is enough.
[[nodiscard]] double rhat_nested(Chains chains, std::size_t superchains);

// An effective sample size is at most S log10(S), for S draws.
[[nodiscard]] double ess_mean(Chains chains);
[[nodiscard]] double ess_bulk(Chains chains);
/// Of the squared deviations from the mean.
[[nodiscard]] double ess_square(Chains chains);
[[nodiscard]] double ess_quantile(Chains chains, double probability);
/// The smaller of the effective sample sizes at the 5% and 95% quantiles.
[[nodiscard]] double ess_tail(Chains chains);

[[nodiscard]] double mcse_mean(Chains chains);
[[nodiscard]] double mcse_sd(Chains chains);
[[nodiscard]] double mcse_quantile(Chains chains, double probability);

/// Products within each chain, about the mean of all chains, with divisor n. Undefined from lag n on.
[[nodiscard]] std::vector<double> autocorrelation(Chains chains, std::span<const std::size_t> lags);
/// Draws for each effective draw of `ess_mean`.
[[nodiscard]] double autocorrelation_time(Chains chains);
/// Geyer's (1992) initial positive sequence on `autocorrelation`: no splitting, monotone step or cap.
[[nodiscard]] double geyer_time(Chains chains);
[[nodiscard]] double ess_geyer(Chains chains);

/// Ranks from 1; equal values share the mean of theirs.
[[nodiscard]] std::vector<double> average_ranks(std::span<const double> values);
/// Hyndman and Fan's type 7, the default of R and NumPy.
[[nodiscard]] double quantile(std::span<const double> values, double probability);
[[nodiscard]] double median(Chains chains);

/// The energy Bayesian fraction of missing information of one Hamiltonian chain (Betancourt 2016).
[[nodiscard]] double ebfmi(std::span<const double> energy);

}  // namespace mixwell::diagnostics
