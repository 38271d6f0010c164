#include <cmath>

#include "mixwell/samplers/correction.h"
#include "mixwell/samplers/learner.h"

namespace mixwell {
namespace {

/// The latest draws and their gradients, in a ring of fixed size.
class History {
 public:
  History(std::size_t dimension, std::size_t capacity) : dimension_(dimension), capacity_(capacity) {}

  [[nodiscard]] std::size_t size() const { return ring_.size(); }
  void clear() { ring_.clear(); }

  void add(const double* position, const double* gradient) {
    if (ring_.size() == capacity_) {
      std::rotate(ring_.begin(), ring_.begin() + 1, ring_.end());
    } else {
      ring_.emplace_back(2 * dimension_);
    }
    std::copy_n(gradient, dimension_, std::copy_n(position, dimension_, ring_.back().begin()));
  }

  /// `count` draws that end `age` draws ago, under the diagonal metric with these variances.
  [[nodiscard]] Scores scores(std::size_t count, std::size_t age, const simd::Buffer& variances) const {
    const auto draws = std::span(ring_).subspan(size() - age - count, count);
    simd::Buffer mean(2 * dimension_);
    for (const simd::Buffer& draw : draws) std::ranges::transform(mean, draw, mean.begin(), std::plus{});
    for (double& value : mean) value /= static_cast<double>(count);
    simd::Buffer scales(dimension_);
    std::ranges::transform(variances, scales.begin(), [](double variance) { return std::sqrt(variance); });
    Scores scores{Matrix(dimension_, count), Matrix(dimension_, count)};
    for (std::size_t j = 0; j < count; ++j) {
      for (std::size_t i = 0; i < dimension_; ++i) {
        scores.positions(i, j) = (draws[j][i] - mean[i]) / scales[i];
        scores.gradients(i, j) = (draws[j][dimension_ + i] - mean[dimension_ + i]) * scales[i];
      }
    }
    return scores;
  }

 private:
  std::size_t dimension_, capacity_;
  std::vector<simd::Buffer> ring_;
};

/// Sums of each coordinate's position x and gradient g, measured from those of a window's first draw.
class Moments {
 public:
  explicit Moments(std::size_t dimension)
      : first_x_(dimension),
        first_g_(dimension),
        x_(dimension),
        g_(dimension),
        xx_(dimension),
        gg_(dimension),
        xg_(dimension) {}

  void add(const double* __restrict position, const double* __restrict gradient) {
    if (count_++ == 0) {
      std::copy_n(position, x_.size(), first_x_.begin());
      std::copy_n(gradient, x_.size(), first_g_.begin());
    }
#pragma GCC ivdep
    for (std::size_t i = 0; i < x_.size(); ++i) {
      const double x = position[i] - first_x_[i];
      const double g = gradient[i] - first_g_[i];
      x_[i] += x;
      g_[i] += g;
      xx_[i] += x * x;
      gg_[i] += g * g;
      xg_[i] += x * g;
    }
  }

  [[nodiscard]] double count() const { return count_; }
  /// Sums of products about the means.
  [[nodiscard]] double xx(std::size_t i) const { return xx_[i] - x_[i] * x_[i] / count_; }
  [[nodiscard]] double gg(std::size_t i) const { return gg_[i] - g_[i] * g_[i] / count_; }
  [[nodiscard]] double xg(std::size_t i) const { return xg_[i] - x_[i] * g_[i] / count_; }

 private:
  double count_ = 0;
  simd::Buffer first_x_, first_g_, x_, g_, xx_, gg_, xg_;
};

std::size_t history_capacity(std::size_t dimension, MetricKind kind) {
  constexpr std::size_t usual = 512;
  constexpr std::size_t least = 48;
  constexpr std::size_t most_numbers = std::size_t{1} << 21U;
  if (kind == MetricKind::dense) return std::max(usual, 2 * dimension);
  return std::clamp(most_numbers / dimension, least, usual);
}

class FisherLearner final : public MetricLearner {
 public:
  FisherLearner(simd::Buffer variances, MetricKind kind)
      : kind_(kind),
        variances_(std::move(variances)),
        moments_(dimension()),
        history_(dimension(), history_capacity(dimension(), kind)),
        correcting_(kind != MetricKind::diagonal) {}

