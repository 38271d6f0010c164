#pragma once

#include "verification/kinds/registry.h"

namespace mixwell {

/// The factory of the kind `steps`.
[[nodiscard]] models::Sampler read_steps(const SamplerRequest& request);

}  // namespace mixwell
