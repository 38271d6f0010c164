#pragma once

// The spectral radius of a large matrix whose eigenvalues lie in the unit disc. The iterations throw Unsolved
// unless they converge.

#include <algorithm>
#include <optional>
#include <vector>

#include "mixwell/finite/laws/solver.h"
#include "mixwell/finite/structure/matrices.h"

namespace mixwell::finite {

/// An estimate that has not converged may yet move by this many times its residual.
inline constexpr double residual_margin = 10;

/// The residual at which an estimate has converged. Near 1 it is the distance from 1 that must be right.
[[nodiscard]] inline double residual_limit(double modulus, double usual) {
  constexpr double share_of_gap = 1e-4;
  constexpr double rounding = 1e-14;
  return std::clamp(share_of_gap * (1 - modulus), rounding, usual);
}

/// Rounding moves an ill-conditioned eigenvalue differently in two computations, which exposes it.
[[nodiscard]] double agreed_modulus(double first, double second, double tolerance);

[[nodiscard]] bool is_tridiagonal(const SparseMatrix& matrix);

/// Of a symmetric tridiagonal matrix without its `on_circle` eigenvalues 1 and -1, by bisection.
[[nodiscard]] double tridiagonal_radius(const SparseMatrix& matrix, Index on_circle);

/// Of the symmetric A - top topᵀ, by Lanczos's iteration. `top` is an eigenvector of 1, or zero. If
/// eigenvalues crowd towards 1, it turns to the `inverse` of I - A, if there is one.
[[nodiscard]] double symmetric_radius(const SparseMatrix& matrix, const Vector& top, const Inverse& inverse,
                                      Budget& budget);

/// The distance from 1 to the next eigenvalue of a symmetric A, by Lanczos's iteration on the inverse of I -
/// A, which spreads the eigenvalues near 1 far apart and gives their distance from it in full.
[[nodiscard]] std::optional<double> gap_by_inverting(const std::function<void(Vector&)>& solve,
                                                     const Vector& top);

/// Of A - left rightᵀ, by Arnoldi's iteration.
[[nodiscard]] double general_radius(const SparseMatrix& matrix, const Vector& left, const Vector& right,
                                    Budget& budget);

/// The same iteration on an irreducible and aperiodic chain as it stands, which spares finding its stationary
/// law. Gives nothing if it is slow or if rounding shows, as it does under a drift.
[[nodiscard]] std::optional<double> quick_second_modulus(const Dense& transitions, Budget budget);

}  // namespace mixwell::finite
