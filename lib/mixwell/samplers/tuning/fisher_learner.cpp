#include <cmath>
#include <utility>

#include "mixwell/samplers/tuning/correction.h"
#include "mixwell/samplers/tuning/learner.h"

namespace mixwell {
namespace {

/// The latest draws and their gradients, in a ring of fixed size.
class History {
 public:
  History(std::size_t dimension, std::size_t capacity) : dimension_(dimension), ring_(capacity) {}

  [[nodiscard]] std::size_t size() const { return std::min(added_, ring_.size()); }
  void clear() { added_ = 0; }

  void add(const double* position, const double* gradient) {
    simd::Buffer& draw = ring_[added_++ % ring_.size()];
    draw.resize(2 * dimension_);
    std::copy_n(gradient, dimension_, std::copy_n(position, dimension_, draw.begin()));
  }

  /// `count` draws that end `age` draws ago, under the diagonal metric with these variances.
  [[nodiscard]] Scores scores(std::size_t count, std::size_t age, const simd::Buffer& variances) const {
    std::vector<const double*> draws;
    for (std::size_t j = added_ - age - count; j < added_ - age; ++j)
      draws.push_back(ring_[j % ring_.size()].data());
    simd::Buffer mean(2 * dimension_);
    for (const double* draw : draws)
      std::transform(mean.begin(), mean.end(), draw, mean.begin(), std::plus{});
    for (double& value : mean) value /= static_cast<double>(count);
    simd::Buffer scales(dimension_);
    std::ranges::transform(variances, scales.begin(), [](double variance) { return std::sqrt(variance); });
    Scores scores{PlainMatrix(dimension_, count), PlainMatrix(dimension_, count)};
    for (std::size_t j = 0; j < count; ++j) {
      for (std::size_t i = 0; i < dimension_; ++i) {
        scores.positions(i, j) = (draws[j][i] - mean[i]) / scales[i];
        scores.gradients(i, j) = (draws[j][dimension_ + i] - mean[dimension_ + i]) * scales[i];
      }
    }
    return scores;
  }

 private:
  std::size_t dimension_;
  std::size_t added_ = 0;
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

  void add(const double* position, const double* gradient) {
    if (count_++ == 0) {
      std::copy_n(position, x_.size(), first_x_.begin());
      std::copy_n(gradient, x_.size(), first_g_.begin());
    }
    // One loop over all these arrays would have too many possible overlaps for the compiler to vectorise it.
    accumulate(position, first_x_, x_, xx_);
    accumulate(gradient, first_g_, g_, gg_);
    for (std::size_t i = 0; i < x_.size(); ++i)
      xg_[i] += (position[i] - first_x_[i]) * (gradient[i] - first_g_[i]);
  }

  [[nodiscard]] double count() const { return count_; }
  /// Sums of products about the means.
  [[nodiscard]] double xx(std::size_t i) const { return xx_[i] - x_[i] * x_[i] / count_; }
  [[nodiscard]] double gg(std::size_t i) const { return gg_[i] - g_[i] * g_[i] / count_; }
  [[nodiscard]] double xg(std::size_t i) const { return xg_[i] - x_[i] * g_[i] / count_; }

 private:
  static void accumulate(const double* values, const simd::Buffer& first, simd::Buffer& sums,
                         simd::Buffer& squares) {
    for (std::size_t i = 0; i < first.size(); ++i) {
      const double value = values[i] - first[i];
      sums[i] += value;
      squares[i] += value * value;
    }
  }

  double count_ = 0;
  simd::Buffer first_x_, first_g_, x_, g_, xx_, gg_, xg_;
};

std::size_t history_capacity(std::size_t dimension, MetricKind kind) {
  constexpr std::size_t usual = 320;
  constexpr std::size_t least = 48;
  constexpr std::size_t most_numbers = std::size_t{1} << 21U;
  constexpr std::size_t draws_for_a_dimension = 3;
  if (kind == MetricKind::dense) return std::max(usual, draws_for_a_dimension * dimension);
  return std::clamp(most_numbers / dimension, least, usual);
}

// What a sampler spends on each gradient, in the units of Target::work.
constexpr std::size_t work_of_a_step = 1500;
constexpr std::size_t work_of_a_coordinate = 12;

class FisherLearner final : public MetricLearner {
 public:
  FisherLearner(simd::Buffer variances, MetricKind kind, std::size_t gradient_work)
      : kind_(kind),
        variances_(std::move(variances)),
        step_cost_(static_cast<double>(gradient_work + work_of_a_step + work_of_a_coordinate * dimension())),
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
    // A short window borrows draws from those before it, but not from the chain's first half.
    constexpr std::size_t enough_draws = 100;
    const std::size_t draws =
        std::min(history_.size(), std::max(window, std::min(observed_ / 2, enough_draws)));
    const Spectrum fitted =
        correction(draws, gradients * static_cast<double>(draws) / static_cast<double>(window), stream);
    rank_ = fitted.values.size();
    return Metric(variances_, fitted);
  }