  void observe(const double* position, const double* gradient) override {
    ++observed_;
    moments_.add(position, gradient);
    if (correcting_) history_.add(position, gradient);
  }

  Metric conclude(double gradients, Stream& stream) override {
    const bool exact = fit_diagonal();
    const auto window = static_cast<std::size_t>(moments_.count());
    moments_ = Moments(dimension());
    correcting_ = kind_ != MetricKind::diagonal && !exact;
    if (!correcting_) history_.clear();
    return Metric(variances_,
                  correction(std::min(history_.size(), std::max(window, observed_ / 2)), gradients, stream));
  }

 private:
  [[nodiscard]] std::size_t dimension() const { return variances_.size(); }

  /// Returns whether each gradient follows its own coordinate so closely that no correction could help.
  bool fit_diagonal() {
    constexpr double near_one = 0.999;
    bool exact = true;
    for (std::size_t i = 0; i < dimension(); ++i) {
      const double spread = std::sqrt(moments_.xx(i));
      const double slope = std::sqrt(moments_.gg(i));
      exact = exact && -moments_.xg(i) > near_one * spread * slope;
      // Where the log density is flat or straight, its gradient tells nothing of its scale.
      const double variance = slope > 0 ? spread / slope : spread * spread / (moments_.count() - 1);
      if (std::isnormal(variance)) variances_[i] = variance;
    }
    return exact;
  }

  Spectrum correction(std::size_t draws, double gradients, Stream& stream) const {
    constexpr std::size_t fewest_draws = 12;
    if (draws < fewest_draws) return {};
    if (kind_ == MetricKind::dense && draws > 2 * dimension())
      return fit_correction(history_.scores(draws, 0, variances_), dimension(), stream);
    const std::size_t held_out = draws / 3;
    const auto size = static_cast<double>(dimension());
    const double step_cost = 4000 + 100 * size;
    // The fit takes about 100 rank³ multiplications, and may cost half as much as the window did.
    const auto affordable = static_cast<std::size_t>(std::cbrt(gradients * step_cost / 200));
    const std::size_t rank = std::min({affordable, 2 * (draws - held_out), std::size_t{256}});
    Spectrum fitted = fit_correction(history_.scores(draws - held_out, held_out, variances_), rank, stream);
    if (fitted.values.empty()) return {};
    fitted = measured_along(std::move(fitted.directions), history_.scores(held_out, 0, variances_));
    return kind_ == MetricKind::automatic ? worthwhile_part(fitted, step_cost) : fitted;
  }

  MetricKind kind_;
  simd::Buffer variances_;
  Moments moments_;
  History history_;
  bool correcting_;
  std::size_t observed_ = 0;
};

}  // namespace

std::vector<Window> fisher_windows(std::size_t warmup) {
  const std::size_t shortest = 4;
  constexpr std::size_t least_closing = 10;
  const std::size_t last = warmup - std::min(warmup, std::max<std::size_t>(least_closing, warmup * 0.15));
  std::vector<Window> windows;
  for (std::size_t begin = 0;;) {
    const std::size_t end = begin + std::max<std::size_t>(shortest, begin < 100 ? begin * 0.25 : begin);
    if (end > last) break;
    windows.push_back({begin, end});
    begin = end;
  }
  if (!windows.empty()) windows.back().end = last;
  return windows;
}

std::unique_ptr<MetricLearner> fisher_learner(simd::Buffer first_variances, MetricKind kind) {
  return std::make_unique<FisherLearner>(std::move(first_variances), kind);
}

}  // namespace mixwell
