#include "mixwell/finite/iteration.h"

#include <cmath>
#include <limits>

namespace mixwell::finite {
namespace {

// Both iterations run the chain with every chance of staying put set to this. It then has no period, and a
// state that is seldom left does not slow it.
constexpr double stay = 0.1;
constexpr int steps_between_checks = 4;
constexpr double weight_tolerance = 1e-12;
constexpr double total_tolerance = 1e-8;

Vector chances_of_moving(const SparseMatrix& moves) {
  Vector sums = Vector::Zero(moves.rows());
  for (Index i = 0; i < moves.rows(); ++i) {
    for (Move move(moves, i); move; ++move) sums[i] += move.col() == i ? 0 : move.value();
  }
  return sums;
}

/// Whether a gap that shrank from `before` to `now` for `work` can reach `goal` within the budget.
bool on_course(double before, double now, double goal, double work, const Budget& budget) {
  return now < before && budget.covers(work * std::log(goal / now) / std::log(now / before));
}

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

// A chain of two parts that barely communicate has a tiny residual long before it has converged. So two
// different starts are run, until they agree in every state. Updating in place halves the steps.
std::optional<Weights> weights_by_iteration(const SparseMatrix& moves, Budget& budget) {
  const Index size = moves.rows();
  const Vector leaving = chances_of_moving(moves);
  SparseMatrix arrivals = transposed(moves);
  for (Index i = 0; i < size; ++i) {
    for (Move move(arrivals, i); move; ++move) {
      move.valueRef() = move.col() == i ? 0 : (1 - stay) * move.value() / leaving[move.col()];
    }
  }
  Eigen::Array2Xd laws(2, size);
  laws.row(0).setOnes();
  laws.row(1) = scattered(size);
  const double work = steps_between_checks * step_work(moves);
  for (double before = std::numeric_limits<double>::max(); budget.spend(work);) {
    for (int step = 0; step < steps_between_checks; ++step) {
      for (Index i = 0; i < size; ++i) {
        Eigen::Array2d sum = stay * laws.col(i);
        for (Move move(arrivals, i); move; ++move) sum += move.value() * laws.col(move.col());
        laws.col(i) = sum;
      }
    }
    const Eigen::Array2d means = laws.rowwise().mean();
    laws.colwise() *= means.inverse().eval();
    const auto gaps = (laws.row(0) - laws.row(1)).abs();
    if ((gaps < weight_tolerance * laws.row(0)).all()) {
      Weights weights(size);
      for (Index i = 0; i < size; ++i) weights[i] = Wide(laws(0, i)) / Wide(leaving[i]);
      return weights;
    }
    const double gap = gaps.mean();
    if (gap > weight_tolerance && !on_course(before, gap, weight_tolerance, work, budget)) break;
    before = gap;
  }
  return std::nullopt;
}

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
