#include "mixwell/samplers/automatic/misfit.h"

#include <array>
#include <cmath>
#include <numeric>

namespace mixwell {
namespace {

/// Least squares over the numbers of one bend, by Gauss and Newton's method, on a copy of its coordinates.
class BendFit {
 public:
  /// They are of order 1, and smooth about their start at 0.
  using Numbers = std::array<double, 3>;

  BendFit(const Scatter& scatter, const Site& site)
      : shape_(site.shape), count_(site.shape == Shape::line ? 1 : 2), coordinates_{site.moved} {
    if (site.by != site.moved) coordinates_.push_back(site.by);
    if (site.pivot) {
      coordinates_.push_back(*site.pivot);
      ++count_;
    }
    given_.gradients = given_.positions = PlainMatrix(scatter.positions.rows, coordinates_.size());
    for (std::size_t i = 0; i < coordinates_.size(); ++i) {
      std::ranges::copy(scatter.positions.column(coordinates_[i]), given_.positions.column(i).begin());
      std::ranges::copy(scatter.gradients.column(coordinates_[i]), given_.gradients.column(i).begin());
      before_.emplace_back(given_.positions.column(i), given_.gradients.column(i));
    }
    after_ = before_;
    residuals_ = PlainMatrix(given_.positions.values.size(), count_ + 1);
    // The gradient is steepest where the target is narrowest.
    double weights = 0;
    for (std::size_t t = 0; t < given_.positions.rows; ++t) {
      const double weight = given_.gradients(t, 0) * given_.gradients(t, 0);
      narrowest_ += weight * given_.positions(t, 0);
      weights += weight;
    }
    narrowest_ /= weights;
  }

  FittedBends best() {
    constexpr int most_iterations = 15;
    constexpr double settled = 0.01;
    constexpr double negligible = 1e-5;
    const double before = cost_of(before_);
    Numbers numbers{};
    double cost = try_out(numbers);
    for (int i = 0; i < most_iterations && std::isfinite(cost); ++i) {
      const double last = cost;
      cost = descend(numbers, cost);
      if (last - cost <= negligible + settled * std::min(after_[0].cost(), std::abs(before - cost))) break;
    }
    const double gain = before - try_out(numbers);
    if (!(gain > 0)) return {};
    FittedBends fitted{bends_of(numbers), std::min(gain, steady_gain())};
    for (Bend& bend : fitted.bends) {
      bend.moved = coordinates_[0];
      bend.by = coordinates_[bend.by];
    }
    return fitted;
  }

 private:
  static double cost_of(const std::vector<Marginal>& marginals) {
    double total = 0;
    for (const Marginal& marginal : marginals) total += marginal.cost();
    return total;
  }

  [[nodiscard]] Bend bend_by(Bend::Kind kind, std::size_t by, double a, double b) const {
    return {kind, 0, by, before_[by].mean_x, 1 / before_[by].sd_x, a, b};
  }

  [[nodiscard]] std::vector<Bend> bends_of(const Numbers& numbers) const {
    constexpr double nearly_none = 1e-3;
    const double spread = before_[0].sd_x;
    if (shape_ == Shape::tails) {
      const double core = 2 / before_[0].sd_g;
      return {bend_by(Bend::Kind::tails, 0, core * std::exp(numbers[0]), narrowest_ + core * numbers[1])};
    }
    if (shape_ != Shape::scale)
      return {bend_by(Bend::Kind::shift, 1, numbers[0] * spread, numbers[1] * spread)};
    // The second number is the shift that the scaling makes, so that a line is the limit of no scaling.
    const double rate = numbers[0] + nearly_none;
    const Bend scaling = bend_by(Bend::Kind::scale, 1, rate, narrowest_ - numbers[1] * spread / rate);
    if (count_ == 2) return {scaling};
    return {bend_by(Bend::Kind::shift, 2, numbers[2] * spread, 0), scaling};
  }

  /// Straightens the draws, and returns their cost.
  double try_out(const Numbers& numbers) {
    if (numbers == last_tried_) return cost_of(after_);
    last_tried_ = numbers;
    tried_ = given_;
    for (const Bend& bend : bends_of(numbers)) straighten(tried_, bend);
    for (std::size_t i = 0; i < after_.size(); ++i)
      after_[i] = {tried_.positions.column(i), tried_.gradients.column(i)};
    return cost_of(after_);
  }

  /// Of the last that were tried. The mean square of a coordinate's is twice its misfit, times its weight².
  void write_residuals(const Numbers& weights, std::span<double> out) const {
    const auto& [x, g] = tried_;
    for (std::size_t i = 0; i < x.columns; ++i) {
      const Marginal marginal = after_[i];
      const double by_x = weights[i] / marginal.scale();
      const double by_g = weights[i] * marginal.scale();
      for (std::size_t t = 0; t < x.rows; ++t)
        out[i * x.rows + t] = (x(t, i) - marginal.mean_x) * by_x + (g(t, i) - marginal.mean_g) * by_g;
    }
  }

