#pragma once

// How much goes into one batch. It follows from the model alone, never from the machine.

#include "mixwell/models/sampler.h"

namespace mixwell::models {

[[nodiscard]] std::size_t chains_in_a_batch(const Sampler& sampler, std::size_t state_size,
                                            std::size_t chains);

/// More than 1 where a replicate has too few chains to fill a batch.
[[nodiscard]] std::size_t replicates_in_a_batch(const Sampler& sampler, std::size_t state_size,
                                                std::size_t chains);

}  // namespace mixwell::models
