#include "mixwell/finite/laws/absorption.h"

#include <limits>

#include "mixwell/finite/laws/elimination.h"
#include "mixwell/finite/laws/solver.h"
#include "mixwell/finite/structure/matrices.h"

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

/// Eliminates all other states in one front, if each of them leads to a target.
std::optional<Vector> steps_if_certain(const Dense& transitions, const Vector& is_target) {
  std::vector<Index> others;
  for (Index state = 0; state < transitions.rows(); ++state) {
    if (is_target[state] == 0) others.push_back(state);
  }
  const Index size = std::ssize(others);
  Matrix front(size + 2, size);
  in_tiles(size, size, [&](Index i, Index j) { front(i, j) = transitions(others[j], others[i]); });
  front.row(size) = Vector(product(transitions, is_target))(others);
  front.row(size + 1).setOnes();
  if (eliminate(front, size) < size) return std::nullopt;
  Matrix totals(1, size);
  restore_totals(front, totals);
  Vector steps = Vector::Zero(transitions.rows());
  steps(others) = totals.transpose();
  return steps.allFinite() ? std::optional(steps) : std::nullopt;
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

Absorption absorption(const Dense& transitions) {
  const SparseMatrix sparse = to_sparse(transitions);
  return absorption(sparse, classify(sparse), true, Budget());
}

Hitting hitting(const Dense& transitions, std::span<const Index> targets) {
  const Index size = transitions.rows();
  Vector is_target = Vector::Zero(size);
  for (const Index target : targets) {
    if (target < 0 || target >= size) fail("there is no state {}; the chain has {}", target + 1, size);
    is_target[target] = 1;
  }
  if (is_large_and_full(transitions)) {
    if (const auto steps = steps_if_certain(transitions, is_target)) return {*steps, Vector::Ones(size)};
  }
  SparseMatrix sparse = to_sparse(transitions);
  sparse.prune([&](Index from, Index /*to*/, double /*chance*/) { return is_target[from] == 0; });
  Matrix totals = Matrix::Zero(2, size);  // steps, and arriving
  totals.row(1) = is_target;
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
