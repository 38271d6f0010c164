#pragma once

// What a reader would see in the traces of one variable, beyond its R-hat and ESS.

#include <vector>

#include "mixwell/diagnostics/summary.h"

namespace mixwell::diagnostics {

/// How many draws the chains take to settle, if their start shows that they had not; otherwise 0.
[[nodiscard]] std::size_t burn_in_of(Chains chains, const Summary& summary);

/// The chains that keep one value, if the others leave it too readily for that to be chance.
[[nodiscard]] std::vector<std::size_t> stuck_chains(Chains chains, const Summary& summary);

/// How many draws differ from the value that nearly all have; 0 if there is no such value.
[[nodiscard]] std::size_t exceptions_in(Chains chains, const Summary& summary);

/// Whether every chain moves often, and never turns back.
[[nodiscard]] bool goes_one_way(Chains chains);

}  // namespace mixwell::diagnostics