 private:
  [[nodiscard]] std::size_t dimension() const { return variances_.size(); }

  /// Returns whether each gradient follows its own coordinate so closely that no correction could help.
  bool fit_diagonal() {
    constexpr double near_one = 0.999;
    constexpr double fastest_growth = 10;
    bool exact = true;
    for (std::size_t i = 0; i < dimension(); ++i) {
      const double spread = std::sqrt(moments_.xx(i));
      const double slope = std::sqrt(moments_.gg(i));
      exact = exact && -moments_.xg(i) > near_one * spread * slope;
      // Where the log density is nearly straight, its curvature tells nothing of how far it stays so.
      const double seen = std::max(variances_[i], spread * spread / moments_.count());
      const double variance = std::min(spread / slope, fastest_growth * seen);
      if (std::isnormal(variance)) variances_[i] = variance;
    }
    return exact;
  }

  /// A fit may cost a share of what its draws did, or what it takes to keep the last correction, which is
  /// what made them cheap.
  [[nodiscard]] std::size_t affordable_rank(double gradients) const {
    constexpr std::size_t highest = 256;
    constexpr double work_of_a_fit = 100;  // times rank³
    constexpr double share = 0.25;
    const auto rank = static_cast<std::size_t>(std::cbrt(share * gradients * step_cost_ / work_of_a_fit));
    // Finding a subspace of half the dimensions saves little.
    if (2 * rank >= dimension() && dimension() <= highest) return dimension();
    return std::min(std::max(rank, kind_ == MetricKind::automatic ? 2 * rank_ : rank_), highest);
  }

  Spectrum correction(std::size_t draws, double gradients, Stream& stream) {
    constexpr std::size_t fewest_draws = 12;
    if (draws < fewest_draws) return {};
    if (kind_ == MetricKind::dense && draws > 2 * dimension())
      return fit_correction(history_.scores(draws, 0, variances_), dimension(), stream);
    constexpr std::size_t held_out_part = 3;  // the last third
    const std::size_t held_out = draws / held_out_part;
    const std::size_t rank = std::min(affordable_rank(gradients), 2 * (draws - held_out));
    Spectrum fitted = fit_correction(history_.scores(draws - held_out, held_out, variances_), rank, stream);
    if (fitted.values.empty()) return {};
    const Trial trial(std::move(fitted.directions), history_.scores(held_out, 0, variances_));
    if (kind_ != MetricKind::automatic) return trial.correction(fitted.values.size());

    // A correction for a ridge that bends fits its middle, and leaves chains to stick at its ends. Only a
    // well-determined fit of all directions can tell that from a straight ridge that it has half found.
    constexpr double straight_enough = 0.7;
    constexpr std::size_t draws_to_judge = 30;
    const bool whole = rank >= dimension() && held_out >= std::max(draws_to_judge, dimension());
    // One window may have stayed in the middle, so the one before must agree.
    const bool bent_before = std::exchange(bent_, whole && trial.straightness() < straight_enough);
    if (bent_ || bent_before) return {};
    return trial.correction(trial.worthwhile_rank(step_cost_));
  }

  MetricKind kind_;
  simd::Buffer variances_;
  double step_cost_;
  Moments moments_;
  History history_;
  bool correcting_;
  bool bent_ = false;
  std::size_t observed_ = 0;
  std::size_t rank_ = 0;  // of the last correction
};

}  // namespace

std::vector<Window> fisher_windows(std::size_t warmup) {
  constexpr std::size_t shortest = 4;
  constexpr std::size_t early = 100;
  // A window is a quarter as long as all before it while it is early, and then half. The last tenth tunes the
  // step alone.
  constexpr std::size_t early_part = 4;
  constexpr std::size_t late_part = 2;
  constexpr std::size_t closing_part = 10;
  constexpr std::size_t least_closing = 15;
  const std::size_t last = warmup - std::min(warmup, std::max(least_closing, warmup / closing_part));
  std::vector<Window> windows;
  for (Window next{0, shortest}; next.end <= last;) {
    windows.push_back(next);
    next = {next.end, next.end + std::max(shortest, next.end / (next.end < early ? early_part : late_part))};
  }
  if (!windows.empty()) windows.back().end = last;
  return windows;
}

std::unique_ptr<MetricLearner> fisher_learner(simd::Buffer first_variances, MetricKind kind,
                                              std::size_t gradient_work) {
  return std::make_unique<FisherLearner>(std::move(first_variances), kind, gradient_work);
}

}  // namespace mixwell
