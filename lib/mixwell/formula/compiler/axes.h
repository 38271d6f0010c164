#pragma once

// Arrays of draws know which of their axes are chains and draws, so that statistics pool those and no other.

#include "mixwell/formula/operations/arrays.h"
#include "mixwell/formula/operations/functions.h"

namespace mixwell::formula {

/// `value`, with these as its first axes.
[[nodiscard]] Value with_axes(Value value, const std::vector<Axis>& axes);
[[nodiscard]] std::vector<Axis> axes_of(Value value);

/// Each of these returns its first argument, which was made from the others, with the axes that follow.
[[nodiscard]] Value with_axes_of_call(Value result, std::string_view function, const Values& arguments);
[[nodiscard]] Value with_axes_of_index(Value result, Value array, const std::vector<Subscript>& subscripts);
/// `first` is the new axis, if it is known.
[[nodiscard]] Value with_axes_of_stack(Value result, const Values& items, std::optional<Axis> first);

/// The arguments of a statistic, with their draws laid out as [chain, draw, ...].
[[nodiscard]] Values arranged_for_pooling(std::string_view function, Pools pools, Values arguments);

}  // namespace mixwell::formula
