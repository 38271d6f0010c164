#pragma once

// Turns the body of a loop into operations on whole arrays, with the turn as their first axis.

#include "mixwell/formula/graph/graph.h"

namespace mixwell::formula {

struct AllTurns {
  Value value;
  /// For each turn, whether it has a constant index or parameter out of range. Only compiling that turn alone
  /// can tell an error from a branch that is not taken.
  std::vector<bool> irregular;
};

/// `body`, which was compiled for the input `row`, at each of `rows`. Every variate that is newer than `row`
/// is drawn afresh at each turn. Empty if the turns are better compiled one by one, or must be.
[[nodiscard]] std::optional<AllTurns> widen(Value body, Value row, Value rows);

}  // namespace mixwell::formula
