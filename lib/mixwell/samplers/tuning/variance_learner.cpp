#include <utility>

#include "mixwell/samplers/tuning/learner.h"

namespace mixwell {
namespace {

class VarianceLearner final : public MetricLearner {
 public:
  VarianceLearner(std::size_t dimension, bool dense)
      : dense_(dense), mean_(dimension), deviation_(dimension), squares_(dimension, dense ? dimension : 1) {}

  // Welford's update.
  void observe(const double* position, const double* /*gradient*/) override {
    const double share = 1 / ++count_;
    for (std::size_t i = 0; i < mean_.size(); ++i) {
      deviation_[i] = position[i] - mean_[i];
      mean_[i] += share * deviation_[i];
    }
    for (std::size_t j = 0; j < squares_.columns; ++j) {
      for (std::size_t i = 0; i < mean_.size(); ++i)
        squares_(i, j) += (1 - share) * (deviation_[i] * deviation_[dense_ ? j : i]);
    }
  }

  Metric conclude(double /*gradients*/, Stream& /*stream*/) override {
    constexpr double prior_count = 5;
    constexpr double prior_variance = 1e-3;
    // Keeps the covariance of fewer draws than dimensions positive definite, however large their scale.
    constexpr double above_rounding = 1 + 1e-10;
    PlainMatrix estimate = std::exchange(squares_, PlainMatrix(squares_.rows, squares_.columns));
    for (double& value : estimate.values) value *= count_ / (count_ - 1) / (count_ + prior_count);
    for (std::size_t i = 0; i < estimate.rows; ++i) {
      double& variance = estimate(i, dense_ ? i : 0);
      variance = variance * above_rounding + prior_variance * prior_count / (count_ + prior_count);
    }
    count_ = 0;
    std::ranges::fill(mean_, 0);
    return dense_ ? Metric::dense(std::move(estimate)) : Metric(estimate.values);
  }

 private:
  bool dense_;
  double count_ = 0;
  simd::Buffer mean_, deviation_;
  PlainMatrix squares_;
};

}  // namespace

std::vector<Window> stan_windows(std::size_t warmup) {
  constexpr std::size_t least = 20;
  constexpr std::size_t opening = 75;
  constexpr std::size_t first_size = 25;
  constexpr std::size_t closing = 50;
  // Those of a warm-up that is too short for them.
  constexpr std::size_t opening_percent = 15;
  constexpr std::size_t closing_percent = 10;
  if (warmup < least) return {};
  if (warmup < opening + first_size + closing)
    return {{warmup * opening_percent / 100, warmup - warmup * closing_percent / 100}};
  std::vector<Window> windows{{opening, opening + first_size}};
  const std::size_t last = warmup - closing;
  for (std::size_t size = 2 * first_size; windows.back().end + size <= last; size *= 2)
    windows.push_back({windows.back().end, windows.back().end + size});
  windows.back().end = last;
  return windows;
}

std::unique_ptr<MetricLearner> variance_learner(std::size_t dimension, bool dense) {
  return std::make_unique<VarianceLearner>(dimension, dense);
}

}  // namespace mixwell
