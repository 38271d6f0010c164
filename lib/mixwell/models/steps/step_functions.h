#pragma once

// The functions that only the formulas of `steps` have.

#include "mixwell/formula/operations/functions.h"
#include "mixwell/models/steps/halves.h"
#include "mixwell/models/steps/own_target.h"

namespace mixwell::models {

/// What those functions work on while a formula runs.
struct Surroundings {
  std::size_t chains = 0;
  const ChainSet* reached = nullptr;
  const double* position = nullptr;
  OwnTarget* target = nullptr;
  const Halves* halves = nullptr;
};
inline constinit thread_local const Surroundings* current_surroundings = nullptr;

/// What they need while it is compiled.
struct StepFunctionHooks {
  /// Any input that every formula is given. As an argument, it keeps a call from being taken for a constant.
  formula::Value iteration;
  /// The length of `position`. Each call of a function asks for it.
  std::function<std::size_t()> dimension;
  /// Is told the argument of `other`.
  std::function<void(formula::Value)> on_other;
};

/// `outer` with `other(k)`, and with `log_density`, `grad` and `leapfrog` of the run's own target.
[[nodiscard]] formula::Functions with_step_functions(const formula::Functions& outer,
                                                     const StepFunctionHooks& hooks);

/// Where the elements of a matrix of two rows lie, if one row is stored after the other.
[[nodiscard]] formula::Value offsets_by_row(formula::Graph& graph, std::size_t columns);

}  // namespace mixwell::models
