#include "mixwell/finite/structure/classes.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "mixwell/finite/structure/matrices.h"

namespace mixwell::finite {
namespace {

struct Components {
  std::vector<int> of;     // numbered as they were completed, which is downstream first
  std::vector<int> depth;  // in the search tree, which spans each component
  int count = 0;
};

/// Tarjan's search, with its own stack: a path may be as long as the chain.
Components strong_components(const SparseMatrix& graph) {
  constexpr int unseen = -1;
  constexpr int completed = std::numeric_limits<int>::max();
  struct Visit {
    int state, next_move, end, lowest;
  };
  const int size = static_cast<int>(graph.rows());
  Components found{.of = std::vector<int>(size), .depth = std::vector<int>(size)};
  std::vector<int> rank(size, unseen);  // the place in `open`
  std::vector<int> open;
  std::vector<Visit> path;
  open.reserve(size);
  path.reserve(size);
  const auto enter = [&](int state) {
    rank[state] = static_cast<int>(open.size());
    found.depth[state] = static_cast<int>(path.size());
    open.push_back(state);
    const int first = graph.outerIndexPtr()[state];
    const int end = first + static_cast<int>(graph.row(state).nonZeros());
    constexpr int most_prefetched = 8;
    for (int move = first; move < std::min(end, first + most_prefetched); ++move) {
      __builtin_prefetch(&rank[graph.innerIndexPtr()[move]]);
      __builtin_prefetch(&graph.outerIndexPtr()[graph.innerIndexPtr()[move]]);
    }
    path.push_back({state, first, end, rank[state]});
  };
  for (int root = 0; root < size; ++root) {
    if (rank[root] == unseen) enter(root);
    while (!path.empty()) {
      if (Visit& visit = path.back(); visit.next_move < visit.end) {
        const int next = graph.innerIndexPtr()[visit.next_move++];
        if (rank[next] == unseen) {
          enter(next);
        } else {
          visit.lowest = std::min(visit.lowest, rank[next]);
        }
        continue;
      }
      const Visit left = path.back();
      path.pop_back();
      if (left.lowest < rank[left.state]) {
        path.back().lowest = std::min(path.back().lowest, left.lowest);
        continue;
      }
      for (; std::ssize(open) > left.lowest; open.pop_back()) {
        found.of[open.back()] = found.count;
        rank[open.back()] = completed;
      }
      ++found.count;
    }
  }
  return found;
}

/// Whether state 0 leads to every other.
bool reaches_all(Index size, auto has_move) {
  std::vector<Index> states(size);  // those reached come first
  std::iota(states.begin(), states.end(), 0);
  Index reached = 1;
  for (Index from = 0; from < reached && reached < size; ++from) {
    for (Index to = reached; to < size; ++to) {
      if (has_move(states[from], states[to])) std::swap(states[reached++], states[to]);
    }
  }
  return reached == size;
}

}  // namespace

std::vector<int> Classes::transient_states() const {
  std::vector<int> states;
  for (int state = 0; state < std::ssize(class_of); ++state) {
    if (!list[class_of[state]].closed) states.push_back(state);
  }
  return states;
}

std::optional<std::int64_t> Classes::period() const {
  std::int64_t multiple = 1;
  for (const int index : closed) {
    const std::int64_t own = std::max(list[index].period, 1);
    const std::int64_t factor = own / std::gcd(multiple, own);
    if (multiple > std::numeric_limits<std::int64_t>::max() / factor) return std::nullopt;
    multiple *= factor;
  }
  return multiple;
}

Classes classify(const SparseMatrix& transitions) {
  const Components components = strong_components(transitions);
  Classes classes{.downstream_first = std::vector<int>(components.count, -1)};
  classes.list.reserve(components.count);
  for (int state = 0; state < transitions.rows(); ++state) {
    int& index = classes.downstream_first[components.of[state]];
    if (index < 0) {
      index = static_cast<int>(classes.list.size());
      classes.list.emplace_back();
    }
    Class& own = classes.list[index];
    classes.class_of.push_back(index);
    classes.position.push_back(static_cast<int>(own.states.size()));
    own.states.push_back(state);
    if (components.count == 1 && own.period == 1) continue;
    for (Move move(transitions, state); move; ++move) {
      if (components.of[move.col()] != components.of[state]) {
        own.closed = false;
      } else if (own.period != 1) {
        own.period = std::gcd(own.period, components.depth[state] + 1 - components.depth[move.col()]);
      }
    }
  }
  for (int index = 0; index < components.count; ++index) {
    if (classes.list[index].closed) classes.closed.push_back(index);
  }
  return classes;
}

Classes one_aperiodic_class(Index size) {
  std::vector<int> states(size);
  std::iota(states.begin(), states.end(), 0);
  return {.list = {{.states = states, .closed = true, .period = 1}},
          .class_of = std::vector<int>(size),
          .position = states,
          .closed = {0},
          .downstream_first = {0}};
}

bool is_plainly_ergodic(const Dense& transitions) {
  return (transitions.diagonal().array() > 0).any() &&
         reaches_all(transitions.rows(), [&](Index i, Index j) { return transitions(j, i) > 0; }) &&
         reaches_all(transitions.rows(), [&](Index i, Index j) { return transitions(i, j) > 0; });
}

Classes classify(const Dense& transitions) {
  return is_plainly_ergodic(transitions) ? one_aperiodic_class(transitions.rows())
                                         : classify(to_sparse(transitions));
}

const SparseMatrix& moves_within(const SparseMatrix& transitions, const Classes& classes, int index,
                                 SparseMatrix& storage) {
  if (classes.irreducible()) return transitions;
  const std::vector<int>& states = classes.list[index].states;
  Index moves = 0;
  for (const int state : states) moves += transitions.row(state).nonZeros();
  storage.resize(std::ssize(states), std::ssize(states));
  storage.reserve(moves);
  for (Index i = 0; i < std::ssize(states); ++i) {
    storage.startVec(i);
    for (Move move(transitions, states[i]); move; ++move) {
      if (classes.class_of[move.col()] == index)
        storage.insertBack(i, classes.position[move.col()]) = move.value();
    }
  }
  storage.finalize();
  return storage;
}

}  // namespace mixwell::finite
