#pragma once

// An operation that runs a small program once for each turn of a loop. It serves where operations have no
// form for many turns, and where all the turns at once would take too much memory. Its gradient is another
// such program, so neither the graph nor the scratch space grows with the turns.

#include "mixwell/formula/graph/graph.h"

namespace mixwell::formula {

/// No other way to compile the loop would do less, so this is no Error, which would have it unrolled.
struct TooMuchWork {
  double numbers, limit;
};

/// The last of `nodes` at every turn, with the turn as its first axis. The nodes are in order, and none
/// draws. `all_turns` gives the same for any other argument of theirs, or an empty Value if the turns share
/// it.
[[nodiscard]] Value at_each_turn(const Values& nodes, std::size_t turns,
                                 const std::function<Value(Value)>& all_turns);

}  // namespace mixwell::formula
