#pragma once

// Effective sample sizes for chains that affect one another, as the walkers of an ensemble do. Only their
// average at each iteration is taken for a series (Goodman and Weare 2010), so no walker counts as
// independent.

#include "mixwell/diagnostics/chains.h"

namespace mixwell::diagnostics {

[[nodiscard]] double ess_bulk_population(Chains walkers);
[[nodiscard]] double ess_tail_population(Chains walkers);
[[nodiscard]] double ess_square_population(Chains walkers);

}  // namespace mixwell::diagnostics
