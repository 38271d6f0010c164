#include "mixwell/samplers/tuning/matrix.h"

#include <cmath>
#include <numeric>

#include "mixwell/finite/spectrum/dense_eigenvalues.h"
#include "mixwell/finite/spectrum/gram_schmidt.h"

namespace mixwell {
namespace {

double norm(std::span<const double> x) {
  return std::sqrt(std::inner_product(x.begin(), x.end(), x.begin(), 0.0));
}

}  // namespace

PlainMatrix operator*(const PlainMatrix& a, const PlainMatrix& b) {
  PlainMatrix product(a.rows, b.columns);
  simd::multiply_add({product.values.data(), a.rows, b.columns, a.rows}, a.view(), b.view());
  return product;
}

PlainMatrix transposed(const PlainMatrix& matrix) {
  PlainMatrix result(matrix.columns, matrix.rows);
  for (std::size_t i = 0; i < matrix.rows; ++i) {
    for (std::size_t j = 0; j < matrix.columns; ++j) result(j, i) = matrix(i, j);
  }
  return result;
}

PlainMatrix identity(std::size_t size) {
  PlainMatrix result(size, size);
  for (std::size_t i = 0; i < size; ++i) result(i, i) = 1;
  return result;
}

PlainMatrix with_scaled_columns(PlainMatrix matrix, std::span<const double> factors) {
  for (std::size_t j = 0; j < matrix.columns; ++j) {
    for (double& value : matrix.column(j)) value *= factors[j];
  }
  return matrix;
}

PlainMatrix orthonormal_basis(PlainMatrix matrix) {
  constexpr double negligible = 1e-10;
  const std::size_t rows = matrix.rows;
  const auto height = static_cast<finite::Index>(rows);
  std::size_t kept = 0;
  for (std::size_t j = 0; j < matrix.columns; ++j) {
    const std::span<double> column = matrix.column(j);
    const double before = norm(column);
    finite::orthogonalise(
        finite::Vector::Map(column.data(), height),
        finite::Matrix::Map(matrix.values.data(), height, static_cast<finite::Index>(kept)));
    const double after = norm(column);
    if (after > negligible * before)
      std::ranges::transform(column, matrix.column(kept++).begin(), [&](double x) { return x / after; });
  }
  matrix.columns = kept;
  matrix.values.resize(rows * kept);
  return matrix;
}

// This is modified Gram–Schmidt, whose R is exact for a matrix within a few roundings of the given.
PlainMatrix triangular_root(PlainMatrix matrix) {
  const std::size_t size = matrix.rows;
  PlainMatrix lower(size, size);
  for (std::size_t j = 0; j < size; ++j) {
    const std::span<double> column = matrix.column(j);
    const double length = lower(j, j) = norm(column);
    const std::size_t later = size - 1 - j;
    if (later == 0) break;
    double* const rest = matrix.column(j + 1).data();
    double* const parts = &lower(j + 1, j);
    for (double& value : column) value /= length;
    simd::multiply_add({parts, 1, later, 1}, {column.data(), 1, size, 1}, {rest, size, later, size});
    for (double& value : column) value = -value;
    simd::multiply_add({rest, size, later, size}, {column.data(), size, 1, size}, {parts, 1, later, 1});
  }
  return lower;
}

void divide_by_lower(const PlainMatrix& lower, const double* in, double* out) {
  std::copy_n(in, lower.rows, out);
  for (std::size_t j = 0; j < lower.rows; ++j) {
    const double known = out[j] /= lower(j, j);
    for (std::size_t i = j + 1; i < lower.rows; ++i) out[i] -= known * lower(i, j);
  }
}

void divide_by_transposed_lower(const PlainMatrix& lower, const double* in, double* out) {
  for (std::size_t j = lower.rows; j-- > 0;) {
    const std::span<const double> below = lower.column(j).subspan(j + 1);
    out[j] = (in[j] - std::transform_reduce(below.begin(), below.end(), out + j + 1, 0.0)) / lower(j, j);
  }
}

Spectrum spectrum_of(const PlainMatrix& matrix) {
  const auto size = static_cast<finite::Index>(matrix.rows);
  const auto [values, vectors] =
      finite::symmetric_eigenpairs(finite::Matrix::Map(matrix.values.data(), size, size));
  Spectrum spectrum{PlainMatrix(matrix.rows, matrix.rows), simd::Buffer(values.data(), values.data() + size)};
  std::copy_n(vectors.data(), vectors.size(), spectrum.directions.values.begin());
  return spectrum;
}

PlainMatrix power_of(const Spectrum& spectrum, double exponent) {
  simd::Buffer powers = spectrum.values;
  for (double& value : powers) value = std::pow(value, exponent);
  return with_scaled_columns(spectrum.directions, powers) * transposed(spectrum.directions);
}

}  // namespace mixwell
