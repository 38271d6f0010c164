// What the type cholesky_factor_corr and the LKJ family are made of.

#include <cmath>

#include "mixwell/formula/operations/arrays.h"
#include "mixwell/formula/operations/functions.h"

namespace mixwell::formula {
namespace {

/// The offsets of the elements below the diagonal, row by row.
Value below_diagonal(Graph& graph, std::size_t n) {
  Array offsets{{n * (n - 1) / 2}};
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < i; ++j) offsets.values.push_back(static_cast<double>(i + j * n));
  }
  return graph.constant(std::move(offsets));
}

}  // namespace

void add_correlation_factors(Functions& functions) {
  functions.add("_below_diagonal", 1, [](const Call& x) {
    return gather(x[0], below_diagonal(x.graph, x.square_matrix(0)->shape[0]));
  });
  functions.add("_strictly_lower", 1, [](const Call& x) {
    const auto n = static_cast<std::size_t>(std::sqrt(2.0 * static_cast<double>(x[0]->size))) + 1;
    return replace(zeros(x.graph, {n, n}), below_diagonal(x.graph, n), x[0]);
  });
  // The partial correlations are tanh(u). Each takes its share of what is left of its row's unit length.
  functions.define("_log_sech", {"u"}, "log(2) - u - log1p_exp(-2 * u)");
  functions.define("_sums_before", {"A"}, "cumulative_sum(A) - A");
  functions.define("_log_lengths_left", {"u"}, "_sums_before(_strictly_lower(_log_sech(u)))");
  functions.define("_correlation_factor", {"u"},
                   "add_diag(_strictly_lower(tanh(u)), 1) * exp(_log_lengths_left(u))");
  // An element over the length of what follows it in its row is sinh(u). Summing from the end, nothing
  // cancels; the factor 1e150 keeps the squares from vanishing.
  functions.define("_reverse_columns", {"A"}, "A[:, reverse(1:cols(A))]");
  functions.define("_sums_after", {"A"},
                   "_reverse_columns(cumulative_sum(_reverse_columns(A)))[:, min(2:cols(A) + 1, cols(A))]");
  functions.define("_free_correlations", {"L"},
                   "asinh(_below_diagonal(1e150 * L) / sqrt(_below_diagonal(_sums_after((1e150 * L)^2))))");
  functions.define("_is_correlation_factor", {"L"},
                   "is_lower_triangular(L) && all(diagonal(L) > 0) && "
                   "all(abs(row_sums(L^2) - 1) < 1e-8)");
}

}  // namespace mixwell::formula
