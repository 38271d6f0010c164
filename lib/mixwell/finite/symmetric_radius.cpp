#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "mixwell/finite/radius.h"

namespace mixwell::finite {
namespace {

constexpr double residual_tolerance = 1e-7;

/// A symmetric tridiagonal matrix. Negating its diagonal negates its eigenvalues.
struct Tridiagonal {
  std::vector<double> diagonal;
  std::vector<double> above{0};  // above[i] links i - 1 and i

  [[nodiscard]] Tridiagonal negated() const {
    Tridiagonal other = *this;
    for (double& value : other.diagonal) value = -value;
    return other;
  }

  /// Of the elimination of shift - T. As many are negative as eigenvalues exceed the shift.
  [[nodiscard]] double next_pivot(std::size_t i, double shift, double pivot) const {
    const double next = shift - diagonal[i] - above[i] * above[i] / pivot;
    return next == 0 ? std::numeric_limits<double>::min() : next;
  }

  /// The largest eigenvalue after the `skipped` largest, from above, or 0 if that is more.
  [[nodiscard]] double largest(Index skipped = 0) const {
    double low = 0;
    double high = 1 + 1e-9;
    while (high - low > std::numeric_limits<double>::epsilon()) {
      const double middle = (low + high) / 2;
      Index exceeding = 0;
      double pivot = 1;
      for (std::size_t i = 0; i < diagonal.size() && exceeding <= skipped; ++i) {
        pivot = next_pivot(i, middle, pivot);
        exceeding += pivot < 0 ? 1 : 0;
      }
      (exceeding > skipped ? low : high) = middle;
    }
    return low == 0 ? 0 : high;
  }

  /// The last component of the unit eigenvector of the largest eigenvalue, by inverse iteration.
  [[nodiscard]] double last_component(double eigenvalue) const {
    const Index size = std::ssize(diagonal);
    Vector pivots(size);
    for (Index i = 0; i < size; ++i)
      pivots[i] = next_pivot(i, eigenvalue + 1e-14, i == 0 ? 1 : pivots[i - 1]);
    Vector x = Vector::Unit(size, 0);
    for (int pass = 0; pass < 2; ++pass) {
      for (Index i = 1; i < size; ++i) x[i] += above[i] / pivots[i - 1] * x[i - 1];
      x[size - 1] /= pivots[size - 1];
      for (Index i = size - 2; i >= 0; --i) x[i] = (x[i] + above[i + 1] * x[i + 1]) / pivots[i];
      x /= x.norm();
    }
    return std::abs(x[size - 1]);
  }
};

/// One end of the spectrum: an eigenvalue lies within `residual` of `modulus`.
struct End {
  double modulus = 0;
  double residual = 1;

  [[nodiscard]] bool converged() const { return residual <= residual_limit(modulus, residual_tolerance); }
};

End upper_end(const Tridiagonal& projection) {
  const double value = projection.largest();
  return {value, projection.above.back() * projection.last_component(value)};
}

}  // namespace

bool is_tridiagonal(const SparseMatrix& matrix) {
  for (Index i = 0; i < matrix.rows(); ++i) {
    for (Move move(matrix, i); move; ++move) {
      if (std::abs(move.col() - i) > 1) return false;
    }
  }
  return true;
}

double tridiagonal_radius(const SparseMatrix& matrix, Index on_circle) {
  Tridiagonal band;
  for (Index i = 0; i < matrix.rows(); ++i) {
    band.diagonal.push_back(matrix.coeff(i, i));
    if (i > 0) band.above.push_back(matrix.coeff(i - 1, i));
  }
  return std::max(band.largest(on_circle > 0 ? 1 : 0), band.negated().largest(on_circle > 1 ? 1 : 0));
}

// Only the ends of the spectrum are wanted, and they survive the loss of orthogonality. So three vectors do.
double symmetric_radius(const SparseMatrix& matrix, const Vector& top, Budget& budget) {
  Vector current = scattered(matrix.rows()).array() - 0.5;
  current -= top.dot(current) * top;
  current.normalize();
  Vector previous = Vector::Zero(matrix.rows());
  Vector next;
  Tridiagonal projection;
  End leading;
  const Index most_steps = 10 * matrix.rows();
  for (Index step = 1, next_check = 8; step <= most_steps && budget.spend(step_work(matrix)); ++step) {
    multiply(matrix, current, next);
    next -= projection.above.back() * previous;
    projection.diagonal.push_back(next.dot(current));
    next -= projection.diagonal.back() * current + top.dot(next) * top;
    projection.above.push_back(next.norm());
    const bool exhausted = projection.above.back() < 1e-13;
    if (exhausted || step == next_check) {
      next_check += std::max<Index>(8, step / 32);
      leading = upper_end(projection);
      End other = upper_end(projection.negated());
      if (other.modulus > leading.modulus) std::swap(leading, other);
      const bool other_is_settled =
          other.converged() || other.modulus + 10 * other.residual < leading.modulus;
      if (exhausted || (leading.converged() && other_is_settled)) return leading.modulus;
    }
    previous.swap(current);
    current = next * (1 / projection.above.back());
  }
  throw Unsolved(
      fmt::format("Lanczos's iteration did not converge within its limit; the modulus is at least {:.6f}",
                  std::floor(leading.modulus * 1e6) / 1e6));
}

}  // namespace mixwell::finite
