#pragma once

#include "mixwell/finite/structure/types.h"

namespace mixwell::finite {

/// One row for each closed class, in the order of `classify`. The stationary laws are their mixtures.
[[nodiscard]] Matrix stationary_laws(const Dense& transitions);

/// Fails if there are several.
[[nodiscard]] Vector stationary(const Dense& transitions);

/// The mean number of steps until the chain is back in each state; infinite for a transient one.
[[nodiscard]] Vector return_times(const Dense& transitions);

/// law(i) P(i, j). Detailed balance says that this is symmetric.
[[nodiscard]] Matrix flows(const Dense& transitions, const Vector& law);

/// Whether every stationary law satisfies detailed balance.
[[nodiscard]] bool is_reversible(const Dense& transitions);

/// The stationary chain run backwards. Fails if a state is transient.
[[nodiscard]] Matrix reversal(const Dense& transitions);

}  // namespace mixwell::finite
