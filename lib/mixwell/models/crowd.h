#pragma once

// Many chains that all take the transition which one chain has learnt.

#include "mixwell/models/sampler.h"

namespace mixwell::models {

/// A sampler for wide batches with this kernel's transition, where that is much quicker than moving one chain
/// at a time. The kernel must outlive it. Its gradients are not charged.
[[nodiscard]] std::optional<Sampler> for_crowd(Kernel& kernel);

}  // namespace mixwell::models
