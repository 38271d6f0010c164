#pragma once

#include <span>
#include <vector>

namespace mixwell::simd {

/// For every lag below their common length, the sum over the series and over t of x[t] * x[t + lag].
[[nodiscard]] std::vector<double> all_lagged_products(std::span<const std::span<const double>> series);

}  // namespace mixwell::simd
