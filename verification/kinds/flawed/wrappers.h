#pragma once

// Mistakes that are made around a correct kernel.

#include "mixwell/models/sampler.h"

namespace mixwell::flawed {

/// Records only accepted moves: a chain tries again until it moves, up to 100 times.
[[nodiscard]] models::Sampler without_rejections(models::Sampler sampler);

/// Gibbs updates that all see the state from before the sweep.
[[nodiscard]] models::Sampler on_stale_values(std::vector<models::Sampler> updates);

/// Whether the parameter is of the type `positive`, whose Jacobian `without_jacobian` drops.
[[nodiscard]] bool is_positive(const models::StateVariable& parameter);

/// A scope for the same state, whose density cancels the Jacobians of those of `parameters` that are
/// positive. It lasts as long as the model's graph.
[[nodiscard]] models::SamplerScope& without_jacobian(const models::Model& model,
                                                     const std::vector<std::size_t>& parameters);

}  // namespace mixwell::flawed
