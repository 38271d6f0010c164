#pragma once

// Faster forms of the sums over data that regressions spend their time in. They change rounding, so they are
// for a graph that is regrouping. Each is empty where it does not apply or would not pay.

#include "mixwell/formula/graph/graph.h"

namespace mixwell::formula {

/// The sum of squares of an affine array, at a cost that does not depend on its length.
[[nodiscard]] Value reduced_sum_of_squares(Value array);

/// The sum of log1p_exp(array), found together with its gradient.
[[nodiscard]] Value fused_sum_log1p_exp(Value array);

}  // namespace mixwell::formula
