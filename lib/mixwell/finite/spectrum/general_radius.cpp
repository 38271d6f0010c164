#include <algorithm>
#include <cmath>
#include <optional>

#include "mixwell/finite/spectrum/dense_eigenvalues.h"
#include "mixwell/finite/spectrum/gram_schmidt.h"
#include "mixwell/finite/spectrum/powers.h"
#include "mixwell/finite/spectrum/radius.h"
#include "mixwell/finite/structure/matrices.h"

// The eigenvalues of a chain often crowd a circle, and Arnoldi's iteration then settles on one that is not
// the largest. So it is run on ever higher powers of the matrix, which pull the moduli apart, and a result
// counts only if a separate run on the transposed matrix, with other rounding errors, gives it too.

namespace mixwell::finite {
namespace {

constexpr double negligible = 1e-14;
// The number of vectors in a basis: the least that tells anything, and the usual range.
constexpr Index shortest_basis = 12;
constexpr Index usual_basis = 48;
constexpr Index longest_basis = 160;
constexpr Index most_basis_entries = 16'000'000;

struct Standard {
  double error, agreement;  // of the modulus
  int most_powers;
};
constexpr Standard thorough{1e-9, 1e-8, 40};
// Stricter, so that a chain that loses digits without its stationary law goes the thorough way.
constexpr Standard quick{1e-11, 2e-11, 3};

struct Estimate {
  double modulus = 0;
  double residual = 0;
  double rival = 0;  // how large an eigenvalue could be that the basis has not pinned down yet
};

/// A basis of a start and its images, and the matrix projected on it.
class Arnoldi {
 public:
  Arnoldi(Index size, Index steps) : basis_(size, steps), projection_(Matrix::Zero(steps + 1, steps)) {}

  /// Whether the basis cannot grow, for lack of room or because it spans its own images.
  [[nodiscard]] bool complete() const { return complete_; }

  /// Takes `next`, of unit length, into the basis.
  void extend(const Vector& next) { basis_.col(size_++) = next; }

  /// Turns the image of the last vector into the next one.
  void project(Vector& image) {
    const double length = image.norm();
    projection_.col(size_ - 1).head(size_) = orthogonalise(image, basis_.leftCols(size_));
    const double rest = projection_(size_, size_ - 1) = image.norm();
    complete_ = rest <= negligible * length || size_ == basis_.cols();
    if (!complete_) image /= rest;
  }

  [[nodiscard]] Estimate estimate() const {
    std::vector<RitzValue> values = ritz_values(projection_.topLeftCorner(size_, size_));
    std::ranges::sort(values, std::greater(), &RitzValue::modulus);
    const double rest = projection_(size_, size_ - 1);
    Estimate found{values[0].modulus, rest * values[0].last_component};
    for (const auto& [modulus, last_component] : std::span(values).subspan(1)) {
      found.rival = std::max(found.rival, modulus + residual_margin * rest * last_component);
    }
    return found;
  }

  /// The start after as many products as there were, which can only strengthen the largest eigenvalue in it.
  [[nodiscard]] Vector better_start() const {
    Vector filtered = Vector::Unit(size_, 0);
    for (Index step = 1; step < size_; ++step) {
      filtered = product(projection_.topLeftCorner(size_, size_), filtered).normalized();
    }
    return product(basis_.leftCols(size_), filtered).normalized();
  }

 private:
  Matrix basis_, projection_;
  Index size_ = 0;
  bool complete_ = false;
};

/// Runs the iteration on the matrix, on its transpose, or on both side by side, which reads a dense one once.
class Search {
 public:
  Search(Powers powers, Standard standard) : powers_(std::move(powers)), standard_(standard) {
    const Index size = powers_.size();
    // A long basis pays where a product with the matrix costs far more than one with the basis.
    const Index worthwhile =
        std::clamp<Index>(static_cast<Index>(powers_.work()) / size, usual_basis, longest_basis);
    steps_ = std::min({size, worthwhile, std::max<Index>(most_basis_entries / size, shortest_basis)});
    next_[0] = (scattered(size).array() - 0.5).matrix().normalized();
    next_[1] = next_[0].reverse();
  }

  Search& without(int side) {
    finish(side, 0);
    return *this;
  }

