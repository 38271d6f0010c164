#include "mixwell/diagnostics/autocovariance.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "mixwell/simd/fourier.h"
#include "mixwell/simd/series.h"

namespace mixwell::diagnostics {

double Autocovariance::at(std::size_t lag) {
  if (lag < first_lag_ || lag >= first_lag_ + sums_.size()) {
    first_lag_ = lag;
    sums_.assign(simd::lags_a_pass, 0);
    for (const std::span<const double> series : series_) {
      std::ranges::transform(sums_, simd::lagged_products(series, lag), sums_.begin(), std::plus());
    }
  }
  return sums_[lag - first_lag_] / static_cast<double>(series_.size() * series_.front().size());
}

void Autocovariance::expect_lags(std::size_t count) {
  constexpr std::size_t lags_a_level = 6;  // what one level of the transform costs
  const std::size_t length = series_.front().size();
  if (transformed_ || std::min(count, length) <= lags_a_level * std::bit_width(length)) return;
  sums_ = simd::all_lagged_products(series_);
  first_lag_ = 0;
  transformed_ = true;
}

void Autocovariance::expect_decay(std::size_t lag, double correlation) {
  constexpr std::size_t interval = 8;
  if (transformed_ || lag % interval != 2) return;
  // A geometric decay reaches the noise, near 1%, after this many times as many lags. The factor is at least
  // 1, so a slower decay too ends in the transform, and no series costs more than O(n log n).
  const double factor = std::log(0.01) / std::log(std::clamp(correlation, 0.01, 0.9999));
  expect_lags(static_cast<std::size_t>(factor * static_cast<double>(lag)));
}

}  // namespace mixwell::diagnostics
