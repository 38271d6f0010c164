#pragma once

// Chooses the method for the linear problems of one class. Both functions throw Unsolved if none works.

#include "mixwell/finite/wide.h"

namespace mixwell::finite {

struct Equilibrium {
  Weights weights;
  bool reversible;
};

[[nodiscard]] Equilibrium solve_closed_class(const SparseMatrix& moves, Budget& budget);

/// See `totals_by_elimination`.
[[nodiscard]] Matrix solve_transient_class(const SparseMatrix& moves, const Matrix& steps, Budget& budget);

}  // namespace mixwell::finite
