#include "mixwell/finite/laws/iteration.h"

#include <cmath>
#include <utility>

#include "mixwell/finite/structure/matrices.h"

namespace mixwell::finite {
namespace {

constexpr int steps_between_checks = 4;
constexpr double sweep_tolerance = 1e-12;
constexpr double krylov_tolerance = 1e-9;
constexpr double rounding_tolerance = 2e-14;
constexpr double above_any_gap = 4;  // two laws differ by at most 2

Vector dense_chances_of_moving(const Dense& moves) {
  Vector sums = Vector::Zero(moves.rows());
  // In blocks of columns, as one long sum would lose a digit.
  constexpr Index block = 64;
  for (Index first = 0; first < moves.cols(); first += block) {
    const Index count = std::min(block, moves.cols() - first);
    Vector part = product(moves.middleCols(first, count), Vector::Ones(count));
    Matrix near = moves.block(first, first, count, count);
    near.diagonal().setZero();
    part.segment(first, count) = near.rowwise().sum();
    sums += part;
  }
  return sums;
}

/// Two laws side by side, from different starts. A chain of two parts that barely communicate has a tiny
/// residual long before it has converged, so only the agreement of the two in every state shows convergence.
using Laws = Eigen::Array2Xd;

/// A step of the chain, in place, which halves the number needed.
struct Sweep {
  std::function<void(Laws&)> apply;
  double work;
};

void sweep_sparse(const SparseMatrix& arrivals, Laws& laws) {
  for (Index i = 0; i < laws.cols(); ++i) {
    Eigen::Array2d sum = Eigen::Array2d::Zero();
    along_row(
        arrivals, i, [&](int j) { return &laws(0, j); },
        [&](int j, double chance) { sum += chance * laws.col(j); });
    laws.col(i) = sum;
  }
}

/// Takes a few columns at a time from memory, and then the moves among their states one by one.
void sweep_dense(const Dense& moves, const Vector& leaving, Laws& laws) {
  constexpr Index panel = 8;
  Matrix weights = laws.transpose().colwise() / leaving.array();
  Matrix arriving(panel, 2);
  for (Index first = 0; first < moves.cols(); first += panel) {
    const Index count = std::min(panel, moves.cols() - first);
    weights.middleRows(first, count).setZero();
    arriving.setZero();
    for (const Index law : {0, 1}) {
      add_product(Matrix::Map(&arriving(0, law), 1, count), as_row(weights.col(law)),
                  moves.middleCols(first, count));
    }
    for (Index i = first; i < first + count; ++i) {
      laws.col(i) = arriving.row(i - first).transpose();
      for (Index j = first; j < first + count; ++j) {
        if (j != i) laws.col(i) += laws.col(j) * (moves(j, i) / leaving[j]);
      }
      weights.row(i) = laws.col(i).transpose() / leaving[i];
    }
  }
}

/// Neither may be stationary already, or BiCGSTAB would divide by zero.
Laws two_starts(Index size) { return scattered(2 * size).reshaped(2, size); }

Weights weights_from(const Laws& laws, const Vector& leaving) {
  Weights weights(laws.cols());
  for (Index i = 0; i < laws.cols(); ++i) weights[i] = Wide(laws(0, i)) / Wide(leaving[i]);
  return weights;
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
bool settle_by_sweeps(const Sweep& sweep, Laws& laws, double tolerance, Budget& budget) {
  for (double before = above_any_gap; budget.spend(steps_between_checks * sweep.work);) {
    for (int step = 0; step < steps_between_checks; ++step) sweep.apply(laws);
    const Gap gap = gap_between(laws);
    if (gap.worst < tolerance) return true;
    const bool only_rare_states_are_left = gap.mean < tolerance;
    if (!only_rare_states_are_left && gap.mean > before / 2) break;
    before = gap.mean;
  }
  return false;
}

enum class Outcome { settled, stalled, failed };

/// BiCGSTAB on laws - sweep(laws) = 0, which removes a few slow modes far sooner than sweeps do. It has
/// stalled if it made headway, and then none for a while.
Outcome run_krylov(const Sweep& sweep, Laws& laws, double tolerance, Budget& budget) {
  using Pair = Eigen::Array2d;
  const auto apply = [&](const Laws& x, Laws& result) {
    sweep.apply(result = x);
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
  // It has stalled if the gap has shrunk by `headway`, and then not for a share of the steps so far and a few
  // more.
  constexpr double headway = 1e4;
  constexpr int stalled_share = 8;  // an eighth
  constexpr int stalled_steps = 20;
  constexpr double work_of_a_check = 50;  // for each state
  constexpr double squared_rounding = 1e-34;
  const double first = gap_between(laws).mean;
  double best = above_any_gap;
  for (int step = 1, last_gain = 0; step <= 2 * last_gain + patience && budget.spend(2 * sweep.work);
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
    const bool checks_are_cheap = sweep.work > work_of_a_check * static_cast<double>(laws.cols());
    if (step % steps_between_checks != 0 && !checks_are_cheap) continue;
    const Gap gap = gap_between(laws);
    if (gap.worst < tolerance) return Outcome::settled;
    if (best < first / headway && step > last_gain + last_gain / stalled_share + stalled_steps)
      return Outcome::stalled;
    if (gap.mean < rounding_tolerance / 10) break;  // only rare states are left, which it does not see
    if (gap.mean < best / 2) {
      best = gap.mean;
      last_gain = step;
    }
    // Past this, it would be fitting the rounding errors.
    if ((dot(residual, residual) < squared_rounding * dot(laws, laws)).all()) break;
  }
  return gap_between(laws).worst < tolerance ? Outcome::settled : Outcome::failed;
}

/// Over hundreds of steps, rounding wears BiCGSTAB's recurrences down. Starting afresh from there mends them.
bool settle_by_krylov(const Sweep& sweep, Laws& laws, double tolerance, Budget& budget) {
  Outcome outcome = Outcome::stalled;
  while (outcome == Outcome::stalled) outcome = run_krylov(sweep, laws, tolerance, budget);
  return outcome == Outcome::settled;
}

}  // namespace

Vector chances_of_moving(const SparseMatrix& moves) {
  Vector sums = Vector::Zero(moves.rows());
  for (Index i = 0; i < moves.rows(); ++i) {
    for (Move move(moves, i); move; ++move) sums[i] += move.col() == i ? 0 : move.value();
  }
  return sums;
}

std::optional<Weights> weights_by_iteration(const SparseMatrix& moves, SparseMatrix&& arrivals,
                                            Budget& budget) {
  const Index size = moves.rows();
  const Vector leaving = chances_of_moving(moves);
  for (Index i = 0; i < size; ++i) {
    for (Move move(arrivals, i); move; ++move) {
      move.valueRef() = move.col() == i ? 0 : move.value() / leaving[move.col()];
    }
  }
  const Sweep sweep{[&](Laws& laws) { sweep_sparse(arrivals, laws); }, step_work(arrivals)};
  Laws laws = two_starts(size);
  const bool settled = settle_by_sweeps(sweep, laws, sweep_tolerance, budget) ||
                       settle_by_krylov(sweep, laws, krylov_tolerance, budget);
  return settled ? std::optional(weights_from(laws, leaving)) : std::nullopt;
}

std::optional<Weights> weights_by_iteration(const Dense& moves) {
  const Index size = moves.rows();
  const Vector leaving = dense_chances_of_moving(moves);
  const Sweep sweep{[&](Laws& laws) { sweep_dense(moves, leaving, laws); }, step_work(moves)};
  Laws laws = two_starts(size);
  // Elimination costs as much as a sweep for every ten to thirty states.
  constexpr double states_for_a_sweep = 16;
  constexpr double most_for_krylov = 40;
  constexpr double most_plain_sweeps = 12;
  Budget krylov =
      Budget::of(sweep.work * std::min(static_cast<double>(size) / states_for_a_sweep, most_for_krylov));
  Budget sweeps = Budget::of(sweep.work * most_plain_sweeps);
  const bool settled = settle_by_krylov(sweep, laws, rounding_tolerance, krylov) ||
                       settle_by_sweeps(sweep, laws, rounding_tolerance, sweeps);
  return settled ? std::optional(weights_from(laws, leaving)) : std::nullopt;
}

}  // namespace mixwell::finite
