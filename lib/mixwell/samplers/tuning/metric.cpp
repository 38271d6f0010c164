#include "mixwell/samplers/tuning/metric.h"

#include <cmath>
#include <limits>

#include "mixwell/error.h"

namespace mixwell {
namespace {

void add_product(const PlainMatrix& matrix, const double* in,
                 double* out) {  // NOLINT(readability-non-const-parameter)
  simd::multiply_add({out, matrix.rows, 1, matrix.rows}, matrix.view(),
                     {in, matrix.columns, 1, matrix.columns});
}

void multiply(const PlainMatrix& matrix, const double* in, double* out) {
  std::fill_n(out, matrix.rows, 0);
  add_product(matrix, in, out);
}

void require_variance(double value) {
  if (!(value > 0) || !std::isfinite(value))
    fail("the diagonal of an inverse metric must hold positive numbers, not {}", value);
}

}  // namespace

Metric::Metric(std::span<const double> variances, const Spectrum& correction)
    : directions_(correction.directions),
      coefficients_(correction.values.size()),
      multiply_(simd::Op::multiply, {variances.size(), 1}, nullptr, simd::each(nullptr),
                simd::each(nullptr)) {
  for (const double variance : variances) {
    require_variance(variance);
    scales_.push_back(std::sqrt(variance));
    inverse_scales_.push_back(1 / scales_.back());
  }
  for (const double variance : correction.values) {
    stretches_.push_back(std::sqrt(variance) - 1);
    shrinkages_.push_back(1 / std::sqrt(variance) - 1);
  }
  const std::size_t dimension = variances.size();
  if (cost(dimension, stretches_.size()) < cost(dimension, dimension)) return;
  PlainMatrix stretching = with_scaled_columns(directions_, stretches_) * transposed(directions_);
  for (std::size_t i = 0; i < dimension; ++i) stretching(i, i) += 1;
  whole_transposed_ = with_scaled_columns(std::move(stretching), scales_);
  whole_ = transposed(whole_transposed_);
}

void Metric::require_room_for_dense(std::size_t dimension) {
  constexpr std::size_t largest = 2000;
  if (dimension <= largest) return;
  fail("a dense metric may have {} dimensions, but the target has {}; use the metric 'low_rank'", largest,
       dimension);
}

Metric Metric::dense(PlainMatrix inverse_metric) {
  constexpr double rounding = 1e-8;
  const std::size_t size = inverse_metric.rows;
  require_room_for_dense(size);
  simd::Buffer variances(size);
  for (std::size_t i = 0; i < size; ++i) require_variance(variances[i] = inverse_metric(i, i));
  PlainMatrix& correlations = inverse_metric;
  for (std::size_t j = 0; j < size; ++j) {
    for (std::size_t i = 0; i < size; ++i)
      correlations(i, j) /= std::sqrt(variances[i]) * std::sqrt(variances[j]);
  }
  for (std::size_t j = 0; j < size; ++j) {
    for (std::size_t i = 0; i < j; ++i) {
      if (std::abs(correlations(i, j) - correlations(j, i)) <= rounding) continue;
      fail("an inverse metric must be finite and symmetric, but its elements [{0},{1}] and [{1},{0}] are not",
           i + 1, j + 1);
    }
  }
  const Spectrum spectrum = spectrum_of(correlations);
  if (spectrum.values.front() <= std::numeric_limits<double>::epsilon() * spectrum.values.back())
    fail("an inverse metric must be positive definite, as a covariance matrix is");
  Metric metric(variances, spectrum);
  metric.given_as_matrix_ = true;
  return metric;
}

std::size_t Metric::cost(std::size_t dimension, std::size_t rank) {
  constexpr std::size_t starting_a_product = 400;
  if (rank == 0) return 0;
  return 2 *
         std::min(starting_a_product + dimension * dimension, 2 * (starting_a_product + dimension * rank));
}

void Metric::scale(const simd::Buffer& factors, const double* in, double* out) {
  multiply_.in = {factors.data(), in};
  multiply_.out = out;
  multiply_();
}

void Metric::stretch(const simd::Buffer& changes, const double* in, double* out) {
  const std::size_t dimension = scales_.size();
  if (in != out) std::copy_n(in, dimension, out);
  if (changes.empty()) return;
  std::ranges::fill(coefficients_, 0);
  simd::multiply_add({coefficients_.data(), 1, changes.size(), 1}, {in, 1, dimension, 1}, directions_.view());
  std::ranges::transform(coefficients_, changes, coefficients_.begin(), std::multiplies{});
  add_product(directions_, coefficients_.data(), out);
}

void Metric::to_position(const double* y, double* x) {
  if (stretches_.empty()) return scale(scales_, y, x);
  if (whole_.rows > 0) return multiply(whole_, y, x);
  stretch(stretches_, y, x);
  scale(scales_, x, x);
}

void Metric::to_whitened_gradient(const double* by_x, double* by_y) {
  if (whole_.rows > 0) return multiply(whole_transposed_, by_x, by_y);
  scale(scales_, by_x, by_y);
  stretch(stretches_, by_y, by_y);
}

void Metric::from_position(const double* x, double* y) {
  scale(inverse_scales_, x, y);
  stretch(shrinkages_, y, y);
}

void Metric::from_whitened_gradient(const double* by_y, double* by_x) {
  stretch(shrinkages_, by_y, by_x);
  scale(inverse_scales_, by_x, by_x);
}

simd::Buffer Metric::inverse_diagonal() const {
  simd::Buffer diagonal(scales_.size());
  for (std::size_t i = 0; i < diagonal.size(); ++i) {
    double variance = 1;
    for (std::size_t j = 0; j < stretches_.size(); ++j)
      variance += stretches_[j] * (stretches_[j] + 2) * directions_(i, j) * directions_(i, j);
    diagonal[i] = variance * scales_[i] * scales_[i];
  }
  return diagonal;
}

simd::Buffer Metric::inverse_matrix() {
  const PlainMatrix unit = identity(scales_.size());
  PlainMatrix factor = unit;
  for (std::size_t j = 0; j < unit.columns; ++j) to_position(unit.column(j).data(), factor.column(j).data());
  return (factor * transposed(factor)).values;
}

Whitened::Whitened(Target& original, double* original_position, Metric metric)
    : Target(original.grid()),
      original_(original),
      original_position_(original_position),
      metric_(std::move(metric)),
      position_(grid().size()),
      trial_(grid().size()),
      gradient_(grid().size()) {}

void Whitened::evaluate(const double* position, double* value, double* gradient) {
  transform(&Metric::to_position, position, trial_.data());
  if (gradient == nullptr) return original_.log_density(trial_.data(), value);
  original_.gradient(trial_.data(), value, gradient_.data());
  transform(&Metric::to_whitened_gradient, gradient_.data(), gradient);
}

void Whitened::transform_each(Map map, const double* in, double* out) {
  const auto [elements, chains] = grid();
  one_out_.resize(elements);
  for (std::size_t chain = 0; chain < chains; ++chain) {
    (metric_.*map)(of_chain(grid(), in, chain, one_in_), one_out_.data());
    for (std::size_t i = 0; i < elements; ++i) out[i * chains + chain] = one_out_[i];
  }
}

}  // namespace mixwell
