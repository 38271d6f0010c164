#pragma once

#include "mixwell/formula/graph/graph.h"

namespace mixwell::formula {

/// The gradient of a scalar with respect to each of `inputs`, by a reverse pass that is added to the graph.
/// A program that wants only the gradient therefore leaves out whatever only the value needs.
[[nodiscard]] Values gradient(Value scalar, const Values& inputs);

/// A scalar function of `arguments` that works out its own gradient: `evaluation` holds the derivatives by
/// each argument in turn, and ends with the value.
[[nodiscard]] Value with_gradient(Value evaluation, Values arguments);

}  // namespace mixwell::formula
