#pragma once

// The distance of the second eigenvalue modulus from 1. That of a stiff chain is too small to show in the
// modulus itself. Both functions throw Unsolved rather than guess.

#include "mixwell/finite/structure/classes.h"

namespace mixwell::finite {

/// It is 0 for a periodic chain and for one with several closed classes, and 1 for a single state.
[[nodiscard]] double spectral_gap(const Dense& transitions);

/// The same, given the chain's classes and its second modulus.
[[nodiscard]] double spectral_gap(const SparseMatrix& transitions, const Classes& classes, double modulus,
                                  Budget budget);

/// 1 - modulus, if that keeps five digits.
[[nodiscard]] double gap_by_subtracting(double modulus);

}  // namespace mixwell::finite
