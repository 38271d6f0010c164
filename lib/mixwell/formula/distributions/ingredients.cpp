// What the families' formulas are made of, besides ordinary functions.

#include <fmt/format.h>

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

/// Fast forms of a family's _lcdf and _lccdf, and where they keep their digits.
struct FastTails {
  std::string family;
  std::vector<std::string> names;
  std::string lower, upper;
  Ordinary ordinary;
};

void add_fast_tails(Functions& functions) {
  // Such a number's logarithm is right to 14 decimals.
  functions.define("_is_everyday", {"x"}, "x > 1e-12 && x < 1e12");
  functions.define("_suits_gamma_tail", {"a", "x"}, "a >= 0.5 && a <= 100 && x > 1e-12 && x < 1e4");
  functions.define("_nearer_gamma_tail", {"a", "x"},
                   "a * log(x) - x - _positive_lgamma(a) + log(_gamma_ratio(a, x))");
  functions.define("_gamma_tail", {"lower", "a", "x"},
                   "(x < a + 3) == lower ? _nearer_gamma_tail(a, x) : log1m(exp(_nearer_gamma_tail(a, x)))");
  functions.define("_student_excess", {"t", "nu"},
                   "_student_ratio(nu, t) * exp(_positive_lgamma((nu + 1) / 2) - _positive_lgamma(nu / 2)"
                   " - log(pi * nu) / 2 - (nu + 1) / 2 * log1p(t^2 / nu))");
  functions.define("_student_tail", {"t", "nu"},
                   "t < 0 || t^2 < min(nu, 9) ? log((t^2 < min(nu, 9)) / 2 + _student_excess(t, nu))"
                   " : log1p(_student_excess(t, nu))");
  const std::string everyday_y = "_is_everyday(y)";
  const std::string small_count = "y >= 0 && y < 100";
  const std::vector<FastTails> table{
      {"student_t",
       {"t", "nu"},
       "_student_tail(t, nu)",
       "_student_tail(-t, nu)",
       {"", "abs(t) < 1e4 && nu >= 0.5 && nu <= 50"}},
      {"gamma",
       {"y", "a", "b"},
       "_gamma_tail(1, a, b * y)",
       "_gamma_tail(0, a, b * y)",
       {everyday_y, "_suits_gamma_tail(a, _is_everyday(y) ? b * y : 1)"}},
      {"inv_gamma",
       {"y", "a", "b"},
       "_gamma_tail(0, a, b / y)",
       "_gamma_tail(1, a, b / y)",
       {everyday_y, "_suits_gamma_tail(a, _is_everyday(y) ? b / y : 1)"}},
      {"poisson",
       {"y", "m"},
       "_gamma_tail(0, floor(y) + 1, m)",
       "_gamma_tail(1, floor(y) + 1, m)",
       {small_count, "_suits_gamma_tail(1, m)"}},
      {"poisson_log",
       {"y", "u"},
       "_gamma_tail(0, floor(y) + 1, exp(u))",
       "_gamma_tail(1, floor(y) + 1, exp(u))",
       {small_count, "_suits_gamma_tail(1, exp(u))"}},
      {"exponential",
       {"y", "b"},
       "_lcdf_by_hazard(log(y) + log(b))",
       "-b * y",
       {everyday_y, "_is_everyday(b)"}},
      {"weibull",
       {"y", "a", "s"},
       "_lcdf_by_hazard(a * (log(y) - log(s)))",
       "-exp(a * (log(y) - log(s)))",
       {everyday_y, "_is_everyday(s) && a > 1e-12 && a < 100"}},
      {"pareto",
       {"y", "m", "a"},
       "_lcdf_by_hazard(log(a * log1p((y - m) / m)))",
       "-a * log1p((y - m) / m)",
       {everyday_y, "y > m && _is_everyday(m) && _is_everyday(a)"}},
  };
  for (const FastTails& tails : table) {
    for (const auto& [suffix, fast] : {std::pair("lcdf", tails.lower), std::pair("lccdf", tails.upper)}) {
      const std::string name = fmt::format("_{}_{}", tails.family, suffix);
      const GuardedFormula formula(tails.names, fast, tails.ordinary,
                                   fmt::format("_careful{}({})", name, fmt::join(tails.names, ", ")));
      functions.add(name, tails.names.size(), [formula](const Call& x) { return formula(x.arguments); });
    }
  }
}

}  // namespace

void add_ingredients(Functions& functions) {
  add_fast_tails(functions);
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
