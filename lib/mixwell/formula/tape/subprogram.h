#pragma once

// An operation that runs a small program once for each iteration of a loop or a scan. In a loop it serves
// where operations cannot be vectorised, or would then take too much memory. Its gradient is another such
// program, so neither the graph nor the scratch space of the body grows with the iterations.

#include "mixwell/formula/graph/graph.h"

namespace mixwell::formula {

/// No other way to compile the loop would do less, so this is no Error, which would have it unrolled.
struct TooMuchWork {
  double numbers, limit;
};

/// For a scan: the input that stands for the result of the iteration before, and its value in the first.
struct Carried {
  Value state, first;
};

/// `result` in every iteration, with the iteration as its first axis. `nodes` are those that an iteration
/// works out, in order, and none draws. `all_iterations` gives any other argument of theirs in every
/// iteration, or an empty Value if the iterations share it.
[[nodiscard]] Value at_each_iteration(const Values& nodes, Value result, std::size_t iterations,
                                      const std::function<Value(Value)>& all_iterations,
                                      Carried carried = {});

}  // namespace mixwell::formula
