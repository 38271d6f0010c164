#pragma once

#include "mixwell/finite/structure/types.h"

namespace mixwell::finite {

/// The Metropolis-Hastings chain for a target with these weights. A row of the proposal may sum to less than
/// 1; the rest is rejected. A state of weight 0 accepts every move.
[[nodiscard]] Matrix metropolis_kernel(const Vector& weights, const Dense& proposal);

}  // namespace mixwell::finite
