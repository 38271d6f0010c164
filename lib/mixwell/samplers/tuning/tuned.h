#pragma once

#include "mixwell/samplers/tuning/warmup.h"

namespace mixwell {

/// Gives a kernel that is written for unit mass a metric and a step. A Warmup changes them during the first
/// transitions and is then dropped, which leaves a fixed kernel.
class Tuned final : public KernelWrapper {
 public:
  /// `step` follows the tuned step.
  using Maker = std::function<std::unique_ptr<Kernel>(Target& target, double* position, Setting step)>;

  Tuned(Target& target, double* position, WarmupPlan plan, const Maker& make);

  void restart() override;
  void step(Stream& stream) override;
  const double* statistic(Statistic which) override;
  const double* proposed() override;
  InverseMetric inverse_metric() override;
  CrowdMaker for_crowd(std::span<const double> variances) override;

 private:
  Whitened whitened_;
  bool tunes_step_, reports_matrix_;
  double step_ = 1;
  simd::Buffer reported_step_, reported_proposal_, reported_metric_;
  std::optional<Warmup> warmup_;
};

}  // namespace mixwell
