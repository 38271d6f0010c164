// What the families' formulas are made of, besides ordinary functions.

#include "mixwell/formula/distributions/careful.h"
#include "mixwell/formula/operations/arithmetic.h"

namespace mixwell::formula {
namespace {

/// Constants between these can be squared and multiplied together without leaving the range of doubles.
constexpr double least_tame = 1e-30;
constexpr double greatest_tame = 1e30;

/// Whether it is a constant whose square might overflow or vanish, once regrouped.
bool is_wild(Value value) {
  double largest = 0;
  for (const double x : value->values) largest = std::max(largest, std::abs(x));
  return largest > greatest_tame || (largest > 0 && largest < least_tame);
}

/// (y - mu) / sigma
Value standardised(const Call& x) {
  const Value deviation = x[0] - x[1];
  const Value sigma = x[2];
  const bool wild_element =
      !sigma->scalar() && std::ranges::any_of(sigma->values, [](double each) { return each < least_tame; });
  const Scoped regrouping(x.graph.regrouping,
                          x.graph.regrouping && !wild_element && std::ranges::none_of(x.arguments, is_wild));
  return deviation / sigma;
}

}  // namespace

void add_ingredients(Functions& functions) {
  functions.add("_standardised", 3, standardised);
  functions.add("_known", 1, [](const Call& x) {
    return x.graph.constant(x[0]->constant && std::ranges::count(x[0]->values, 0.0) == 0 ? 1.0 : 0.0);
  });
  functions.add("_total", 1, [](const Call& x) { return sum_log_density(x[0]); });
  functions.add("_times", 2, [](const Call& x) { return multiply_or_zero(x[0], x[1]); });
  // A parameter in (0, 1) is inv_logit(u), and u still tells it from the ends when it has rounded to one.
  functions.add("_log", 1, [](const Call& x) {
    const Value logit = logit_of(x[0]);
    return logit ? call("log_inv_logit", {logit}) : log(x[0]);
  });
  functions.add("_log_complement", 1, [](const Call& x) {
    const Value logit = logit_of(x[0]);
    return logit ? call("log1m_inv_logit", {logit}) : log(1 - x[0]);
  });
  functions.add("_complement", 1, [](const Call& x) {
    const Value logit = logit_of(x[0]);
    return logit ? call("inv_logit", {-logit}) : 1 - x[0];
  });
  functions.define("_log_share", {"part", "rest"}, "part < rest ? log(max(part, 0)) : log1m(max(rest, 0))");
  functions.define("_laplace_lcdf", {"z"}, "z < 0 ? z - log(2) : log1m(exp(-z) / 2)");
  functions.define("_log_multisets", {"n", "k"}, "lgamma(n + k) - lgamma(n) - lgamma(k + 1)");
  functions.define("_log_overdispersed", {"y", "log_odds", "phi"},
                   "_log_multisets(phi, y) + y * log_odds - (y + phi) * log1p_exp(log_odds)");
  // Given the count and the logit of the rarer outcome, nothing cancels.
  functions.define("_log_trials", {"rarer", "N", "logit"}, "rarer * logit - N * log1p_exp(logit)");
  functions.define("_log_between", {"k", "eta", "c"},
                   "log_inv_logit(eta - concat(-inf, c)[k]) + log_inv_logit(concat(c, inf)[k] - eta)"
                   " + concat(0, log1m_exp(c[:size(c) - 1] - c[2:]), 0)[k]");
  // Independent Poisson counts, given their total.
  functions.define("_multinomial_by_poisson", {"y", "theta"},
                   "sum(poisson_lpmf(y, (sum(y) + 1) * theta)) - poisson_lpmf(sum(y), sum(y) + 1)");
  define_guarded(functions, "_dirichlet_terms", {"y", "alpha", "total", "count"},
                 "lmultiply(alpha - 1, y) - lgamma(alpha) + lgamma(total) / count", "total < 1e5",
                 "_dirichlet_lpdf(y, alpha, total, count)");

  // A matrix of data has one observation in each row.
  functions.add("_deviations", 2, [](const Call& x) {
    const bool by_row = x[0]->shape.size() == 2 && x[1]->shape.size() == 1;
    return x[0] - (by_row ? call("rep_array", {x[1], call("rows", {x[0]})}) : x[1]);
  });
  functions.add("_row_totals", 1,
                [](const Call& x) { return call(x[0]->shape.size() == 2 ? "row_sums" : "sum", {x[0]}); });
  functions.define("_square_distance", {"y", "mu", "L"}, "_row_totals(_whiten(_deviations(y, mu), L)^2)");
  functions.define(
      "_normal_by_factor", {"y", "mu", "L"},
      "-_square_distance(y, mu, L) / 2 - _sum_of_log_diagonal(L, y) - rows(L) * log(2 * pi) / 2");
  functions.define(
      "_student_t_by_factor", {"y", "nu", "mu", "L"},
      "lgamma(rows(L) / 2) - lbeta(nu / 2, rows(L) / 2) - rows(L) / 2 * (log(nu) + log(pi))"
      " - _sum_of_log_diagonal(L, y) - (nu + rows(L)) / 2 * log1p(_square_distance(y, mu, L) / nu)");
}

}  // namespace mixwell::formula
