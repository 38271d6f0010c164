#include "mixwell/finite/absorption.h"

#include <limits>

#include "mixwell/finite/solver.h"

namespace mixwell::finite {
namespace {

/// `totals` has a column for each state: its rewards for one step, or for ending there if it is recurrent.
/// Replaces those of the transient states by their expected totals, a class at a time.
void add_up_rewards(const SparseMatrix& transitions, const Classes& classes, Matrix& totals, Budget budget) {
  SparseMatrix storage;
  Matrix steps;
  for (const int index : classes.downstream_first) {
    const Class& own = classes.list[index];
    if (own.closed) continue;
    steps.setZero(totals.rows() + 1, std::ssize(own.states));
    auto rewards = steps.bottomRows(totals.rows());
    for (Index i = 0; i < steps.cols(); ++i) {
      rewards.col(i) = totals.col(own.states[i]);
      for (Move move(transitions, own.states[i]); move; ++move) {
        if (classes.class_of[move.col()] == index) continue;
        steps(0, i) += move.value();
        rewards.col(i) += move.value() * totals.col(move.col());
      }
    }
    if (steps.cols() == 1) {
      totals.col(own.states[0]) = rewards / steps(0, 0);
      continue;
    }
    const Matrix solved =
        solve_transient_class(moves_within(transitions, classes, index, storage), steps, budget);
    for (Index i = 0; i < steps.cols(); ++i) totals.col(own.states[i]) = solved.col(i);
  }
  if (!totals.allFinite()) throw Unsolved("a mean time is above 1e308, which double precision cannot hold");
}

}  // namespace

Absorption absorption(const SparseMatrix& transitions, const Classes& classes, bool with_probabilities,
                      Budget budget) {
  const Index ends = with_probabilities ? std::ssize(classes.closed) : 0;
  Matrix totals = Matrix::Zero(ends > 1 ? ends + 1 : 1, transitions.rows());
  totals.row(0).setOnes();
  for (Index end = 0; end < std::ssize(classes.closed); ++end) {
    for (const int state : classes.list[classes.closed[end]].states) {
      totals(0, state) = 0;
      if (ends > 1) totals(end + 1, state) = 1;
    }
  }
  add_up_rewards(transitions, classes, totals, budget);
  Absorption found{.mean_steps = totals.row(0), .probabilities = Matrix::Ones(transitions.rows(), ends)};
  if (ends > 1) found.probabilities = totals.bottomRows(ends).transpose().cwiseMin(1.0);
  return found;
}

Absorption absorption(const Matrix& transitions) {
  const SparseMatrix sparse = to_sparse(transitions);
  return absorption(sparse, classify(sparse), true, Budget());
}

Hitting hitting(const Matrix& transitions, std::span<const Index> targets) {
  const Index size = transitions.rows();
  Matrix stopped = transitions;
  Matrix totals = Matrix::Zero(2, size);  // steps, and arriving
  for (const Index target : targets) {
    if (target < 0 || target >= size) fail("there is no state {}; the chain has {}", target + 1, size);
    stopped.row(target).setZero();
    totals(1, target) = 1;
  }
  const SparseMatrix sparse = to_sparse(stopped);
  const Classes classes = classify(sparse);
  // Decided from the graph, since a chance of missing may be too small to show.
  std::vector<bool> can_miss(classes.list.size());
  for (const int index : classes.downstream_first) {
    const Class& own = classes.list[index];
    can_miss[index] = own.closed && totals(1, own.states[0]) == 0;
    for (const int state : own.states) {
      totals(0, state) = own.closed ? 0 : 1;
      for (Move move(sparse, state); move; ++move) {
        if (can_miss[classes.class_of[move.col()]]) can_miss[index] = true;
      }
    }
  }
  add_up_rewards(sparse, classes, totals, Budget());
  Hitting found{.mean_steps = totals.row(0), .probabilities = totals.row(1).cwiseMin(1.0)};
  for (Index state = 0; state < size; ++state) {
    if (can_miss[classes.class_of[state]]) found.mean_steps[state] = std::numeric_limits<double>::infinity();
  }
  return found;
}

}  // namespace mixwell::finite
