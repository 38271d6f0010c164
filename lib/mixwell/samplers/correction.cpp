#include "mixwell/samplers/correction.h"

#include <cmath>
#include <numeric>

#include "mixwell/samplers/metric.h"

namespace mixwell {
namespace {

/// Added to every variance, so that a direction that no draw has explored gets the variance 1.
constexpr double ridge = 1e-7;

/// A basis for the leading eigenvectors of cov(x) - cov(g), by subspace iteration. Where the diagonal metric
/// is right, g = -x, so the noise of the two estimates cancels.
Matrix misfit_subspace(const Scores& scores, std::size_t rank, Stream& stream) {
  constexpr int iterations = 2;
  Matrix basis(scores.positions.rows, rank);
  stream.fill(Variate::normal, basis.values);
  for (int i = 0; i < iterations && basis.columns > 0; ++i) {
    const Matrix rows = transposed(basis);
    Matrix image = scores.positions * transposed(rows * scores.positions);
    const Matrix other = scores.gradients * transposed(rows * scores.gradients);
    std::ranges::transform(image.values, other.values, image.values.begin(), std::minus{});
    basis = orthonormal_basis(std::move(image));
  }
  return basis;
}

Matrix covariance(const Matrix& centred) {
  Matrix result = centred * transposed(centred);
  for (double& value : result.values) value /= static_cast<double>(centred.columns);
  for (std::size_t i = 0; i < result.rows; ++i) result(i, i) += ridge;
  return result;
}

/// Of a matrix that is positive definite but for rounding.
Spectrum positive_spectrum(const Matrix& matrix) {
  constexpr double rounding = 1e-16;
  Spectrum spectrum = spectrum_of(matrix);
  for (double& value : spectrum.values) value = std::max(value, rounding * spectrum.values.back());
  return spectrum;
}

/// The geometric mean of cov(x) and the inverse of cov(g).
Spectrum fit_whole(const Scores& scores) {
  const Spectrum of_gradients = positive_spectrum(covariance(scores.gradients));
  const Matrix root = power_of(of_gradients, 0.5);
  const Matrix inverse_root = power_of(of_gradients, -0.5);
  const Matrix middle = power_of(positive_spectrum(root * covariance(scores.positions) * root), 0.5);
  return positive_spectrum(inverse_root * middle * inverse_root);
}

simd::Buffer row_variances(const Matrix& centred) {
  simd::Buffer variances(centred.rows, ridge);
  const double share = 1 / static_cast<double>(centred.columns);
  for (std::size_t j = 0; j < centred.columns; ++j) {
    for (std::size_t i = 0; i < centred.rows; ++i) variances[i] += share * centred(i, j) * centred(i, j);
  }
  return variances;
}

/// The leapfrog steps that cross a normal with these variances, and 1 in its other directions, up to a
/// factor: the widest scale over a step that keeps the energy error fixed (Langmore et al.,
/// arXiv:1905.09813).
double trajectory_length(std::span<const double> variances, std::size_t dimension) {
  double widest = 1;
  auto stiffness = static_cast<double>(dimension - variances.size());
  for (const double variance : variances) {
    widest = std::max(widest, variance);
    stiffness += 1 / (variance * variance);
  }
  return std::sqrt(widest * std::sqrt(stiffness));
}

}  // namespace

Spectrum fit_correction(const Scores& scores, std::size_t rank, Stream& stream) {
  if (rank >= scores.positions.rows) return fit_whole(scores);
  const Matrix basis = misfit_subspace(scores, rank, stream);
  if (basis.columns == 0) return {basis, {}};
  const Matrix rows = transposed(basis);
  Spectrum within = fit_whole({rows * scores.positions, rows * scores.gradients});
  return {basis * within.directions, std::move(within.values)};
}

Spectrum measured_along(Matrix directions, const Scores& scores) {
  const Matrix rows = transposed(directions);
  simd::Buffer variances = row_variances(rows * scores.positions);
  std::ranges::transform(
      variances, row_variances(rows * scores.gradients), variances.begin(),
      [](double of_position, double of_gradient) { return std::sqrt(of_position / of_gradient); });
  return {std::move(directions), std::move(variances)};
}

Spectrum worthwhile_part(const Spectrum& correction, double step_cost) {
  const std::size_t dimension = correction.directions.rows;
  std::vector<std::size_t> order(correction.values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{},
                           [&](std::size_t i) { return std::abs(std::log(correction.values[i])); });
  simd::Buffer variances;
  for (const std::size_t i : order) variances.push_back(correction.values[i]);

  const auto cost = [&](std::size_t rank) {
    return trajectory_length(std::span(variances).subspan(rank), dimension) *
           (step_cost + static_cast<double>(Metric::cost(dimension, rank)));
  };
  std::size_t best = 0;
  for (std::size_t rank = 1; rank <= order.size(); ++rank) {
    if (cost(rank) < cost(best)) best = rank;
  }
  variances.resize(best);
  Spectrum part{Matrix(dimension, best), std::move(variances)};
  for (std::size_t j = 0; j < best; ++j)
    std::ranges::copy(correction.directions.column(order[j]), part.directions.column(j).begin());
  return part;
}

}  // namespace mixwell
