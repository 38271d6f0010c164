#pragma once

#include "mixwell/finite/types.h"

namespace mixwell::finite {

/// One row for each closed class, in the order of `classify`. The stationary laws are their mixtures.
[[nodiscard]] Matrix stationary_laws(const Matrix& transitions);

/// Fails if there are several.
[[nodiscard]] Vector stationary(const Matrix& transitions);

/// The mean number of steps until the chain is back in each state; infinite for a transient one.
[[nodiscard]] Vector return_times(const Matrix& transitions);

/// law(i) P(i, j). Detailed balance says that this is symmetric.
[[nodiscard]] Matrix flows(const Matrix& transitions, const Vector& law);

/// Whether every stationary law satisfies detailed balance.
[[nodiscard]] bool is_reversible(const Matrix& transitions);

/// The stationary chain run backwards. Fails if a state is transient.
[[nodiscard]] Matrix reversal(const Matrix& transitions);

}  // namespace mixwell::finite
