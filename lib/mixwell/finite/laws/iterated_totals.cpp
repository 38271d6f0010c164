#include <limits>

#include "mixwell/finite/laws/iteration.h"
#include "mixwell/finite/structure/matrices.h"

namespace mixwell::finite {
namespace {

constexpr double stay = 0.1;  // the chance of staying put, as the bounds need a chain with no period
constexpr double total_tolerance = 1e-8;

/// Sums reward + Q reward + Q² reward + ... When one step scales every entry of a term by a factor within
/// [low, high], so do all later steps, which bounds the rest of the series on both sides.
std::optional<Vector> sum_series(const SparseMatrix& moves, const Vector& leaving, const Vector& reward,
                                 Budget& budget) {
  Vector term = (1 - stay) * reward.cwiseQuotient(leaving);
  Vector total = term;
  Vector next(term.size());
  while (budget.spend(step_work(moves))) {
    double low = std::numeric_limits<double>::infinity();
    double high = 0;
    for (Index i = 0; i < moves.rows(); ++i) {
      double sum = 0;
      for (Move move(moves, i); move; ++move) sum += move.col() == i ? 0 : move.value() * term[move.col()];
      next[i] = stay * term[i] + (1 - stay) * sum / leaving[i];
      if (next[i] == 0) continue;
      low = std::min(low, next[i] / term[i]);
      high = std::max(high, next[i] / term[i]);
    }
    term.swap(next);
    total += term;
    if (high == 0) return total;
    low -= std::numeric_limits<double>::epsilon();
    high += std::numeric_limits<double>::epsilon();
    if (high >= 1) continue;
    const double least = low / (1 - low);
    const double most = high / (1 - high);
    if (((most - least) * term.array() <= total_tolerance * (total + least * term).array()).all()) {
      return total + (least + most) / 2 * term;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Matrix> totals_by_iteration(const SparseMatrix& moves, const Matrix& steps, Budget& budget) {
  const Vector leaving = chances_of_moving(moves) + steps.row(0).transpose();
  Matrix totals(steps.rows() - 1, steps.cols());
  for (Index row = 0; row < totals.rows(); ++row) {
    const std::optional<Vector> total = sum_series(moves, leaving, steps.row(row + 1).transpose(), budget);
    if (!total) return std::nullopt;
    totals.row(row) = *total;
  }
  return totals;
}

}  // namespace mixwell::finite
