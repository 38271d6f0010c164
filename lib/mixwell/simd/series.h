#pragma once

// Sums over a series in time, as the diagnostics need them.

#include <array>
#include <span>

namespace mixwell::simd {

struct Centring {
  double mean;
  double sum_of_squares;  // about the mean; exactly 0 for a constant series
};

/// Subtracts its mean from a series that is not empty.
Centring centre(std::span<double> series);

/// NaN if any value is, or if there is none.
[[nodiscard]] double largest_size(std::span<const double> series);

/// For a series that is not empty, times `scale`: the sums of its squared steps and of its squared deviations
/// from its mean.
[[nodiscard]] std::array<double, 2> squared_steps_and_deviations(std::span<const double> series,
                                                                 double scale);

constexpr std::size_t lags_a_pass = 4;

/// The sums over t of series[t] * series[t + lag], for the lags from `first_lag` up.
[[nodiscard]] std::array<double, lags_a_pass> lagged_products(std::span<const double> series,
                                                              std::size_t first_lag);

}  // namespace mixwell::simd
