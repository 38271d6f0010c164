#pragma once

// An operation that runs a small program once for each iteration of a loop. It serves where operations have
// no form for many iterations, and where all the iterations at once would take too much memory. Its gradient
// is another such program, so neither the graph nor the scratch space grows with the iterations.

#include "mixwell/formula/graph/graph.h"

namespace mixwell::formula {

/// No other way to compile the loop would do less, so this is no Error, which would have it unrolled.
struct TooMuchWork {
  double numbers, limit;
};

/// The last of `nodes` at every iteration, with the iteration as its first axis. The nodes are in order, and
/// none draws. `all_iterations` gives the same for any other argument of theirs, or an empty Value if the
/// iterations share it.
[[nodiscard]] Value at_each_iteration(const Values& nodes, std::size_t iterations,
                                      const std::function<Value(Value)>& all_iterations);

}  // namespace mixwell::formula
