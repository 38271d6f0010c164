#include "mixwell/finite/spectrum/spectrum.h"

#include <algorithm>

#include "mixwell/finite/laws/solver.h"
#include "mixwell/finite/spectrum/dense_eigenvalues.h"
#include "mixwell/finite/spectrum/radius.h"
#include "mixwell/finite/structure/balance.h"
#include "mixwell/finite/structure/matrices.h"

// The eigenvalues of a chain are those of its classes, so each class is solved alone.

namespace mixwell::finite {
namespace {

/// A matrix with a class's eigenvalues, but better conditioned: sqrt(w(i)) P(i, j) / sqrt(w(j)). Without
/// this, those of a chain with a drift are lost to rounding from about a hundred states on.
struct Similar {
  SparseMatrix matrix;
  Vector top;  // for a closed class, the eigenvector of 1, of unit length
  bool symmetric;
};

Similar similar_to(const SparseMatrix& moves, const Weights& stationary) {
  Balance balance = find_balance(moves);
  Similar similar{.matrix = moves, .symmetric = balance.holds()};
  Weights roots = std::move(balance.weights);
  if (!similar.symmetric) roots = stationary;
  roots.resize(moves.rows(), Wide(1));
  similar.top = normalised(roots).cwiseSqrt();
  for (Wide& root : roots) root = root.root();
  for (Index i = 0; i < moves.rows(); ++i) {
    for (Move move(similar.matrix, i); move; ++move) {
      move.valueRef() = (roots[i] * Wide(move.value()) / roots[move.col()]).narrow();
    }
  }
  return similar;
}

/// The largest modulus after the `skipped` largest.
double modulus_after(const Eigen::VectorXcd& values, Index skipped) {
  Vector moduli = values.cwiseAbs();
  std::sort(moduli.begin(), moduli.end(), std::greater());
  return skipped < moduli.size() ? moduli[skipped] : 0;
}

double modulus_by_decomposition(const Similar& similar, Index skipped) {
  const Matrix dense = to_dense(similar.matrix);
  if (similar.symmetric)
    return modulus_after(symmetric_eigenvalues(dense).cast<std::complex<double>>(), skipped);
  constexpr double scale = 0.7;  // changes every rounding error
  constexpr double agreement = 1e-6;
  return agreed_modulus(
      modulus_after(general_eigenvalues(dense), skipped),
      modulus_after(general_eigenvalues(dense.transpose().reverse() * scale), skipped) / scale, agreement);
}

/// `on_circle` eigenvalues of the class have modulus 1.
double class_modulus(const SparseMatrix& moves, const Weights& weights, Index on_circle, Budget& budget) {
  const Index size = moves.rows();
  const Similar similar = similar_to(moves, weights);
  if (similar.symmetric && is_tridiagonal(moves)) return tridiagonal_radius(similar.matrix, on_circle);
  // A decomposition is the quicker way up to the first size, and the only way for a periodic class.
  constexpr Index most_decomposed = 120;
  constexpr Index most_decomposed_if_periodic = 400;
  constexpr double cost_of_asymmetry = 10;
  const Index few = on_circle > 1 ? most_decomposed_if_periodic : most_decomposed;
  if (size <= few && budget.spend(std::pow(size, 3) * (similar.symmetric ? 1 : cost_of_asymmetry))) {
    return modulus_by_decomposition(similar, on_circle);
  }
  if (on_circle > 1) throw Unsolved(fmt::format("it is not sought in a periodic class of {} states", size));
  const Vector top = on_circle == 1 ? similar.top : Vector::Zero(size);
  if (!similar.symmetric) return general_radius(similar.matrix, top, top, budget);
  const Index likeliest = std::max_element(top.begin(), top.end()) - top.begin();
  return symmetric_radius(similar.matrix, top, on_circle == 1 ? inverse_of(moves, likeliest) : Inverse(),
                          budget);
}

Weights weights_if_closed(const SparseMatrix& moves, const Class& own) {
  Budget budget;
  return own.closed ? solve_closed_class(moves, budget).weights : Weights();
}

}  // namespace

Eigen::VectorXcd eigenvalues(const Dense& transitions) {
  constexpr Index most_states = 3000;
  const SparseMatrix sparse = to_sparse(transitions);
  const Classes classes = classify(sparse);
  Eigen::VectorXcd values(transitions.rows());
  SparseMatrix storage;
  Index found = 0;
  for (int index = 0; index < std::ssize(classes.list); ++index) {
    const SparseMatrix& moves = moves_within(sparse, classes, index, storage);
    if (moves.rows() > most_states) {
      fail("all eigenvalues are found for classes of up to {} states, not {}; ask for the second modulus",
           most_states, moves.rows());
    }
    const Similar similar = similar_to(moves, weights_if_closed(moves, classes.list[index]));
    const Matrix dense = to_dense(similar.matrix);
    values.segment(found, moves.rows()) = similar.symmetric
                                              ? symmetric_eigenvalues(dense).cast<std::complex<double>>()
                                              : general_eigenvalues(dense);
    found += moves.rows();
  }
  // Rounding must not put one outside the unit circle.
  for (std::complex<double>& value : values) value /= std::max(std::abs(value), 1.0);
  std::sort(values.begin(), values.end(),
            [](auto a, auto b) { return std::pair(a.real(), a.imag()) > std::pair(b.real(), b.imag()); });
  return values;
}

double largest_modulus_below_one(const SparseMatrix& transitions, const Classes& classes,
                                 const std::vector<Weights>& weights, Budget budget) {
  double largest = 0;
  SparseMatrix storage;
  const Weights none;
  auto next_weights = weights.begin();
  for (int index = 0; index < std::ssize(classes.list); ++index) {
    const Class& own = classes.list[index];
    const Weights& own_weights = own.closed ? *next_weights++ : none;
    const Index on_circle = own.closed ? std::max(own.period, 1) : 0;
    if (on_circle == std::ssize(own.states)) continue;
    if (own.states.size() == 1) {
      largest = std::max(largest, transitions.coeff(own.states[0], own.states[0]));
      continue;
    }
    const SparseMatrix& moves = moves_within(transitions, classes, index, storage);
    // No eigenvalue exceeds the largest row sum.
    if (row_sums(moves).maxCoeff() <= largest) continue;
    largest = std::max(largest, class_modulus(moves, own_weights, on_circle, budget));
  }
  return std::min(largest, 1.0);
}

double second_eigenvalue_modulus(const Dense& transitions) {
  if (is_large_and_full(transitions) && is_plainly_ergodic(transitions)) {
    if (const auto modulus = quick_second_modulus(transitions, Budget())) return *modulus;
  }
  const SparseMatrix sparse = to_sparse(transitions);
  const Classes classes = classify(sparse);
  if (!classes.converges_to_one_law()) return 1;
  SparseMatrix storage;
  const int closed = classes.closed.front();
  const Weights weights =
      weights_if_closed(moves_within(sparse, classes, closed, storage), classes.list[closed]);
  return largest_modulus_below_one(sparse, classes, {weights}, Budget());
}

}  // namespace mixwell::finite
