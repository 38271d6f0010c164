#pragma once

// The linear problems of one class, solved by elimination. Each gives nothing if that is too much work.

#include <functional>
#include <optional>

#include "mixwell/finite/structure/wide.h"

namespace mixwell::finite {

/// The stationary weights of a closed class.
[[nodiscard]] std::optional<Weights> weights_by_elimination(const SparseMatrix& moves);

/// The expected totals of some rewards until a transient class is left. Each state has a column of `steps`:
/// its chance of leaving the class, and then its rewards for one step. The result has the rewards' shape.
[[nodiscard]] std::optional<Matrix> totals_by_elimination(const SparseMatrix& moves, const Matrix& steps);

/// For a reversible closed class, with S the symmetric form of its moves: solves (I - S) x = b in place, for
/// any b that has a solution. It gives the one that is 0 at `likeliest`, which loses the fewest digits.
[[nodiscard]] std::function<void(Vector&)> solver_by_elimination(const SparseMatrix& moves, Index likeliest);

}  // namespace mixwell::finite
