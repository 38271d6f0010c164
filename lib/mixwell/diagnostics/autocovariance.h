#pragma once

#include <span>
#include <vector>

namespace mixwell::diagnostics {

/// The mean autocovariance, with divisor n, of centred series of one length. Lags are computed as they are
/// asked for, a few in a pass, until one Fourier transform for all of them is cheaper.
class Autocovariance {
 public:
  /// There must be at least one series, and they must outlive this.
  explicit Autocovariance(std::span<const std::span<const double>> series) : series_(series) {}

  /// `lag` is less than the length.
  [[nodiscard]] double at(std::size_t lag);

  /// Says that about `count` lags will be asked for in all.
  void expect_lags(std::size_t count);
  /// Says that lags will be asked for until the correlation, which has fallen to `correlation`, dies out.
  void expect_decay(std::size_t lag, double correlation);

 private:
  std::span<const std::span<const double>> series_;
  std::size_t first_lag_ = 0;
  std::vector<double> sums_;  // of products, from first_lag_ on
  bool transformed_ = false;
};

}  // namespace mixwell::diagnostics
