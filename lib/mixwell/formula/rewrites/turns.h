#pragma once

// Compiles a loop's body once for many turns, wherever that can be done.

#include "mixwell/formula/graph/graph.h"

namespace mixwell::formula {

/// Stacks `body` of each of `rows`. Turns that differ in shape are sorted into groups that do not, and only
/// small groups, and bodies that have no form for many turns, are unrolled.
[[nodiscard]] Value loop(Value rows, const std::function<Value(Value row)>& body);

/// For a scalar that fixes a shape. If it is a constant at each turn of a loop that is being compiled, this
/// is that constant, and the turns at which it is another are compiled apart. Otherwise it is `value`.
[[nodiscard]] Value same_at_every_turn(Value value);

/// The same for the condition of a choice, but only in a loop that cannot take both branches at every turn.
[[nodiscard]] Value decided(Value condition);

}  // namespace mixwell::formula
