#include "mixwell/samplers/tuning/metric.h"

#include <cmath>
#include <limits>

#include "mixwell/error.h"

namespace mixwell {
namespace {

PlainMatrix with_aligned_columns(const PlainMatrix& matrix) {
  constexpr std::size_t line = 8;
  PlainMatrix aligned((matrix.rows + line - 1) / line * line, matrix.columns);
  for (std::size_t j = 0; j < matrix.columns; ++j)
    std::ranges::copy(matrix.column(j), aligned.column(j).begin());
  return aligned;
}

/// Each chain's vector is a row of an array [element][chain].
void set_to_rows_times(const double* in, const simd::ConstMatrixView& matrix, double* out,
                       std::size_t chains) {
  std::fill_n(out, chains * matrix.columns, 0);
  simd::multiply_add({out, chains, matrix.columns, chains}, {in, chains, matrix.rows, chains}, matrix);
}

void divide_each(decltype(divide_by_lower) divide, const PlainMatrix& lower, const double* in, double* out,
                 std::size_t chains) {
  if (chains == 1) return divide(lower, in, out);
  simd::Buffer one_in;
  simd::Buffer one_out(lower.rows);
  for (std::size_t chain = 0; chain < chains; ++chain) {
    divide(lower, of_chain({lower.rows, chains}, in, chain, one_in), one_out.data());
    for (std::size_t i = 0; i < lower.rows; ++i) out[i * chains + chain] = one_out[i];
  }
}

void require_variance(double value) {
  if (!(value > 0) || !std::isfinite(value))
    fail("the diagonal of an inverse metric must hold positive numbers, not {}", value);
}

}  // namespace

Metric::Metric(std::span<const double> variances, const Spectrum& correction)
    : directions_(with_aligned_columns(correction.directions)),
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
  PlainMatrix stretching =
      with_scaled_columns(correction.directions, stretches_) * transposed(correction.directions);
  for (std::size_t i = 0; i < dimension; ++i) stretching(i, i) += 1;
  lower_ = triangular_root(std::move(stretching));
  for (std::size_t j = 0; j < dimension; ++j)
    std::ranges::transform(lower_.column(j), scales_, lower_.column(j).begin(), std::multiplies{});
  triangle_ = simd::Triangle(lower_.view());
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

void Metric::scale(const simd::Buffer& factors, const double* in, double* out, std::size_t chains) {
  if (chains != chains_multiplied_) {
    chains_multiplied_ = chains;
    multiply_ = {simd::Op::multiply, {factors.size(), chains}, out, {.by_element = true}, simd::each(in)};
  }
  multiply_.in = {factors.data(), in};
  multiply_.out = out;
  multiply_();
}

void Metric::stretch(const simd::Buffer& changes, const double* in, double* out, std::size_t chains) {
  const std::size_t dimension = scales_.size();
  const std::size_t rank = changes.size();
  if (in != out) std::copy_n(in, dimension * chains, out);
  if (rank == 0) return;
  const simd::ConstMatrixView directions{directions_.values.data(), dimension, rank, directions_.rows};
  coefficients_.resize(rank * chains);
  set_to_rows_times(in, directions, coefficients_.data(), chains);
  if (chains == 1) {
    std::ranges::transform(coefficients_, changes, coefficients_.begin(), std::multiplies{});
    return simd::multiply_add({out, dimension, 1, dimension}, directions,
                              {coefficients_.data(), rank, 1, rank});
  }
  for (std::size_t j = 0; j < rank; ++j) {
    for (std::size_t chain = 0; chain < chains; ++chain) coefficients_[j * chains + chain] *= changes[j];
  }
  if (directions_transposed_.rows == 0) directions_transposed_ = transposed(directions_);
  simd::multiply_add({out, chains, dimension, chains}, {coefficients_.data(), chains, rank, chains},
                     {directions_transposed_.values.data(), rank, dimension, rank});
}

void Metric::to_position(const double* y, double* x, std::size_t chains) {
  if (stretches_.empty()) return scale(scales_, y, x, chains);
  if (lower_.rows == 0) {
    stretch(stretches_, y, x, chains);
    return scale(scales_, x, x, chains);
  }
  if (chains == 1) return triangle_.multiply(y, x);
  if (upper_.rows == 0) upper_ = transposed(lower_);
  set_to_rows_times(y, upper_.view(), x, chains);
}

void Metric::to_whitened_gradient(const double* by_x, double* by_y, std::size_t chains) {
  if (stretches_.empty()) return scale(scales_, by_x, by_y, chains);
  if (lower_.rows == 0) {
    scale(scales_, by_x, by_y, chains);
    return stretch(stretches_, by_y, by_y, chains);
  }
  if (chains == 1) return triangle_.multiply_transposed(by_x, by_y);
  set_to_rows_times(by_x, lower_.view(), by_y, chains);
}

void Metric::from_position(const double* x, double* y, std::size_t chains) {
  if (lower_.rows > 0) return divide_each(divide_by_lower, lower_, x, y, chains);
  scale(inverse_scales_, x, y, chains);
  stretch(shrinkages_, y, y, chains);
}

void Metric::from_whitened_gradient(const double* by_y, double* by_x, std::size_t chains) {
  if (lower_.rows > 0) return divide_each(divide_by_transposed_lower, lower_, by_y, by_x, chains);
  stretch(shrinkages_, by_y, by_x, chains);
  scale(inverse_scales_, by_x, by_x, chains);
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

}  // namespace mixwell
