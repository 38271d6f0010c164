#pragma once

#include <vector>

#include "mixwell/samplers/kernel.h"

namespace mixwell {

/// The Metropolis test for a batch of chains, without a branch. A ratio that is NaN or infinite rejects.
class Acceptance {
 public:
  explicit Acceptance(std::size_t chains);

  /// From now on, an accepted chain's `elements` values in `current` are replaced by those in `proposed`.
  void keep(std::size_t elements, double* current, const double* proposed);

  /// The caller writes each chain's log acceptance ratio here before `decide`.
  [[nodiscard]] double* log_ratio() { return log_ratio_.data(); }

  void decide(Stream& stream) {
    stream.fill(Variate::exponential, thresholds_);
    for (const simd::Loop& loop : loops_) loop();
  }

  /// Knows `accepted` and `accept_prob`.
  const double* statistic(Statistic which);

 private:
  simd::Buffer log_ratio_, thresholds_, accepted_, probability_;
  std::vector<simd::Loop> loops_;
  simd::Loop exponentiate_;
};

}  // namespace mixwell
