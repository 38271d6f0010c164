#pragma once

// The plan of a sparse elimination: an order of the states, cut into small dense fronts.

#include <optional>
#include <vector>

#include "mixwell/finite/structure/types.h"

namespace mixwell::finite {

/// States are named by their place in the order.
struct Front {
  int first;  // it eliminates the states first, ..., first + count - 1
  int count;
  std::vector<int> boundary;  // the later states that those are linked to by then, ascending
};

/// A cheap sign of how large the fronts will be: the most cycles that one level of a breadth-first search
/// closes. It is 0 for a tree, about the side of a grid, and of the order of a random graph's size. The count
/// stops at `enough`.
[[nodiscard]] Index tangle(const SparseMatrix& moves, const SparseMatrix& arrivals, Index enough);

/// An order of a class's states that keeps the fronts small.
[[nodiscard]] std::vector<int> minimum_degree_order(const SparseMatrix& moves);

/// The fronts for an order, unless they would take more than about ten seconds or a gigabyte. `arrivals` is
/// the transpose of `moves`, and `place` the inverse of `order`.
[[nodiscard]] std::optional<std::vector<Front>> plan_fronts(const SparseMatrix& moves,
                                                            const SparseMatrix& arrivals,
                                                            const std::vector<int>& order,
                                                            const std::vector<int>& place);

/// Whether the class is so small or so full that one front for all its states is the best plan.
[[nodiscard]] bool fits_one_front(const SparseMatrix& moves);

}  // namespace mixwell::finite
