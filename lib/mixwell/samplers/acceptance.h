#pragma once

#include <limits>
#include <vector>

#include "mixwell/samplers/kernel.h"

namespace mixwell {

/// The Metropolis test for a batch of chains. A ratio that is NaN or infinite rejects.
class Acceptance {
 public:
  explicit Acceptance(std::size_t chains);

  /// From now on, an accepted chain's `elements` values in `current` are replaced by those in `proposed`.
  void keep(std::size_t elements, double* current, const double* proposed);

  /// The caller writes each chain's log acceptance ratio here before `decide`.
  [[nodiscard]] double* log_ratio() { return log_ratio_.data(); }

  void decide(Stream& stream) {
    if (alone_) return decide_alone(stream);
    stream.fill(Variate::exponential, thresholds_);
    for (const simd::Loop& loop : loops_) loop();
  }

  /// Knows `accepted` and `accept_prob`.
  const double* statistic(Statistic which);

 private:
  struct Kept {
    std::size_t elements;
    double* current;
    const double* proposed;
  };

  /// With a branch, so that the processor can begin the next step before this one's density is known.
  void decide_alone(Stream& stream) {
    const double ratio = log_ratio_[0];
    accepted_[0] = 0;
    if (!(ratio > -stream.exponential() && ratio < std::numeric_limits<double>::infinity())) return;
    accepted_[0] = 1;
    for (const auto& [elements, current, proposed] : kept_) {
      if (elements == 1) {
        *current = *proposed;
      } else {
        std::copy_n(proposed, elements, current);
      }
    }
  }

  bool alone_;  // there is one chain
  std::vector<Kept> kept_;
  simd::Buffer log_ratio_, thresholds_, accepted_, probability_;
  std::vector<simd::Loop> loops_;
  simd::Loop exponentiate_;
};

}  // namespace mixwell
