#pragma once

#include <functional>
#include <string>

#include "mixwell/finite/structure/types.h"

namespace mixwell::finite {

/// Quotes a state's name for a message; empty if the states have none.
using Names = std::function<std::string(Index)>;

/// Fails unless the matrix is square, with finite entries and no negative one.
void check_weights(const SparseMatrix& weights, const Names& names = {});

/// The same check, and then the sum of each row.
[[nodiscard]] Vector checked_row_sums(const Dense& weights);

/// Whether every row sums to 1, as nearly as the digits of its entries allow.
[[nodiscard]] bool rows_sum_to_one(const SparseMatrix& matrix);
[[nodiscard]] bool columns_sum_to_one(const SparseMatrix& matrix);

/// Whether a matrix is a transition matrix as it stands, with no row to rescale.
[[nodiscard]] bool is_stochastic(const Dense& matrix);

/// Checks a transition matrix, and rescales the rows that miss 1 because their entries were rounded. Returns
/// a sentence for the user if it rescaled any, or else nothing. Any other row is an Error.
[[nodiscard]] std::string make_stochastic(Matrix& transitions);
[[nodiscard]] std::string make_stochastic(SparseMatrix& transitions, const Names& names = {},
                                          bool allow_empty_rows = false);

/// A distribution over `states` states, rescaled under the same rule.
[[nodiscard]] Vector checked_distribution(const Vector& distribution, Index states);

/// Turns a graph's weights into the walk that follows them. Empty rows stay empty.
void normalise_rows(SparseMatrix& weights);

}  // namespace mixwell::finite
