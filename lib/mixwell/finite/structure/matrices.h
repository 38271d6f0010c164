#pragma once

// Making, converting and multiplying matrices. Eigen's own ways are several times slower on large ones.

#include <algorithm>
#include <functional>
#include <span>

#include "mixwell/finite/structure/types.h"

namespace mixwell::finite {

[[nodiscard]] SparseMatrix to_sparse(const Dense& matrix);
[[nodiscard]] Matrix to_dense(const SparseMatrix& matrix);
[[nodiscard]] SparseMatrix transposed(const SparseMatrix& matrix);

/// Whether a chain is large, and so full that it is best iterated on as a dense matrix.
[[nodiscard]] bool is_large_and_full(const Dense& matrix);
[[nodiscard]] bool is_large_and_full(const SparseMatrix& matrix);

/// Visits each (i, j), for each i in the order of j. Both a matrix and its transpose then stay in the cache.
void in_tiles(Index rows, Index columns, auto visit) {
  constexpr Index tile = 64;
  for (Index left = 0; left < columns; left += tile) {
    for (Index top = 0; top < rows; top += tile) {
      for (Index j = left; j < std::min(left + tile, columns); ++j) {
        for (Index i = top; i < std::min(top + tile, rows); ++i) visit(i, j);
      }
    }
  }
}

/// Calls `visit(column, value)` along a row of a compressed matrix. `place(column)` is the memory that it
/// will need, which is fetched several rows ahead: on a tangled graph, waiting for that is most of the time.
void along_row(const SparseMatrix& matrix, Index row, auto place, auto visit) {
  constexpr Index ahead = 48;
  const int* const columns = matrix.innerIndexPtr();
  const Index last = matrix.outerIndexPtr()[matrix.rows()] - 1;
  for (Index k = matrix.outerIndexPtr()[row], end = matrix.outerIndexPtr()[row + 1]; k < end; ++k) {
    __builtin_prefetch(place(columns[std::min(k + ahead, last)]));
    visit(columns[k], matrix.valuePtr()[k]);
  }
}

/// Calls `use` with each row's number and a copy of its entries.
void for_each_row(const Dense& matrix, const std::function<void(Index, std::span<const double>)>& use);

[[nodiscard]] Vector row_sums(const SparseMatrix& matrix);
[[nodiscard]] Index count_empty_rows(const SparseMatrix& matrix);

/// y = A x.
void multiply(const SparseMatrix& a, const Vector& x, Vector& y);
/// C += A B.
void add_product(Eigen::Ref<Matrix> c, const Dense& a, const Dense& b);
[[nodiscard]] Matrix product(const Dense& a, const Dense& b);
/// A vector as a matrix of one row, without a copy.
[[nodiscard]] inline Eigen::Map<const Matrix> as_row(const Eigen::Ref<const Vector>& x) {
  return {x.data(), 1, x.size()};
}

/// The work of a product with a vector and of a few passes over that, for a Budget.
[[nodiscard]] double step_work(const SparseMatrix& a);
[[nodiscard]] double step_work(const Dense& a);

/// A fixed start for an iteration, with entries in (0, 1) that follow no pattern a chain could share.
[[nodiscard]] Vector scattered(Index size);

}  // namespace mixwell::finite
