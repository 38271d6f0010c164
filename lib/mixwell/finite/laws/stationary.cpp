#include "mixwell/finite/laws/stationary.h"

#include <algorithm>

#include "mixwell/finite/laws/elimination.h"
#include "mixwell/finite/laws/iteration.h"
#include "mixwell/finite/laws/solver.h"
#include "mixwell/finite/structure/balance.h"
#include "mixwell/finite/structure/classes.h"
#include "mixwell/finite/structure/matrices.h"
#include "mixwell/finite/structure/validation.h"

namespace mixwell::finite {
namespace {

/// Gives nothing unless every state leads to the last, and then there is one closed class.
std::optional<Weights> weights_of_whole(const Dense& transitions) {
  if (is_large_and_full(transitions) && is_plainly_ergodic(transitions)) {
    if (std::optional<Weights> weights = weights_by_iteration(transitions)) return weights;
  }
  const Index size = transitions.rows();
  Matrix front(size, size);
  in_tiles(size, size, [&](Index i, Index j) { front(i, j) = transitions(j, i); });
  if (eliminate(front, size - 1) < size - 1) return std::nullopt;
  Weights weights(size);
  weights.back() = Wide(1);
  restore_weights(front.topRows(size - 1), weights);
  return weights;
}

/// Calls `use` with each closed class's states and their stationary weights.
void for_closed_classes(const SparseMatrix& transitions, const Classes& classes, auto use) {
  Budget budget;
  SparseMatrix storage;
  for (const int index : classes.closed) {
    use(classes.list[index].states,
        solve_closed_class(moves_within(transitions, classes, index, storage), budget).weights);
  }
}

}  // namespace

Matrix stationary_laws(const Dense& transitions) {
  const Index size = transitions.rows();
  if (const auto weights = weights_of_whole(transitions)) return normalised(*weights).transpose();
  const SparseMatrix sparse = to_sparse(transitions);
  const Classes classes = classify(sparse);
  Matrix laws = Matrix::Zero(std::ssize(classes.closed), size);
  Index row = 0;
  for_closed_classes(sparse, classes, [&](const std::vector<int>& states, const Weights& weights) {
    const Vector law = normalised(weights);
    for (Index i = 0; i < law.size(); ++i) laws(row, states[i]) = law[i];
    ++row;
  });
  return laws;
}

Vector stationary(const Dense& transitions) {
  const Matrix laws = stationary_laws(transitions);
  if (laws.rows() > 1) {
    fail(
        "the chain has {} closed classes, each with a stationary law; ask for all, or for the limit from a "
        "start",
        laws.rows());
  }
  return laws.transpose();
}

Vector return_times(const Dense& transitions) {
  return stationary_laws(transitions).colwise().sum().cwiseInverse().transpose();
}

Matrix flows(const Dense& transitions, const Vector& law) {
  return checked_distribution(law, transitions.rows()).asDiagonal() * transitions;
}

bool is_reversible(const Dense& transitions) {
  if (is_plainly_ergodic(transitions)) return find_balance(transitions).holds();
  const SparseMatrix sparse = to_sparse(transitions);
  const Classes classes = classify(sparse);
  SparseMatrix storage;
  return std::ranges::all_of(classes.closed, [&](int index) {
    return find_balance(moves_within(sparse, classes, index, storage)).holds();
  });
}

Matrix reversal(const Dense& transitions) {
  const SparseMatrix sparse = to_sparse(transitions);
  const Classes classes = classify(sparse);
  for (const Class& each : classes.list) {
    if (!each.closed) fail("state {} is transient, so the chain has no reversal", each.states.front() + 1);
  }
  Matrix reversed = Matrix::Zero(transitions.rows(), transitions.cols());
  for_closed_classes(sparse, classes, [&](const std::vector<int>& states, const Weights& weights) {
    for (const int from : states) {
      for (Move move(sparse, from); move; ++move) {
        const Wide flow = weights[classes.position[from]] * Wide(move.value());
        reversed(move.col(), from) = (flow / weights[classes.position[move.col()]]).narrow();
      }
    }
  });
  return reversed;
}

}  // namespace mixwell::finite
