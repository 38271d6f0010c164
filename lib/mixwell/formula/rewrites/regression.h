#pragma once

// Faster forms of the sums over data that regressions spend their time in. They change rounding, so they are
// for a graph that is regrouping.

#include "mixwell/formula/graph/graph.h"

namespace mixwell::formula {

/// The sum of `terms`, if they are the squares of an affine array, or log1p_exp of a long one. Empty where
/// neither applies or would pay.
[[nodiscard]] Value faster_sum(Value terms);

}  // namespace mixwell::formula
