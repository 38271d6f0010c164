#pragma once

#include <optional>

#include "mixwell/samplers/kernel.h"
#include "mixwell/samplers/tuning/matrix.h"
#include "mixwell/samplers/tuning/step_size.h"

namespace mixwell {

/// A random walk that proposes with step² times the covariance of its own draws (Haario, Saksman and
/// Tamminen, 2001). It learns at every transition of the warm-up, and is fixed after it.
class AdaptiveMetropolis : public Kernel {
 public:
  static constexpr Batching batching = Batching::one_chain;

  /// With no `step`, one is tuned for this mean `accept_prob`.
  AdaptiveMetropolis(Target& target, double* position, std::optional<Setting> step, double acceptance,
                     std::size_t warmup);

  void restart() override { target_.log_density(position_, &log_density_); }
  void step(Stream& stream) override;
  const double* statistic(Statistic which) override;
  const double* proposed() override { return proposal_.data(); }
  InverseMetric inverse_metric() override;

 protected:
  /// Gives the present position this share of the mean and the covariance.
  void absorb(double share);

 private:
  void propose(Stream& stream);
  /// Accepts or rejects `proposal_`, and returns the log ratio.
  double try_proposal(Stream& stream);
  void move_to_proposal(double log_density);
  void find_scales(Stream& stream);
  void begin_covariance();
  void learn();
  [[nodiscard]] bool has_ended_a_journey();

  Target& target_;
  double* position_;
  std::size_t dimension_, warmup_, sweeps_left_, transitions_ = 0;
  bool tunes_step_;
  double wanted_;
  DualAveraging averaging_;
  Setting step_;
  // The covariance is L D Lᵀ, where L is lower triangular with ones on its diagonal.
  PlainMatrix factor_;
  simd::Buffer variances_, sds_;  // D, and its root
  simd::KickAndDrift add_to_each_other_ = simd::kick_and_drift();
  simd::Buffer mean_, proposal_, work_, reported_;
  simd::Buffer scales_, last_misses_, reversals_;          // of each coordinate's search for its scale
  double first_log_density_ = 0, recent_log_density_ = 0;  // since the covariance began
  double log_density_ = 0, accepted_ = 0, chance_ = 0;
};

}  // namespace mixwell
