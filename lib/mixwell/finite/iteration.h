#pragma once

// The problems of sparse_elimination.h for a class that mixes fast. Each gives nothing unless it converged.

#include <optional>

#include "mixwell/finite/wide.h"

namespace mixwell::finite {

[[nodiscard]] std::optional<Weights> weights_by_iteration(const SparseMatrix& moves, Budget& budget);

[[nodiscard]] std::optional<Matrix> totals_by_iteration(const SparseMatrix& moves, const Matrix& steps,
                                                        Budget& budget);

}  // namespace mixwell::finite
