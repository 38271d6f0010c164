#include "mixwell/diagnostics/autocovariance.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <unsupported/Eigen/FFT>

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
  constexpr std::size_t lags_a_level = 32;  // what one level of the transform costs
  const std::size_t length = series_.front().size();
  if (!transformed_ && std::min(count, length) > lags_a_level * std::bit_width(length)) transform();
}

void Autocovariance::expect_decay(std::size_t lag, double correlation) {
  constexpr std::size_t interval = 32;
  if (transformed_ || lag == 0 || lag % interval != 0) return;
  // A geometric decay reaches the noise, near 1%, after this many times as many lags.
  const double factor = std::log(0.01) / std::log(std::clamp(correlation, 0.01, 0.9999));
  expect_lags(static_cast<std::size_t>(factor * static_cast<double>(lag)));
}

void Autocovariance::transform() {
  const std::size_t length = series_.front().size();
  std::vector<double> padded(std::bit_ceil(2 * length));  // so that no product wraps round
  const auto size = static_cast<Eigen::Index>(padded.size());
  std::vector<std::complex<double>> spectrum(padded.size() / 2 + 1);
  std::vector<double> power(spectrum.size());
  static thread_local Eigen::FFT<double> fft({}, Eigen::FFT<double>::HalfSpectrum);
  for (const std::span<const double> series : series_) {
    std::ranges::copy(series, padded.begin());
    fft.fwd(spectrum.data(), padded.data(), size);
    for (std::size_t k = 0; k < power.size(); ++k) {
      power[k] += spectrum[k].real() * spectrum[k].real() + spectrum[k].imag() * spectrum[k].imag();
    }
  }
  std::ranges::copy(power, spectrum.begin());
  fft.inv(padded.data(), spectrum.data(), size);
  sums_ = std::move(padded);
  first_lag_ = 0;
  transformed_ = true;
}

}  // namespace mixwell::diagnostics
