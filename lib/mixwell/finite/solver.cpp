#include "mixwell/finite/solver.h"

#include "mixwell/finite/balance.h"
#include "mixwell/finite/fronts.h"
#include "mixwell/finite/iteration.h"
#include "mixwell/finite/sparse_elimination.h"

namespace mixwell::finite {
namespace {

// Elimination suits paths, trees and grids, which mix slowly. Iteration suits tangled graphs, which mostly
// mix fast, and for which even finding an order of elimination takes minutes.
constexpr Index tangle_to_iterate_first = 20'000;
constexpr Index tangle_to_iterate_only = 300'000;
constexpr Index always_eliminated = 8000;  // states

auto first_that_works(const SparseMatrix& moves, auto by_elimination, auto by_iteration) {
  const Index cycles = fits_one_front(moves) ? 0 : tangle(moves, transposed(moves), tangle_to_iterate_only);
  const bool iterate_first = cycles >= tangle_to_iterate_first;
  auto answer = iterate_first ? by_iteration() : by_elimination();
  const bool may_eliminate = cycles < tangle_to_iterate_only || moves.rows() <= always_eliminated;
  if (!answer && may_eliminate) answer = iterate_first ? by_elimination() : by_iteration();
  if (answer) return std::move(*answer);
  throw Unsolved(fmt::format(
      "a class of {} states is too tangled to eliminate, and iteration did not converge within its limit",
      moves.rows()));
}

}  // namespace

Equilibrium solve_closed_class(const SparseMatrix& moves, Budget& budget) {
  constexpr double rounding_only = 1e-13;
  Balance balance = find_balance(moves);
  if (balance.defect <= rounding_only) return {std::move(balance.weights), true};
  return {first_that_works(
              moves, [&] { return weights_by_elimination(moves); },
              [&] { return weights_by_iteration(moves, budget); }),
          balance.holds()};
}

Matrix solve_transient_class(const SparseMatrix& moves, const Matrix& steps, Budget& budget) {
  return first_that_works(
      moves, [&] { return totals_by_elimination(moves, steps); },
      [&] { return totals_by_iteration(moves, steps, budget); });
}

}  // namespace mixwell::finite
