#pragma once

#include "mixwell/models/steps/plan.h"

namespace mixwell::models {

/// Runs a plan, which must outlive it, for a batch. Each formula is computed for all the chains, and counts
/// only for those that have reached it.
[[nodiscard]] std::unique_ptr<Kernel> make_steps_kernel(const StepsPlan& plan, Batch& batch);

}  // namespace mixwell::models
