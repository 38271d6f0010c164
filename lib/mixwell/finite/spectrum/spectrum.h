#pragma once

#include "mixwell/finite/structure/classes.h"
#include "mixwell/finite/structure/wide.h"

namespace mixwell::finite {

/// By falling real part, and then imaginary part. Those of a reversible chain are exactly real.
[[nodiscard]] Eigen::VectorXcd eigenvalues(const Dense& transitions);

/// The largest modulus once one eigenvalue 1 is set aside, and 0 for a single state. It is exactly 1 for a
/// periodic chain and for one with several closed classes. Throws Unsolved rather than guess.
[[nodiscard]] double second_eigenvalue_modulus(const Dense& transitions);

/// The largest modulus inside the unit circle, or 0 if there is no eigenvalue there. `weights` are those of
/// the closed classes, in their order; any may be empty.
[[nodiscard]] double largest_modulus_below_one(const SparseMatrix& transitions, const Classes& classes,
                                               const std::vector<Weights>& weights, Budget budget);

}  // namespace mixwell::finite
