#pragma once

// Rewrites the body of a loop as operations on whole arrays, with the iteration as their first axis.

#include "mixwell/formula/graph/graph.h"

namespace mixwell::formula {

struct Vectorised {
  Value value;
  /// For each iteration, whether it has a constant index or parameter out of range. Only compiling that
  /// iteration alone can tell an error from a branch that is not taken.
  std::vector<bool> irregular;
};

/// `body`, which was compiled for the input `row`, at each of `rows`. Every variate that is newer than `row`
/// is drawn afresh at each iteration. Empty if the iterations are better compiled one by one, or must be.
[[nodiscard]] std::optional<Vectorised> vectorise(Value body, Value row, Value rows);

}  // namespace mixwell::formula
