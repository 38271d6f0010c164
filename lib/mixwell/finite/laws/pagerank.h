#pragma once

// The random surfer follows a link with probability `damping`, and otherwise restarts at a uniformly chosen
// state. From a state without links it always restarts.

#include "mixwell/finite/structure/types.h"

namespace mixwell::finite {

void check_damping(double damping);

/// `links` holds any weights that are not negative; it is checked.
[[nodiscard]] Matrix google_matrix(const Dense& links, double damping);
[[nodiscard]] Vector pagerank(const Dense& links, double damping);

/// The same without forming the matrix, for a damping below 1. Each row of `walk` sums to 1 or is empty.
[[nodiscard]] Vector pagerank(const SparseMatrix& walk, double damping, Budget budget);

/// Whether the surfer's chain, whose stationary law is `ranks`, satisfies detailed balance.
[[nodiscard]] bool surfer_is_reversible(const SparseMatrix& walk, double damping, const Vector& ranks);

}  // namespace mixwell::finite
