#pragma once

// Compiles a loop's body once for many iterations, wherever that can be done.

#include "mixwell/formula/graph/graph.h"

namespace mixwell::formula {

/// Stacks `body` of each of `rows`. The body is compiled once, for an unknown row, and then vectorised.
/// Iterations that differ in shape are sorted into groups that do not. Only small groups, and bodies that
/// cannot be vectorised, are unrolled.
[[nodiscard]] Value loop(Value rows, const std::function<Value(Value row)>& body);

/// The series y[t] = body(y[t - 1], rows[t]), where y[0] = first is not part of the result. The body is
/// compiled once, and may not draw.
[[nodiscard]] Value scan(Value first, Value rows, const std::function<Value(Value state, Value row)>& body);

/// Whether the body of a loop is being compiled for an unknown row.
[[nodiscard]] bool is_vectorising();

/// For a scalar that fixes a shape, and so must be a constant, such as the length of x[i:i + 2]. If it is the
/// same constant in all iterations of a loop that is being vectorised, this is that constant. If it is a
/// different one in some, the loop starts again, split into groups that agree. Otherwise it is `value`.
[[nodiscard]] Value loop_invariant(Value value);

/// For the condition of a choice. A vectorised loop normally works out both branches in every iteration, and
/// this is `condition`. Once that has failed, the loop is split by the condition, and this is its constant
/// value.
[[nodiscard]] Value decided(Value condition);

}  // namespace mixwell::formula
