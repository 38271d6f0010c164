#include "mixwell/finite/iteration.h"

#include <cmath>
#include <limits>
#include <utility>

namespace mixwell::finite {
namespace {

// Both iterations run the chain with every chance of staying put set to this. It then has no period, and a
// state that is seldom left does not slow it.
constexpr double stay = 0.1;
constexpr int steps_between_checks = 4;
constexpr double sweep_tolerance = 1e-12;
constexpr double krylov_tolerance = 1e-9;
constexpr double total_tolerance = 1e-8;

Vector chances_of_moving(const SparseMatrix& moves) {
  Vector sums = Vector::Zero(moves.rows());
  for (Index i = 0; i < moves.rows(); ++i) {
    for (Move move(moves, i); move; ++move) sums[i] += move.col() == i ? 0 : move.value();
  }
  return sums;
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

/// Two laws side by side, from different starts. A chain of two parts that barely communicate has a tiny
/// residual long before it has converged, so only the agreement of the two in every state shows convergence.
using Laws = Eigen::Array2Xd;

/// A step of the chain, in place, which halves the number needed.
void sweep(const SparseMatrix& arrivals, Laws& laws) {
  for (Index i = 0; i < laws.cols(); ++i) {
    Eigen::Array2d sum = stay * laws.col(i);
    for (Move move(arrivals, i); move; ++move) sum += move.value() * laws.col(move.col());
    laws.col(i) = sum;
  }
}

struct Gap {
  double mean = 0;
  double worst = 0;  // relative to the probability
};

Gap gap_between(const Laws& laws) {
  const Eigen::Array2d scales = laws.rowwise().sum().inverse();
  Gap gap;
  for (Index i = 0; i < laws.cols(); ++i) {
    const Eigen::Array2d pair = scales * laws.col(i);
    const double difference = std::abs(pair[0] - pair[1]);
    gap.mean += difference;
    gap.worst = std::max(gap.worst, laws(0, i) > 0 && pair[1] > 0 ? difference / pair[0] : 1);
  }
  return gap;
}

/// Sweeps for as long as that converges fast.
bool settle_by_sweeps(const SparseMatrix& arrivals, Laws& laws, Budget& budget) {
  for (double before = 4; budget.spend(steps_between_checks * step_work(arrivals));) {
    for (int step = 0; step < steps_between_checks; ++step) sweep(arrivals, laws);
    const Gap gap = gap_between(laws);
    if (gap.worst < sweep_tolerance) return true;
    const bool only_rare_states_are_left = gap.mean < sweep_tolerance;
    if (!only_rare_states_are_left && gap.mean > before / 2) break;
    before = gap.mean;
  }
  return false;
}

/// BiCGSTAB on laws - sweep(laws) = 0, which removes a few slow modes far sooner than sweeps do.
bool settle_by_krylov(const SparseMatrix& arrivals, Laws& laws, Budget& budget) {
  using Pair = Eigen::Array2d;
  const auto apply = [&](const Laws& x, Laws& result) {
    sweep(arrivals, result = x);
    result = x - result;
  };
  const auto dot = [](const Laws& a, const Laws& b) -> Pair { return (a * b).rowwise().sum(); };
  Laws residual;
  apply(laws, residual);
  residual = -residual;
  const Laws shadow = residual;
  Laws direction = residual;
  Laws moved;
  Laws smoothed;
  Pair overlap = dot(shadow, residual);
  constexpr int patience = 200;
  double best = 4;
  for (int step = 1, last_gain = 0; step <= 2 * last_gain + patience && budget.spend(2 * step_work(arrivals));
       ++step) {
    apply(direction, moved);
    const Pair length = overlap / dot(shadow, moved);
    residual -= moved.colwise() * length;
    apply(residual, smoothed);
    const Pair weight = dot(smoothed, residual) / dot(smoothed, smoothed);
    if (!(length * weight).allFinite()) break;
    laws += direction.colwise() * length + residual.colwise() * weight;
    residual -= smoothed.colwise() * weight;
    const Pair before = std::exchange(overlap, dot(shadow, residual));
    const Pair kept = overlap / before * length / weight;
    direction = residual + (direction - moved.colwise() * weight).colwise() * kept;
    if (step % steps_between_checks != 0) continue;
    const Gap gap = gap_between(laws);
    if (gap.worst < krylov_tolerance) return true;
    if (gap.mean < best / 2) {
      best = gap.mean;
      last_gain = step;
    }
    // Past this, it would be fitting the rounding errors.
    if ((dot(residual, residual) < 1e-34 * dot(laws, laws)).all()) break;
  }
  return gap_between(laws).worst < krylov_tolerance;
}

}  // namespace

std::optional<Weights> weights_by_iteration(const SparseMatrix& moves, Budget& budget) {
  const Index size = moves.rows();
  const Vector leaving = chances_of_moving(moves);
  SparseMatrix arrivals = transposed(moves);
  for (Index i = 0; i < size; ++i) {
    for (Move move(arrivals, i); move; ++move) {
      move.valueRef() = move.col() == i ? 0 : (1 - stay) * move.value() / leaving[move.col()];
    }
  }
  // Neither start may be stationary already, or BiCGSTAB would divide by zero.
  Laws laws = scattered(2 * size).reshaped(2, size);
  if (!settle_by_sweeps(arrivals, laws, budget) && !settle_by_krylov(arrivals, laws, budget))
    return std::nullopt;
  Weights weights(size);
  for (Index i = 0; i < size; ++i) weights[i] = Wide(laws(0, i)) / Wide(leaving[i]);
  return weights;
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
