#pragma once

// The little linear algebra that metrics need. Products go through simd/, so they are the same on every CPU.

#include <span>

#include "mixwell/simd/buffer.h"
#include "mixwell/simd/matrix.h"

namespace mixwell {

/// Stored by columns. It is not Eigen's, as nearly every file includes this one through a sampler's options,
/// and Eigen adds seconds to the compilation of each.
struct PlainMatrix {
  PlainMatrix() = default;
  PlainMatrix(std::size_t height, std::size_t width) : rows(height), columns(width), values(height * width) {}

  [[nodiscard]] double& operator()(std::size_t i, std::size_t j) { return values[i + j * rows]; }
  [[nodiscard]] double operator()(std::size_t i, std::size_t j) const { return values[i + j * rows]; }
  [[nodiscard]] std::span<double> column(std::size_t j) { return {values.data() + j * rows, rows}; }
  [[nodiscard]] std::span<const double> column(std::size_t j) const {
    return {values.data() + j * rows, rows};
  }
  [[nodiscard]] simd::ConstMatrixView view() const { return {values.data(), rows, columns, rows}; }

  std::size_t rows = 0, columns = 0;
  simd::Buffer values;
};

[[nodiscard]] PlainMatrix operator*(const PlainMatrix& a, const PlainMatrix& b);
[[nodiscard]] PlainMatrix transposed(const PlainMatrix& matrix);
[[nodiscard]] PlainMatrix identity(std::size_t size);
[[nodiscard]] PlainMatrix with_scaled_columns(PlainMatrix matrix, std::span<const double> factors);

/// Orthonormal columns with the span of these. Columns that add nothing are left out.
[[nodiscard]] PlainMatrix orthonormal_basis(PlainMatrix matrix);

/// The lower triangular L with L Lᵀ = Aᵀ A, for a square A of full rank. It never forms that product, which
/// would square the condition number.
[[nodiscard]] PlainMatrix triangular_root(PlainMatrix matrix);

/// out = L⁻¹ in, and out = L⁻ᵀ in.
void divide_by_lower(const PlainMatrix& lower, const double* in, double* out);
void divide_by_transposed_lower(const PlainMatrix& lower, const double* in, double* out);

/// Orthonormal directions, as columns, and a number for each.
struct Spectrum {
  PlainMatrix directions;
  simd::Buffer values;
};

/// Of a finite symmetric matrix, smallest eigenvalue first.
[[nodiscard]] Spectrum spectrum_of(const PlainMatrix& matrix);

/// The matrix with these eigenvectors, and the eigenvalues raised to a power.
[[nodiscard]] PlainMatrix power_of(const Spectrum& spectrum, double exponent);

}  // namespace mixwell
