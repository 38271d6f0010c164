#pragma once

// The library's functions, by the names that formulas call them.

#include "mixwell/models/model.h"

namespace mixwell::models {

using formula::Functions;

/// The standard functions, and those of finite chains and diagnostics.
[[nodiscard]] const Functions& library_functions();

/// Adds `log_density`, `grad`, `leapfrog`, `leapfrog_path` and `u_turn`, whose first argument names a target.
void add_target_functions(Functions& functions,
                          const std::function<const Model&(std::string_view name)>& find_target);

// The parts of `library_functions()`.
void add_chain_functions(Functions& functions);
void add_diagnostic_functions(Functions& functions);

}  // namespace mixwell::models
