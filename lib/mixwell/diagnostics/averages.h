#pragma once

// Plain averages over chains. Nothing is centred or divided by an estimate, so they have no bias.

#include <vector>

#include "mixwell/diagnostics/chains.h"
#include "mixwell/simd/loop.h"

namespace mixwell::diagnostics {

/// The mean over all t of x[t] (x[t + first] + ... + x[t + last]). For stationary chains with a mean of 0, it
/// is a sum of autocovariances.
/// `x` is indexed [draw][chain], as a run stores it.
[[nodiscard]] double mean_lag_products(simd::Grid draws, const double* x, std::size_t first,
                                       std::size_t last);

/// The mean of every chain's first n draws, for each of a rising list of n.
[[nodiscard]] std::vector<double> running_means(Chains chains, std::span<const std::size_t> lengths);

/// The cost from which the error stays below `level`: along a line, on log scales, from the last error that
/// is not below it to the next. NaN if there is no next.
[[nodiscard]] double cost_to_reach(std::span<const double> costs, std::span<const double> errors,
                                   double level);

}  // namespace mixwell::diagnostics
