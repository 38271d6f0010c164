#pragma once

#include "mixwell/samplers/tuning/tuned.h"

namespace mixwell {

/// Tuned, for a batch whose chains each learn a step and a diagonal metric of their own. The kernel moves
/// them all at once, and a chain with its own stream gets the draws and the bill that Tuned would give it
/// alone.
class TunedAbreast final : public KernelWrapper {
 public:
  [[nodiscard]] static bool can_follow(const WarmupPlan& plan);

  /// `alone` is the target `for_one_chain`, which serves the searches for a step.
  TunedAbreast(Target& target, std::unique_ptr<Target> alone, double* position, const WarmupPlan& plan,
               const Tuned::Maker& make);
  TunedAbreast(const TunedAbreast&) = delete;
  TunedAbreast& operator=(const TunedAbreast&) = delete;
  ~TunedAbreast() override;

  void restart() override;
  void step(Stream& stream) override;
  const double* statistic(Statistic which) override;
  const double* proposed() override;
  InverseMetric inverse_metric() override;

 private:
  class Scaled;
  class Chain;

  /// Gives each chain's warm-up its turn, and then brings the batch up to date with what they changed.
  void consult_warmups(const std::function<void(Warmup&, std::size_t chain)>& consult);

  Target& target_;
  double* position_;
  bool tunes_step_;
  bool started_ = false;
  std::unique_ptr<Target> alone_;
  std::unique_ptr<Scaled> scaled_;
  simd::Buffer whitened_, steps_, reported_proposal_, reported_metric_;
  std::vector<std::unique_ptr<Chain>> warming_;  // empty after warm-up
};

}  // namespace mixwell
