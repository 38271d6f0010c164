#include <algorithm>
#include <cmath>
#include <optional>

#include "mixwell/finite/dense_eigenvalues.h"
#include "mixwell/finite/radius.h"

// The eigenvalues of a chain often crowd a circle, and Arnoldi's iteration then settles on one that is not
// the largest. So it is run on ever higher powers of the matrix, which pull the moduli apart, and a result
// counts only if a separate run on the transposed matrix, with other rounding errors, gives it too.

namespace mixwell::finite {
namespace {

constexpr double residual_tolerance = 1e-9;
constexpr double agreement_tolerance = 1e-8;
constexpr double negligible = 1e-14;
constexpr Index most_dense_states = 3000;
constexpr Index most_basis_entries = 16'000'000;
constexpr int most_doublings = 40;

/// B^exponent / exp(log_scale), where B = A - left rightᵀ. It is stored whole once squaring is the cheaper
/// way.
class Power {
 public:
  Power(const SparseMatrix& matrix, const Vector& left, const Vector& right)
      : matrix_(matrix), left_(left), right_(right) {
    if (matrix.nonZeros() * 4 > matrix.size()) store_whole();
  }

  /// `modulus` is a rough value of the radius of the present power, which keeps the next one in range.
  [[nodiscard]] bool square(double modulus, Index products, Budget& budget) {
    const auto size = static_cast<double>(matrix_.rows());
    const double squaring_work = size * size * size / 100;
    if (dense_.size() == 0 && size <= most_dense_states &&
        2 * work() * static_cast<double>(products) > squaring_work) {
      store_whole();
    }
    if (dense_.size() > 0) {
      if (!budget.spend(squaring_work)) return false;
      dense_ /= modulus;
      dense_ = product(dense_, dense_);
    }
    log_scale_ = 2 * (log_scale_ + std::log(modulus));
    exponent_ *= 2;
    return true;
  }

  [[nodiscard]] Vector apply(Vector x) const {
    if (dense_.size() > 0) return product(dense_, x);
    const double scale = std::exp(-log_scale_ / exponent_);
    Vector y;
    for (int step = 0; step < exponent_; ++step) {
      multiply(matrix_, x, y);
      x = scale * (y - right_.dot(x) * left_);
    }
    return x;
  }

  [[nodiscard]] double work() const {
    return dense_.size() > 0 ? static_cast<double>(dense_.size()) / 8 : exponent_ * step_work(matrix_);
  }
  /// The modulus for B that corresponds to one for this power.
  [[nodiscard]] double root(double modulus) const {
    return std::exp((std::log(modulus) + log_scale_) / exponent_);
  }

  [[nodiscard]] double tolerance(double modulus) const {
    return residual_limit(std::pow(root(modulus), exponent_), residual_tolerance);
  }

 private:
  void store_whole() {
    dense_ = matrix_;
    for (Index j = 0; j < dense_.cols(); ++j) dense_.col(j) -= right_[j] * left_;
    dense_ *= std::exp(-log_scale_ / exponent_);
    for (int done = 1; done < exponent_; done *= 2) dense_ = product(dense_, dense_);
  }

  const SparseMatrix& matrix_;
  const Vector& left_;
  const Vector& right_;
  Matrix dense_;
  double exponent_ = 1;
  double log_scale_ = 0;
};

struct Estimate {
  double modulus;
  bool converged;
};

/// Also moves `start` on by the power to the `steps`, which can only strengthen the largest eigenvalue in it.
Estimate arnoldi(const Power& power, Index steps, Vector& start) {
  Matrix basis(start.size(), steps);
  Matrix projection = Matrix::Zero(steps + 1, steps);
  Vector next = start.normalized();
  Index size = 0;
  while (size < steps) {
    basis.col(size++) = next;
    next = power.apply(std::move(next));
    const double length = next.norm();
    for (int pass = 0; pass < 2; ++pass) {
      const Vector parts = product(next.transpose(), basis.leftCols(size)).transpose();
      next -= product(basis.leftCols(size), parts);
      projection.col(size - 1).head(size) += parts;
    }
    const double rest = projection(size, size - 1) = next.norm();
    if (rest <= negligible * length) break;
    next /= rest;
  }
  const Matrix square = projection.topLeftCorner(size, size);
  Vector filtered = Vector::Unit(size, 0);
  for (Index step = 1; step < size; ++step) filtered = product(square, filtered).normalized();
  start = product(basis.leftCols(size), filtered);
  const auto [modulus, last_component] = dominant_eigenvalue(square);
  return {modulus, projection(size, size - 1) * last_component <= power.tolerance(modulus) * modulus};
}

double radius_of(Power power, Vector start, Budget& budget) {
  const Index size = start.size();
  // A long basis pays where a product with the matrix costs far more than one with the basis.
  const Index worthwhile = std::clamp<Index>(static_cast<Index>(power.work()) / size, 48, 160);
  const Index steps = std::min({size, worthwhile, std::max<Index>(most_basis_entries / size, 12)});
  for (int doublings = 0; doublings < most_doublings; ++doublings) {
    if (!budget.spend(static_cast<double>(steps) * (power.work() + static_cast<double>(steps * size) / 2)))
      break;
    const Estimate estimate = arnoldi(power, steps, start);
    if (power.root(estimate.modulus) <= negligible) return 0;
    if (estimate.converged) return power.root(estimate.modulus);
    if (!power.square(estimate.modulus, steps, budget)) break;
  }
  throw Unsolved("Arnoldi's iteration did not converge within its limit");
}

}  // namespace

double agreed_modulus(double first, double second, double tolerance) {
  if (std::abs(first - second) <= tolerance) return first;
  throw Unsolved(
      fmt::format("it is too sensitive to rounding: two computations gave {:.8g} and {:.8g}", first, second));
}

double general_radius(const SparseMatrix& matrix, const Vector& left, const Vector& right, Budget& budget) {
  const Vector start = scattered(matrix.rows()).array() - 0.5;
  // The check costs about as much again, and must not fail for lack of what the first run used.
  Budget checking = budget;
  const double first = radius_of({matrix, left, right}, start, budget);
  const double second = radius_of({transposed(matrix), right, left}, start.reverse(), checking);
  return agreed_modulus(first, second, agreement_tolerance);
}

}  // namespace mixwell::finite
