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