  std::array<double, 2> radii(Budget& budget) {
    for (int power = 0; power < standard_.most_powers && run(budget); ++power) {
      if (found_[0] && found_[1]) return {*found_[0], *found_[1]};
      if (!powers_.square(moduli_, steps_, budget)) break;
      if (Budget trial = budget; !trial.spend(static_cast<double>(steps_) * powers_.work())) break;
    }
    throw Unsolved("Arnoldi's iteration did not converge within its limit");
  }

 private:
  /// On the present power. Returns false if the budget ran out.
  bool run(Budget& budget) {
    const Index size = powers_.size();
    std::array runs{Arnoldi(size, steps_), Arnoldi(size, steps_)};
    const auto running = [&](int side) { return !found_[side] && !runs[side].complete(); };
    double unchecked = 0;
    for (Index step = 1; running(0) || running(1); ++step) {
      const double work = powers_.work() + static_cast<double>(step * size);
      if (!budget.spend(work)) return false;
      for (const int side : {0, 1}) {
        if (running(side)) runs[side].extend(next_[side]);
      }
      Sides images{running(0) ? next_[0] : Vector(), running(1) ? next_[1] : Vector()};
      powers_.apply(images);
      // Checking the estimates costs the cube of the steps, which may be more than the products do.
      constexpr double work_of_a_check = 20;
      unchecked += work;
      const bool check_is_due = step >= shortest_basis && unchecked >= work_of_a_check * std::pow(step, 3);
      if (check_is_due) unchecked = 0;
      for (const int side : {0, 1}) {
        if (!running(side)) continue;
        runs[side].project(next_[side] = std::move(images[side]));
        if (runs[side].complete() || (check_is_due && (side == 0 || found_[0]))) judge(runs[side], side);
      }
    }
    return true;
  }

  void judge(const Arnoldi& run, int side) {
    const auto [modulus, residual, rival] = run.estimate();
    const double root = powers_.root(modulus, side);
    const double usual = std::min(standard_.error * powers_.exponent() / root, thorough.error);
    const double limit = modulus * residual_limit(std::pow(root, powers_.exponent()), usual);
    moduli_[side] = modulus;
    if (run.complete() && root <= negligible) {
      finish(side, 0);
    } else if (residual <= limit && (run.complete() || rival <= modulus + residual_margin * limit)) {
      finish(side, root);
    }
    if (run.complete() && !found_[side]) next_[side] = run.better_start();
  }

  void finish(int side, double radius) {
    found_[side] = radius;
    moduli_[side] = 0;
  }

  Powers powers_;
  Standard standard_;
  Index steps_;
  Sides next_;
  std::array<double, 2> moduli_{};  // of the present power
  std::array<std::optional<double>, 2> found_;
};

}  // namespace

double agreed_modulus(double first, double second, double tolerance) {
  if (std::abs(first - second) <= tolerance) return first;
  throw Unsolved(
      fmt::format("it is too sensitive to rounding: two computations gave {:.8g} and {:.8g}", first, second));
}

double general_radius(const SparseMatrix& matrix, const Vector& left, const Vector& right, Budget& budget) {
  constexpr Index sparsest_as_dense = 4;  // one entry in so many
  if (matrix.nonZeros() * sparsest_as_dense > matrix.size()) {
    const Matrix entries = to_dense(matrix);
    const Dense dense = entries;
    const auto [first, second] = Search({&dense, left, right}, thorough).radii(budget);
    return agreed_modulus(first, second, thorough.agreement);
  }
  // The check costs about as much again, and must not fail for lack of what the first run used.
  Budget checking = budget;
  const double first = Search({&matrix, left, right}, thorough).without(1).radii(budget)[0];
  const double second = Search({&matrix, left, right}, thorough).without(0).radii(checking)[1];
  return agreed_modulus(first, second, thorough.agreement);
}

std::optional<double> quick_second_modulus(const Dense& transitions, Budget budget) {
  const Index size = transitions.rows();
  try {
    // Taking the uniform law from every row turns the eigenvalue 1 into 0.
    const auto [first, second] =
        Search({&transitions, Vector::Ones(size), Vector::Constant(size, 1 / static_cast<double>(size))},
               quick)
            .radii(budget);
    return agreed_modulus(first, second, quick.agreement);
  } catch (const Unsolved&) {
    return std::nullopt;
  }
}

}  // namespace mixwell::finite
