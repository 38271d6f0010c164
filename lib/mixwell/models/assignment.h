#pragma once

// What the updates of `gibbs` and of `steps` have in common.

#include "mixwell/formula/compiler/compiler.h"
#include "mixwell/models/sampler.h"

namespace mixwell::models {

/// The variable of the model that an update writes. Throws if it names none.
[[nodiscard]] const StateVariable& updated_variable(SamplerScope& scope, const Formula& formula,
                                                    const formula::Update& update);

/// Writes `values` at their `positions` in a variable, each [element][chain], for the chains that are
/// `reached`: all, if that is null.
void write_elements(const simd::Buffer& values, const simd::Buffer& positions, std::size_t chains,
                    const double* reached, double* variable);

}  // namespace mixwell::models
