#pragma once

// How a warm-up estimates a metric: from one window of iterations after another.

#include <memory>

#include "mixwell/random/stream.h"
#include "mixwell/samplers/tuning/metric.h"

namespace mixwell {

enum class MetricKind { automatic, unit, diagonal, low_rank, dense };

/// The iterations from `begin` up to, but without, `end`, counted from 0.
struct Window {
  std::size_t begin, end;

  bool operator==(const Window&) const = default;
};

/// Stan's: 75 iterations to settle, windows of 25, 50, 100 and so on, and 50 for the step alone.
[[nodiscard]] std::vector<Window> stan_windows(std::size_t warmup);

/// From the first iteration on, and short for as long as the chain may still be on its way to the target.
[[nodiscard]] std::vector<Window> fisher_windows(std::size_t warmup);

class MetricLearner {
 public:
  MetricLearner() = default;
  MetricLearner(const MetricLearner&) = delete;
  MetricLearner& operator=(const MetricLearner&) = delete;
  virtual ~MetricLearner() = default;

  /// `gradient` is null for a learner that needs none.
  virtual void observe(const double* position, const double* gradient) = 0;

  /// Ends a window, which cost this many gradients.
  [[nodiscard]] virtual Metric conclude(double gradients, Stream& stream) = 0;
};

/// Stan's estimate: the variances or the covariance of the window's draws, shrunk towards 0.001.
[[nodiscard]] std::unique_ptr<MetricLearner> variance_learner(std::size_t dimension, bool dense);

/// The metric under which the target is nearest to a standard normal in Fisher divergence (Seyboldt, Carlson
/// and Carpenter, arXiv:2603.18845). A coordinate keeps its `first_variances` until it has been seen to move.
[[nodiscard]] std::unique_ptr<MetricLearner> fisher_learner(simd::Buffer first_variances, MetricKind kind,
                                                            std::size_t gradient_work);

}  // namespace mixwell
