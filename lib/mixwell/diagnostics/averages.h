#pragma once

// Plain averages over chains. Nothing is centred or divided by an estimate, so they have no bias.

#include <vector>

#include "mixwell/diagnostics/chains.h"

namespace mixwell::diagnostics {

/// The mean over all t of x[t] (x[t + first] + ... + x[t + last]). For stationary chains with a mean of 0, it
/// is a sum of autocovariances.
[[nodiscard]] double mean_lag_products(Chains chains, std::size_t first, std::size_t last);

/// The mean of every chain's first n draws, for each of a rising list of n.
[[nodiscard]] std::vector<double> running_means(Chains chains, std::span<const std::size_t> lengths);

}  // namespace mixwell::diagnostics
