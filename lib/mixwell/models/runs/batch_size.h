#pragma once

// How much goes into one batch. It follows from the model alone, never from the machine.

#include "mixwell/models/sampler.h"

namespace mixwell::models {

/// For the whole sampler of a run: lets chains that tune themselves share a batch, where that is the quicker.
[[nodiscard]] Sampler abreast_if_possible(Sampler sampler);

[[nodiscard]] std::size_t chains_in_a_batch(const Sampler& sampler, std::size_t state_size,
                                            std::size_t chains);

/// How many of these replicates are best run side by side: more than 1 where each has too few chains.
[[nodiscard]] std::size_t replicates_in_a_batch(const Sampler& sampler, std::size_t width,
                                                std::size_t state_size, std::size_t chains,
                                                std::size_t replicates);

}  // namespace mixwell::models
