#pragma once

// Turns the body of a loop into operations on whole arrays, with the turn as their first axis.

#include "mixwell/formula/graph.h"

namespace mixwell::formula {

/// Stacks `body` of each of `rows`. It is unrolled if it is short or draws, if one turn is wide, if a shape
/// depends on the turn, or if one of its operations has no form for many turns.
[[nodiscard]] Value loop(Value rows, const std::function<Value(Value row)>& body);

}  // namespace mixwell::formula
