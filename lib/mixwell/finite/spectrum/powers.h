#pragma once

#include <array>
#include <variant>

#include "mixwell/finite/structure/matrices.h"

namespace mixwell::finite {

/// A vector for a matrix, and one for its transpose. An empty one is passed over.
using Sides = std::array<Vector, 2>;

/// A power of B = A - left rightᵀ and the same power of Bᵀ, each scaled to stay in range. They are stored
/// whole once squaring is the cheaper way, and then have separate rounding errors.
class Powers {
 public:
  /// The matrix must outlive this.
  Powers(std::variant<const SparseMatrix*, const Dense*> matrix, Vector left, Vector right)
      : matrix_(matrix), left_(std::move(left)), right_(std::move(right)) {}

  [[nodiscard]] Index size() const { return left_.size(); }
  [[nodiscard]] double exponent() const { return exponent_; }

  void apply(Sides& vectors) const;
  /// That of `apply`, for a Budget.
  [[nodiscard]] double work() const;

  /// `moduli` are rough values of the present radii, or 0 for a side that is done with, and `products` is how
  /// often the result will be applied.
  [[nodiscard]] bool square(std::array<double, 2> moduli, Index products, Budget& budget);
  /// The modulus for B that corresponds to one for a side's power.
  [[nodiscard]] double root(double modulus, int side) const;

 private:
  [[nodiscard]] bool is_stored() const { return stored_[0].size() > 0; }
  [[nodiscard]] double step_scale(int side) const;
  void store(std::array<double, 2> moduli);

  std::variant<const SparseMatrix*, const Dense*> matrix_;
  Vector left_, right_;
  std::array<Matrix, 2> stored_;
  double exponent_ = 1;
  std::array<double, 2> log_scales_{};  // of what each power is divided by
};

}  // namespace mixwell::finite
