#pragma once

// The elimination of Grassmann, Taksar and Heyman. Removing a state reroutes the moves through it. Its chance
// of leaving is summed from those moves instead of being taken from 1, so nothing is ever subtracted, and
// every result has a small relative error however stiff the chain is.

#include <span>

#include "mixwell/finite/structure/wide.h"

namespace mixwell::finite {

/// Eliminates the first `count` states of a front. Column i of a front holds the moves out of its state i:
/// one row for each state, then optionally a row for leaving them all, then rows of rewards for a step.
///
/// Afterwards an eliminated state has its chance of leaving on the diagonal, the law of its next state and
/// its rewards until then below it, and the moves into it to the right. The rest is the front of the chain
/// watched on the other states alone. Returns the number eliminated, which falls short, and spoils the front,
/// if a state's chance of leaving is too small for a double.
[[nodiscard]] Index eliminate(Matrix& front, Index count);

/// Finds the stationary weights of the eliminated states from those of the others, given the top rows of
/// their front. `weights` has one entry for each column, and starts with zeros.
void restore_weights(const Dense& top, std::span<Wide> weights);

/// Finds the total rewards from the eliminated states on, given the left columns of their front. `totals`
/// has a row for each reward and a column for each state of the front.
void restore_totals(const Dense& left, Matrix& totals);

}  // namespace mixwell::finite
