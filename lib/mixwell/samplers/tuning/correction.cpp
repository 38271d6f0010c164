#include "mixwell/samplers/tuning/correction.h"

#include <cmath>
#include <limits>
#include <numeric>

#include "mixwell/samplers/tuning/metric.h"

#include "mixwell/finite/structure/types.h"

namespace mixwell {
namespace {

/// Added to every variance, so that a direction that no draw has explored gets the variance 1.
constexpr double ridge = 1e-7;

/// A basis for the leading eigenvectors of cov(x) - cov(g), by subspace iteration. Where the diagonal metric
/// is right, g = -x, so the noise of the two estimates cancels.
PlainMatrix misfit_subspace(const Scores& scores, std::size_t rank, Stream& stream) {
  constexpr int iterations = 2;
  PlainMatrix basis(scores.positions.rows, rank);
  stream.fill(Variate::normal, basis.values);
  for (int i = 0; i < iterations && basis.columns > 0; ++i) {
    const PlainMatrix rows = transposed(basis);
    PlainMatrix image = scores.positions * transposed(rows * scores.positions);
    const PlainMatrix other = scores.gradients * transposed(rows * scores.gradients);
    std::ranges::transform(image.values, other.values, image.values.begin(), std::minus{});
    basis = orthonormal_basis(std::move(image));
  }
  return basis;
}

PlainMatrix covariance(const PlainMatrix& centred) {
  PlainMatrix result = centred * transposed(centred);
  for (double& value : result.values) value /= static_cast<double>(centred.columns);
  for (std::size_t i = 0; i < result.rows; ++i) result(i, i) += ridge;
  return result;
}

/// Of a matrix that is positive definite but for rounding.
Spectrum positive_spectrum(const PlainMatrix& matrix) {
  constexpr double rounding = 1e-16;
  Spectrum spectrum = spectrum_of(matrix);
  for (double& value : spectrum.values) value = std::max(value, rounding * spectrum.values.back());
  return spectrum;
}

/// The geometric mean of cov(x) and the inverse of cov(g).
Spectrum fit_whole(const Scores& scores) {
  const Spectrum of_gradients = positive_spectrum(covariance(scores.gradients));
  const PlainMatrix root = power_of(of_gradients, 0.5);
  const PlainMatrix inverse_root = power_of(of_gradients, -0.5);
  const PlainMatrix middle = power_of(positive_spectrum(root * covariance(scores.positions) * root), 0.5);
  return positive_spectrum(inverse_root * middle * inverse_root);
}

simd::Buffer row_covariances(const PlainMatrix& a, const PlainMatrix& b) {
  simd::Buffer covariances(a.rows);
  const double share = 1 / static_cast<double>(a.columns);
  for (std::size_t j = 0; j < a.columns; ++j) {
    for (std::size_t i = 0; i < a.rows; ++i) covariances[i] += share * a(i, j) * b(i, j);
  }
  return covariances;
}

double total_variance(const PlainMatrix& centred) {
  const simd::Buffer variances = row_covariances(centred, centred);
  return std::accumulate(variances.begin(), variances.end(), 0.0);
}

}  // namespace

Spectrum fit_correction(const Scores& scores, std::size_t rank, Stream& stream) try {
  if (rank >= scores.positions.rows) return fit_whole(scores);
  const PlainMatrix basis = misfit_subspace(scores, rank, stream);
  if (basis.columns == 0) return {basis, {}};
  const PlainMatrix rows = transposed(basis);
  Spectrum within = fit_whole({rows * scores.positions, rows * scores.gradients});
  return {basis * within.directions, std::move(within.values)};
} catch (const finite::Unsolved&) {
  // Draws so wild that their products overflow teach nothing.
  return {PlainMatrix(scores.positions.rows, 0), {}};
}

Trial::Trial(PlainMatrix directions, const Scores& scores) : directions_(std::move(directions)) {
  const PlainMatrix rows = transposed(directions_);
  const PlainMatrix x = rows * scores.positions;
  const PlainMatrix g = rows * scores.gradients;
  const simd::Buffer xx = row_covariances(x, x);
  const simd::Buffer gg = row_covariances(g, g);
  const simd::Buffer xg = row_covariances(x, g);
  for (std::size_t i = 0; i < xx.size(); ++i) spreads_.push_back({i, xx[i] + ridge, gg[i] + ridge, xg[i]});
  std::ranges::stable_sort(spreads_, std::greater{}, &Spread::misfit);

  const auto others = static_cast<double>(directions_.rows - directions_.columns);
  if (others == 0) return;
  other_width_ = (total_variance(scores.positions) - total_variance(x)) / others;
  const double curvature = (total_variance(scores.gradients) - total_variance(g)) / others;
  other_stiffness_ = others * curvature * curvature;
}

double Trial::Spread::best_variance() const { return std::sqrt(xx / gg); }
double Trial::Spread::misfit() const { return std::abs(std::log(best_variance())); }

double Trial::straightness() const {
  double total = 0;
  double weights = 0;
  for (const Spread& spread : spreads_) {
    total -= spread.misfit() * spread.xg / std::sqrt(spread.xx * spread.gg);
    weights += spread.misfit();
  }
  return weights > 0 ? total / weights : 1;
}

// The widest scale, over a step that keeps the energy error fixed.
double Trial::trajectory_length(std::size_t rank) const {
  double widest = other_width_;
  double stiffness = other_stiffness_;
  for (std::size_t i = 0; i < spreads_.size(); ++i) {
    const double variance = i < rank ? spreads_[i].best_variance() : 1;
    const double curvature = spreads_[i].gg * variance;
    widest = std::max(widest, spreads_[i].xx / variance);
    stiffness += curvature * curvature;
  }
  return std::sqrt(widest * std::sqrt(stiffness));
}

std::size_t Trial::worthwhile_rank(double step_cost) const {
  std::size_t best = 0;
  double least = std::numeric_limits<double>::infinity();
  for (std::size_t rank = 0; rank <= spreads_.size(); ++rank) {
    const double cost =
        trajectory_length(rank) * (step_cost + static_cast<double>(Metric::cost(directions_.rows, rank)));
    if (cost >= least) continue;
    least = cost;
    best = rank;
  }
  return best;
}

Spectrum Trial::correction(std::size_t rank) const {
  Spectrum part{PlainMatrix(directions_.rows, rank), simd::Buffer(rank)};
  for (std::size_t j = 0; j < rank; ++j) {
    std::ranges::copy(directions_.column(spreads_[j].column), part.directions.column(j).begin());
    part.values[j] = spreads_[j].best_variance();
  }
  return part;
}

}  // namespace mixwell
