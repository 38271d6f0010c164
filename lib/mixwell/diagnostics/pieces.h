#pragma once

#include <vector>

#include "mixwell/diagnostics/chains.h"

namespace mixwell::diagnostics {

/// Chains or half chains, each less its mean. R-hat and ESS of any function of the draws come from these.
/// With no pieces, everything is undefined.
class Pieces {
 public:
  void clear();
  /// Centres `draws` in place and refers to them.
  void cut(std::span<double> draws, std::size_t chains, Split split);
  /// The same for whole chains about the mean of them all.
  void cut_about_common_mean(std::span<double> draws, std::size_t chains);

  [[nodiscard]] std::span<const std::span<const double>> series() const { return series_; }
  /// The autocovariance at lag 0.
  [[nodiscard]] double mean_square() const { return squares_ / count(); }

  [[nodiscard]] VarianceParts variance_parts() const;
  [[nodiscard]] double rhat() const;
  [[nodiscard]] double rhat_nested(std::size_t superchains) const;

  /// The autocorrelation time by Geyer's initial monotone sequence, no less than `least_time`.
  [[nodiscard]] double time() const;
  [[nodiscard]] double least_time() const;
  [[nodiscard]] double ess() const { return count() / time(); }
  /// The number of draws.
  [[nodiscard]] double count() const { return static_cast<double>(series_.size() * length()); }

 private:
  [[nodiscard]] std::size_t length() const { return series_.empty() ? 0 : series_.front().size(); }

  std::vector<std::span<const double>> series_;
  std::vector<double> means_;
  double squares_ = 0;
};

}  // namespace mixwell::diagnostics