  /// From the numbers that were last tried.
  Numbers newton_step(const Numbers& numbers) {
    constexpr double nudge = 1e-7;
    constexpr double damping = 1 + 1e-6;
    Numbers weights{};
    for (std::size_t i = 0; i < after_.size(); ++i) weights[i] = 1 / std::sqrt(1 + after_[i].misfit());
    PlainMatrix& columns = residuals_;
    write_residuals(weights, columns.column(count_));
    for (std::size_t k = 0; k < count_; ++k) {
      Numbers nudged = numbers;
      nudged[k] += nudge;
      try_out(nudged);
      write_residuals(weights, columns.column(k));
      std::ranges::transform(
          columns.column(k), columns.column(count_), columns.column(k).begin(),
          [](double nudged_one, double plain) { return (nudged_one - plain) * (1 / nudge); });
    }
    PlainMatrix system(count_, count_ + 1);
    for (std::size_t k = 0; k < count_; ++k) {
      for (std::size_t j = 0; j < k; ++j) system(k, j) = system(j, k);
      for (std::size_t j = k; j <= count_; ++j)
        simd::Loop(simd::Op::dot, {columns.rows, 1}, &system(k, j), simd::each(&columns(0, k)),
                   simd::each(&columns(0, j)))();
      system(k, k) *= damping;
    }
    for (std::size_t k = 0; k < count_; ++k) {
      for (std::size_t row = 0; row < count_; ++row) {
        const double factor = row == k ? 0 : system(row, k) / system(k, k);
        for (std::size_t j = 0; j <= count_; ++j) system(row, j) -= factor * system(k, j);
      }
    }
    Numbers step{};
    for (std::size_t k = 0; k < count_; ++k) step[k] = -system(k, count_) / system(k, k);
    return step;
  }

  /// Returns the new cost, or the old one if no step lowers it.
  double descend(Numbers& numbers, double cost) {
    constexpr int most_tries = 4;
    const Numbers step = newton_step(numbers);
    double share = 1 / std::max({1.0, std::abs(step[0]), std::abs(step[1]), std::abs(step[2])});
    for (int i = 0; i < most_tries; ++i, share /= 3) {
      Numbers next = numbers;
      for (std::size_t k = 0; k < count_; ++k) next[k] += share * step[k];
      if (const double lower = try_out(next); lower < cost) {
        numbers = next;
        return lower;
      }
    }
    return cost;
  }

  /// Twice the gain in the second worst stretch of the chain. A bend that only fits an excursion or two into
  /// a tail gains nothing in the others.
  [[nodiscard]] double steady_gain() const {
    constexpr std::size_t stretches = 6;
    const std::size_t length = given_.positions.rows / stretches;
    std::array<double, stretches> gains{};
    for (std::size_t k = 0; k < stretches; ++k) {
      const auto cost = [&](const Scatter& scatter, std::size_t i) {
        return Marginal(scatter.positions.column(i).subspan(k * length, length),
                        scatter.gradients.column(i).subspan(k * length, length))
            .cost();
      };
      double gain = 0;
      for (std::size_t i = 0; i < coordinates_.size(); ++i) gain += cost(given_, i) - cost(tried_, i);
      gains[k] = gain > 0 ? gain : 0;
    }
    std::ranges::sort(gains);
    return 2 * gains[1];
  }

  Shape shape_;
  std::size_t count_;  // of the numbers in use
  std::vector<std::size_t> coordinates_;
  Scatter given_, tried_;
  std::optional<Numbers> last_tried_;
  std::vector<Marginal> before_, after_;
  PlainMatrix residuals_;  // their derivative by each number, and then themselves
  double narrowest_ = 0;
};

}  // namespace

Marginal::Marginal(std::span<const double> x, std::span<const double> g) {
  const auto count = static_cast<double>(x.size());
  // Sums about the first draw lose no digits to a large mean. Even and odd draws have a lane each.
  using Pair = double __attribute__((vector_size(16)));
  Pair sums_x{}, sums_g{}, squares_x{}, squares_g{}, products{};
  const auto add = [&, first_x = x[0], first_g = g[0]](std::size_t even, std::size_t odd) {
    const Pair dx = Pair{x[even], x[odd]} - first_x;
    const Pair dg = Pair{g[even], g[odd]} - first_g;
    sums_x += dx;
    sums_g += dg;
    squares_x += dx * dx;
    squares_g += dg * dg;
    products += dx * dg;
  };
  for (std::size_t t = 0; t + 1 < x.size(); t += 2) add(t, t + 1);
  if (x.size() % 2 == 1) add(x.size() - 1, 0);
  const auto total = [](Pair lanes) { return lanes[0] + lanes[1]; };
  const double sx = total(sums_x);
  const double sg = total(sums_g);
  mean_x = x[0] + sx / count;
  mean_g = g[0] + sg / count;
  sd_x = std::sqrt((total(squares_x) - sx * sx / count) / count);
  sd_g = std::sqrt((total(squares_g) - sg * sg / count) / count);
  covariance = (total(products) - sx * sg / count) / count;
}

double Marginal::cost() const { return std::log1p(sd_x * sd_g + covariance); }
double Marginal::scale() const { return std::sqrt(sd_x / sd_g); }

FittedBends fit_bend(const Scatter& scatter, const Site& site) { return BendFit(scatter, site).best(); }

void straighten(Scatter& scatter, const Bend& bend) {
  auto& [x, g] = scatter;
  bend.undo_all(x.column(bend.moved), x.column(bend.by).data(), g.column(bend.moved).data(),
                g.column(bend.by).data());
}

}  // namespace mixwell
