#pragma once

// The problems of sparse_elimination.h for a class that mixes fast. Each gives nothing unless it converged.

#include <optional>

#include "mixwell/finite/structure/wide.h"

namespace mixwell::finite {

/// The iterations follow only the jumps to other states, so one that is seldom left does not slow them.
[[nodiscard]] Vector chances_of_moving(const SparseMatrix& moves);

/// `arrivals` is the transpose of `moves`, and is spoilt.
[[nodiscard]] std::optional<Weights> weights_by_iteration(const SparseMatrix& moves, SparseMatrix&& arrivals,
                                                          Budget& budget);

/// As exact as elimination, and given up well before it has cost as much.
[[nodiscard]] std::optional<Weights> weights_by_iteration(const Dense& moves);

[[nodiscard]] std::optional<Matrix> totals_by_iteration(const SparseMatrix& moves, const Matrix& steps,
                                                        Budget& budget);

}  // namespace mixwell::finite
