#pragma once

// The plan of a sparse elimination: an order of the states, cut into small dense fronts.

#include <optional>
#include <vector>

#include "mixwell/finite/types.h"

namespace mixwell::finite {

/// States are named by their place in the order.
struct Front {
  int first;  // it eliminates the states first, ..., first + count - 1
  int count;
  std::vector<int> boundary;  // the later states that those are linked to by then, ascending
};

struct Plan {
  std::vector<int> order;
  std::vector<Front> fronts;
};

/// A cheap sign of how large the fronts will be: the most cycles that one level of a breadth-first search
/// closes. It is 0 for a tree, about the side of a grid, and of the order of a random graph's size. The count
/// stops at `enough`.
[[nodiscard]] Index tangle(const SparseMatrix& moves, const SparseMatrix& arrivals, Index enough);

/// A plan for one class, unless it would take more than about ten seconds or a gigabyte. `arrivals` is the
/// transpose of `moves`.
[[nodiscard]] std::optional<Plan> plan_elimination(const SparseMatrix& moves, const SparseMatrix& arrivals);

/// Whether the class is so small or so full that one front for all its states is the best plan.
[[nodiscard]] bool fits_one_front(const SparseMatrix& moves);

}  // namespace mixwell::finite
