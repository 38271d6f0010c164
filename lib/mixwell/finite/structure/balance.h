#pragma once

#include "mixwell/finite/structure/wide.h"

namespace mixwell::finite {

/// Two flows are equal if they differ by less than this part of their size.
inline constexpr double balance_tolerance = 1e-9;

struct Balance {
  Weights weights;  // meaningless unless it holds
  double defect;    // the largest relative difference between the two flows of a pair of states

  [[nodiscard]] bool holds() const { return defect <= balance_tolerance; }
};

/// Looks for weights with w(i) P(i, j) = w(j) P(j, i) on one class, in a time linear in its moves.
[[nodiscard]] Balance find_balance(const SparseMatrix& moves);
[[nodiscard]] Balance find_balance(const Dense& moves);

}  // namespace mixwell::finite
