#include "mixwell/finite/metropolis.h"

#include "mixwell/finite/validation.h"
#include "mixwell/finite/wide.h"

namespace mixwell::finite {

Matrix metropolis_kernel(const Vector& weights, const Matrix& proposal) {
  const SparseMatrix moves = to_sparse(proposal);
  at_place("the proposal", [&] { check_weights(moves); });
  const Index size = proposal.rows();
  if (weights.size() != size)
    fail("there are {} weights, but the proposal has {} states", weights.size(), size);
  if (!weights.allFinite() || weights.minCoeff() < 0 || weights.maxCoeff() == 0) {
    fail("the weights must be finite and not negative, and one must be positive");
  }
  const Vector sums = row_sums(moves);
  Matrix kernel = Matrix::Zero(size, size);
  for (Index i = 0; i < size; ++i) {
    constexpr double arithmetic_error = 1e-12;
    if (sums[i] > 1 + arithmetic_error) {
      fail(
          "row {} of the proposal sums to {:.13g}; it may be 1 at most, so write rounded entries as "
          "fractions",
          i + 1, sums[i]);
    }
    // Summed from the rejections, so that a chain that rejects nothing gets no loop from rounding.
    double staying = sums[i] < 1 - arithmetic_error ? 1 - sums[i] : 0;
    for (Move move(moves, i); move; ++move) {
      const Index j = move.col();
      kernel(i, j) = move.value();
      if (weights[i] == 0) continue;
      const double balancing = (Wide(weights[j]) / Wide(weights[i]) * Wide(proposal(j, i))).narrow();
      if (balancing >= move.value() * (1 - 4 * std::numeric_limits<double>::epsilon())) continue;
      kernel(i, j) = balancing;
      staying += move.value() - balancing;
    }
    kernel(i, i) += staying;
  }
  return kernel;
}

}  // namespace mixwell::finite
