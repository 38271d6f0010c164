#pragma once

#include "verification/comparison/comparison.h"

namespace mixwell::comparison {

/// Error against cost, on a target that has a reference.
[[nodiscard]] Figure error_figure(const Comparison& result, const Findings& findings);

/// Every sampler's ESS per gradient on every target.
[[nodiscard]] Figure summary_figure(const Comparison& result);

}  // namespace mixwell::comparison
