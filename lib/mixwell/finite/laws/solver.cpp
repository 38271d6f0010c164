#include "mixwell/finite/laws/solver.h"

#include "mixwell/finite/laws/fronts.h"
#include "mixwell/finite/laws/iteration.h"
#include "mixwell/finite/laws/sparse_elimination.h"
#include "mixwell/finite/structure/balance.h"
#include "mixwell/finite/structure/matrices.h"

namespace mixwell::finite {
namespace {

// Elimination suits paths, trees and grids, which mix slowly. Iteration suits tangled graphs, which mostly
// mix fast, and for which even finding an order of elimination takes minutes.
constexpr Index tangle_to_iterate_first = 20'000;
constexpr Index tangle_to_iterate_only = 300'000;
constexpr Index always_eliminated = 8000;  // states

auto first_that_works(const SparseMatrix& moves, auto by_elimination, auto by_iteration) {
  if (fits_one_front(moves)) return *by_elimination();
  SparseMatrix arrivals = transposed(moves);
  const Index cycles = tangle(moves, arrivals, tangle_to_iterate_only);
  const bool iterate_first = cycles >= tangle_to_iterate_first;
  if (!iterate_first) SparseMatrix().swap(arrivals);
  auto answer = iterate_first ? by_iteration(std::move(arrivals)) : by_elimination();
  const bool may_eliminate = cycles < tangle_to_iterate_only || moves.rows() <= always_eliminated;
  if (!answer && may_eliminate) answer = iterate_first ? by_elimination() : by_iteration(transposed(moves));
  if (answer) return std::move(*answer);
  throw Unsolved(fmt::format(
      "a class of {} states is too tangled to eliminate, and iteration did not converge within its limit",
      moves.rows()));
}

}  // namespace

Equilibrium solve_closed_class(const SparseMatrix& moves, Budget& budget, const Matrix& dense) {
  constexpr double rounding_only = 1e-13;
  Balance balance = find_balance(moves);
  if (balance.defect <= rounding_only) return {std::move(balance.weights), true};
  if (dense.size() > 0) {
    if (auto weights = weights_by_iteration(dense)) return {std::move(*weights), balance.holds()};
  }
  return {
      first_that_works(
          moves, [&] { return weights_by_elimination(moves); },
          [&](SparseMatrix&& arrivals) { return weights_by_iteration(moves, std::move(arrivals), budget); }),
      balance.holds()};
}

Matrix solve_transient_class(const SparseMatrix& moves, const Matrix& steps, Budget& budget) {
  return first_that_works(
      moves, [&] { return totals_by_elimination(moves, steps); },
      [&](SparseMatrix&& /*arrivals*/) { return totals_by_iteration(moves, steps, budget); });
}

Inverse inverse_of(const SparseMatrix& moves, Index likeliest) {
  const Index widest_front = std::min(moves.rows(), tangle(moves, moves, tangle_to_iterate_only) / 2);
  return {cubic_work(widest_front), [&moves, likeliest] { return solver_by_elimination(moves, likeliest); }};
}

}  // namespace mixwell::finite
