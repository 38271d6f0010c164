#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "mixwell/finite/spectrum/radius.h"
#include "mixwell/finite/structure/matrices.h"

namespace mixwell::finite {
namespace {

constexpr double residual_tolerance = 1e-7;

/// A symmetric tridiagonal matrix, with no eigenvalue above 1.
struct Tridiagonal {
  std::vector<double> diagonal;
  std::vector<double> above{0};  // above[i] links i - 1 and i

  /// With its eigenvalues times a factor.
  [[nodiscard]] Tridiagonal scaled(double factor) const {
    Tridiagonal other = *this;
    for (double& value : other.diagonal) value *= factor;
    for (double& value : other.above) value *= std::abs(factor);
    return other;
  }

  /// Of the elimination of shift - T. As many are negative as eigenvalues exceed the shift.
  [[nodiscard]] double next_pivot(std::size_t i, double shift, double pivot) const {
    const double next = shift - diagonal[i] - above[i] * above[i] / pivot;
    return next == 0 ? std::numeric_limits<double>::min() : next;
  }

  /// The largest eigenvalue after the `skipped` largest, from above, or 0 if that is more.
  [[nodiscard]] double largest(Index skipped = 0) const {
    constexpr double past_rounding = 1e-9;
    double low = 0;
    double high = 1 + past_rounding;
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
    constexpr double off_singular = 1e-14;
    Vector pivots(size);
    for (Index i = 0; i < size; ++i)
      pivots[i] = next_pivot(i, eigenvalue + off_singular, i == 0 ? 1 : pivots[i - 1]);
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

/// Only the ends of the spectrum are wanted, and they survive the loss of orthogonality. So three vectors do.
class Lanczos {
 public:
  /// It stays orthogonal to `top`.
  explicit Lanczos(const Vector& top)
      : top_(top), previous_(Vector::Zero(top.size())), current_(scattered(top.size()).array() - 0.5) {
    current_ -= top.dot(current_) * top;
    current_.normalize();
  }

  /// `apply(x, y)` sets y to the image of x.
  void step(auto apply) {
    apply(current_, next_);
    next_ -= projection.above.back() * previous_;
    projection.diagonal.push_back(next_.dot(current_));
    next_ -= projection.diagonal.back() * current_ + top_.dot(next_) * top_;
    projection.above.push_back(next_.norm());
    previous_.swap(current_);
    current_ = next_ * (1 / projection.above.back());
  }

  Tridiagonal projection;

 private:
  const Vector& top_;
  Vector previous_, current_, next_;
};

}  // namespace

std::optional<double> gap_by_inverting(const std::function<void(Vector&)>& solve, const Vector& top) {
  constexpr int most_steps = 200;
  Lanczos lanczos(top);
  for (int step = 0; solve && step < most_steps; ++step) {
    lanczos.step([&](const Vector& x, Vector& y) {
      solve(y = x);
      y -= top.dot(y) * top;
    });
    const Tridiagonal& projection = lanczos.projection;
    const double bound = std::ranges::max(projection.diagonal) + 2 * std::ranges::max(projection.above);
    if (!std::isfinite(bound)) break;
    const End end = upper_end(projection.scaled(1 / bound));
    if (end.residual <= residual_tolerance * end.modulus) return 1 / (bound * end.modulus);
  }
  return std::nullopt;
}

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
  return std::max(band.largest(on_circle > 0 ? 1 : 0), band.scaled(-1).largest(on_circle > 1 ? 1 : 0));
}

double symmetric_radius(const SparseMatrix& matrix, const Vector& top, const Inverse& inverse,
                        Budget& budget) {
  constexpr double fewest_before_inverting = 48;
  constexpr Index most_steps_for_a_state = 10;
  constexpr Index fewest_between_checks = 8;
  constexpr Index checks_in_a_doubling = 32;  // of the steps, roughly
  constexpr double no_new_direction = 1e-13;
  // After k steps, a gap is resolved only if it is above about this / k².
  constexpr double resolution = 25;
  // Inverting waits until the steps have cost about as much, in case they are enough.
  const double steps_before_inverting = std::max(fewest_before_inverting, inverse.work / step_work(matrix));
  bool may_invert = inverse.prepare != nullptr;
  Lanczos lanczos(top);
  const Tridiagonal& projection = lanczos.projection;
  End leading;
  std::optional<End> upper;
  const Index most_steps = most_steps_for_a_state * matrix.rows();
  for (Index step = 1, next_check = fewest_between_checks;
       step <= most_steps && budget.spend(step_work(matrix)); ++step) {
    lanczos.step([&](const Vector& x, Vector& y) { multiply(matrix, x, y); });
    const bool exhausted = projection.above.back() < no_new_direction;
    if (!exhausted && step != next_check) continue;
    next_check += std::max<Index>(fewest_between_checks, step / checks_in_a_doubling);
    leading = upper.value_or(upper_end(projection));
    const bool slow = leading.modulus > 1 - resolution / std::pow(step, 2) && !leading.converged();
    if (slow && static_cast<double>(step) >= steps_before_inverting && std::exchange(may_invert, false)) {
      if (const auto gap = gap_by_inverting(inverse.prepare(), top)) upper = End{1 - *gap, 0};
      leading = upper.value_or(leading);
    }
    End other = upper_end(projection.scaled(-1));
    if (other.modulus > leading.modulus) std::swap(leading, other);
    const bool other_is_settled =
        other.converged() || other.modulus + residual_margin * other.residual < leading.modulus;
    if (exhausted || (leading.converged() && other_is_settled)) return leading.modulus;
  }
  throw Unsolved(
      fmt::format("Lanczos's iteration did not converge within its limit; the modulus is at least {:.6f}",
                  std::floor(leading.modulus * 1e6) / 1e6));
}

}  // namespace mixwell::finite
