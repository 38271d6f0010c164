#pragma once

#include "mixwell/models/steps/statement.h"

namespace mixwell::models {

/// A sampler that is written as a small program of formulas.
[[nodiscard]] Sampler steps(SamplerScope& scope, const StepsDefinition& definition);

}  // namespace mixwell::models
