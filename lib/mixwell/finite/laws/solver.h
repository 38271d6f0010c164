#pragma once

// Chooses the method for the linear problems of one class. They throw Unsolved if none works.

#include <cmath>
#include <functional>

#include "mixwell/finite/structure/wide.h"

namespace mixwell::finite {

struct Equilibrium {
  Weights weights;
  bool reversible;
};

/// If the class is large and full, `dense` may hold its moves too, for a quicker try.
[[nodiscard]] Equilibrium solve_closed_class(const SparseMatrix& moves, Budget& budget,
                                             const Matrix& dense = {});

/// See `totals_by_elimination`.
[[nodiscard]] Matrix solve_transient_class(const SparseMatrix& moves, const Matrix& steps, Budget& budget);

/// The work of multiplying or eliminating dense square matrices, as a Budget counts it.
[[nodiscard]] inline double cubic_work(Index size) {
  constexpr double multiplications_in_a_visit = 100;
  return std::pow(size, 3) / multiplications_in_a_visit;
}

/// A way to solve (I - S) x = b, where S is the symmetric form of a reversible closed class.
struct Inverse {
  double work = 0;                                        // roughly that of `prepare`, as a Budget counts it
  std::function<std::function<void(Vector&)>()> prepare;  // see `solver_by_elimination`
};

/// `moves` must outlive the result.
[[nodiscard]] Inverse inverse_of(const SparseMatrix& moves, Index likeliest);

}  // namespace mixwell::finite
