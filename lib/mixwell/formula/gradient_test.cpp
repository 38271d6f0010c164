#include "mixwell/formula/operations/gradient.h"

#include <cmath>
#include <set>

#include "mixwell/formula/operations/arithmetic.h"
#include "mixwell/formula/testing.h"

namespace mixwell::formula {
namespace {

using namespace testing;

// Formulas of scalars a and b, vectors u and v of 3, and a 3 x 3 matrix M, all with elements in (0.2, 0.8).
// S is symmetric and positive definite, p is on the simplex, and C is a constant matrix.
const std::vector<std::string> formulas{
    "inv_sqrt(u) + step(v) + log1m_exp(-2 * u) + log_diff_exp(u + 1, v) + choose(5, 2)",
    "fmod(7 * u, v + 6) + cbrt(u) + peak(u + (1:3), v + [0, 3, 0])",
    "head(u, 2) * tail(v, 2) + segment(append_row(u, v), 3, 2) + quad_form(M, u)",
    "+u + a - v - b",
    "-u * v * a * 3",
    "u / v + a / u + u / a + a / b + u / [1, 2, 3]",
    "u * u + (u + u)",
    "u^2 + u^3 + u^-2 + u^0.5 + u^1.7 + u^v + 2^u",
    "pow(a, u)",
    "(7 * u + 0.01) % (v + 2)",
    "(u < v) + (u <= v) * u + (u > v) + (u >= v) + (u == v) + (u != v) + (u && v) + (u || v) + !u",
    "u > 0.5 ? u * v : a",
    "u > 0.5 ? sqrt(u - 0.5) : log(0.5 - u)",
    "a > 2 ? sum(sqrt(-u) * v) : b",
    "sqrt(concat(u, -a))[1:3]",
    "sqrt(concat(u, -a))[[3, 1]]",
    "exp(u) + log(v) + expm1(u) + log1p(v) + log1m(u) + log2(v) + log10(u) + sqrt(v) + square(u) + inv(v)",
    "abs(u - 0.5) + sign(u) + floor(u) + ceil(u) + round(u / 2) + is_nan(u) + is_inf(u) + hypot(u, v)",
    "sin(u) + cos(v) + tan(u) + asin(v) + acos(u) + atan(v) + atan2(u, v)",
    "sinh(u) + cosh(v) + tanh(a) + asinh(u) + acosh(1 + v) + atanh(u)",
    "digamma(u) + gamma_p(3 * u, v) + gamma_q(a, 5 * v) + inc_beta(3 * u, 4 * a, v)",
    "matrix_exp(M) + matrix_exp(-9 * a * M)",
    "erf(u) + erfc(v) + Phi(a) + inv_Phi(b)",
    "lgamma(u) + tgamma(v) + lbeta(u, v) + lchoose(u + 3, v)",
    "inv_logit(u) + logit(v) + log1p_exp(u) + log_inv_logit(v) + log1m_inv_logit(a) + lmultiply(u, v)",
    "log_add_exp(u, v) + log_sum_exp(u, u) + log_mix(a, u, v) + log_sum_exp(M)",
    "softmax(u) + log_softmax(v)",
    "hmm_marginal(M, [softmax(u), softmax(v), softmax(u * v)], softmax(a * u))",
    "fmin(u, v) + 2 * fmax(u, a) + min(u, b) + max(v, u) + min(M) + 3 * max(M)",
    "sum(M) + sum(u * v) + sum(u^2) + prod(M) + prod(u - u[1]) + all(u) + any(v) + first(u > 0)",
    "mean(u) + variance(v) + sd(M) + covariance(u, v) + correlation(u, v) + slope(u, v) + intercept(u, v)",
    "mean([M, M^2]) + sd([M, M^2])",
    "dot_product(u, v) + dot_self(u) + norm1(v) + norm2(u) + total_variation(u, v)",
    "sort_asc(u) + 2 * sort_desc(v) + sort_indices_asc(u) + sort_indices_desc(u) + reverse(u)",
    "u[1] * u[2] + u[1:2] @ u[2:3] + sum(u[[1, 1, 3]]^2) + M[2, 3] + u[1 + (a > 0)]",
    "M[:, 2] * M[2] * M[[3, 3, 1], 1]",
    "[u[i] * v[4 - i] for i in 1:3]",
    "[row * a for row in M]",
    "concat(a, u, b, u)",
    "concat(M, [u])",
    ("transpose(M) .* C + to_matrix(to_vector(M), 3, 3) + rep_matrix(a, 3, 3) + rep_array(u, 3) + "
     "diag_matrix(v)"),
    ("rep_vector(a, 3) + diagonal(M) + linspaced_vector(3, a, b) + zeros_vector(3) + ones_vector(3) + "
     "one_hot_vector(3, 1)"),
    "a * (size(u) + rows(M) + cols(M) + num_elements(M) + pi() + e()) * identity_matrix(2)",
    "M @ u + u @ M + C @ u + u @ C + M @ C[1] + C[1] @ M + u @ v",
    "M @ M + C @ M + M @ C + (a * M) @ (b * M) + outer(u, v)",
    "M[:2] @ u + (u @ M[:, :2])",
    "matrix_power(M, 3) + diag_pre_multiply(u, M) + diag_post_multiply(M, v) + add_diag(M, a)",
    "row_sums(M) * column_sums(M) + trace(M)",
    "cholesky_decompose(S) + multiply_lower_tri_self_transpose(M) + is_lower_triangular(M)",
    "mdivide_left_tri_low(S, M) + mdivide_right_tri_low(M, S)",
    "mdivide_left_tri_low(S, u) + mdivide_right_tri_low(v, S)",
    "lkj_corr_cholesky_lpdf(_correlation_factor(u), a)",
    "mdivide_left(add_diag(M, 2), u) + determinant(M) + log_determinant(add_diag(M, 2))",
    "inverse(add_diag(M, 2))",
    "parabola(u + (1:3), v) + vertex(u + (1:3), v + [0, 3, 0]) + parabola_at(u + (1:3), v, a)",
    "recur(a, u) + recur(v, u) + cumulative_sum(v)",
    "recur(a, M) + recur(M, M)",
    "normal_lpdf(u, v, a) + normal_lpdf([1, 2, 3], a, v) + std_normal_lpdf(u) + lognormal_lpdf(u, a, v)",
    ("student_t_lpdf(u, 4 * a, v, b) + cauchy_lpdf(u, v, a) + double_exponential_lpdf(u, v, a) + "
     "logistic_lpdf(u, v, a)"),
    "uniform_lpdf(u, -a, 1 + v) + exponential_lpdf(u, v) + gamma_lpdf(u, v, a) + inv_gamma_lpdf(u, v, a)",
    "chi_square_lpdf(u, v) + beta_lpdf(u, v, a)",
    "bernoulli_lpmf([0, 1, 1], u) + bernoulli_logit_lpmf([0, 1, 1], u)",
    ("binomial_lpmf([0, 2, 5], 5, u) + binomial_logit_lpmf([0, 2, 5], 5, v) + a * discrete_range_lpmf(2, 1, "
     "3)"),
    "poisson_lpmf([0, 1, 4], u) + poisson_log_lpmf([0, 1, 4], v) + neg_binomial_lpmf([0, 1, 4], u, a)",
    "neg_binomial_2_lpmf([0, 1, 4], u, a) + neg_binomial_2_log_lpmf([0, 1, 4], v, b)",
    "categorical_lpmf([1, 3, 3], p) + categorical_logit_lpmf([2, 2, 1], u) + dirichlet_lpdf(p, v)",
    ("multi_normal_lpdf(u, v, S) + multi_normal_lpdf(C, v, S) + multi_normal_cholesky_lpdf(u, a, "
     "cholesky_decompose(S))"),
    ("normal_cdf(u, v, a) + std_normal_cdf(u) + lognormal_cdf(u, v, a) + cauchy_cdf(u, v, a) + "
     "logistic_cdf(u, v, a)"),
    "double_exponential_cdf(u, v, a) + uniform_cdf(u, -a, 1 + v) + exponential_cdf(u, v)",
    "weibull_lpdf(u, v, a) + pareto_lpdf(1 + u, a, v) + von_mises_lpdf(u, v, a)",
    "beta_binomial_lpmf([0, 2, 5], 5, u, a) + multinomial_lpmf([0, 2, 5], p)",
    "ordered_logistic_lpmf([1, 3, 4], u, cumulative_sum(v))",
    "multi_student_t_lpdf(C, 4 * a, v, S) + multi_student_t_cholesky_lpdf(u, b, v, cholesky_decompose(S))",
    // Some chains and some elements need the careful functions, and others do not.
    "neg_binomial_2_lpmf([0, 1, 4], u, a > 0.5 ? 1e14 * b : b)",
    "student_t_lpdf(u, v > 0.7 ? 1e9 * v : v, a, b)",
    "poisson_log_lpmf([3, 2e6, 4], [0, log(2e6), 0] + u / [1, 1e3, 1])",
    "[neg_binomial_2_lpmf([0, 1, 4, 2, 7, 3, 3][i], a * i, b > 0.5 ? 1e14 * b : b) for i in 1:7]",
};

constexpr std::size_t input_size = 17;

struct Differentiated : Bench {
  explicit Differentiated(const std::string& source) {
    scope.bind("x", x);
    for (const auto& [name, definition] :
         std::vector<std::pair<std::string, std::string>>{{"a", "x[1]"},
                                                          {"b", "x[2]"},
                                                          {"u", "x[3:5]"},
                                                          {"v", "x[6:8]"},
                                                          {"M", "to_matrix(x[9:], 3, 3)"},
                                                          {"S", "add_diag(M @ transpose(M), 1)"},
                                                          {"p", "u / sum(u)"},
                                                          {"C", "[[1, 2, 0], [-1, 3, 1], [2, 0, -2]]"}}) {
      scope.bind(name, (*this)(definition));
    }
    const Value result = (*this)(source);
    // Unequal weights, so that no mistake in the order of the elements can cancel.
    weighted = sum(result * graph.constant(result->shape, [](std::size_t i) {
      return std::sin(static_cast<double>(i + 1));
    }));
    summed = sum_log_density(result);
  }

  Value x = graph.input({input_size});
  Value weighted, summed;
};

TEST(Operations, HaveNamesOfTheirOwn) {
  // These are kinds with a member for each variate, side of a division, or body.
  const std::set<std::string> kinds{"a random draw", "a triangular division", "a loop", "scan"};
  std::map<std::string, const Operation*> named;
  for (const std::string& source : formulas) {
    Differentiated bench(source);
    for (const Value node : dependencies({bench.summed, gradient(bench.weighted, {bench.x})[0]})) {
      if (node->operation == nullptr || kinds.contains(node->operation->name)) continue;
      EXPECT_EQ(named.emplace(node->operation->name, node->operation).first->second, node->operation)
          << node->operation->name;
    }
  }
  EXPECT_GT(named.size(), 50);
}

void expect_finite_differences(Differentiated& bench, Value scalar, std::size_t chains) {
  Numbers point(input_size * chains);
  for (double& value : point) value = 0.2 + 0.6 * bench.stream.uniform();
  const Numbers slopes = bench.run({bench.x}, gradient(scalar, {bench.x}), point, chains);
  constexpr double h = 1e-6;
  for (std::size_t i = 0; i < input_size; ++i) {
    const auto shifted = [&](double by) {
      Numbers moved = point;
      for (std::size_t chain = 0; chain < chains; ++chain) moved[i * chains + chain] += by;
      return bench.run({bench.x}, {scalar}, moved, chains);
    };
    const Numbers above = shifted(h);
    const Numbers below = shifted(-h);
    for (std::size_t chain = 0; chain < chains; ++chain) {
      const double expected = (above[chain] - below[chain]) / (2 * h);
      ASSERT_NEAR(slopes[i * chains + chain], expected, 1e-6 * (1 + std::abs(expected))) << "input " << i + 1;
    }
  }
}

TEST(Gradient, OfEveryOperationMatchesFiniteDifferences) {
  for (const std::string& source : formulas) {
    SCOPED_TRACE(source);
    Differentiated bench(source);
    for (const std::size_t chains : {1, 3}) {
      expect_finite_differences(bench, bench.weighted, chains);
      expect_finite_differences(bench, bench.summed, chains);
    }
  }
}

TEST(Gradient, TheTableLeavesOutNoFunctionThatHasOne) {
  const std::set<std::string> without{"trigamma"};
  std::string all;
  for (const std::string& source : formulas) all += ' ' + source;
  for (const std::string& name : standard_functions().names()) {
    if (name.starts_with('_') || name.ends_with("_rng") || without.contains(name)) continue;
    if (name.ends_with("cdf")) continue;  // the sweep of accuracy takes every family's
    const bool word = std::isalpha(name[0]) != 0;
    EXPECT_TRUE(!word ? all.find(name) != std::string::npos
                      : all.find(' ' + name + '(') != std::string::npos ||
                            all.find('(' + name + '(') != std::string::npos)
        << name;
  }
}

TEST(Gradient, RegroupingALogDensityKeepsItsValue) {
  for (const std::string& source : formulas) {
    Differentiated bench(source);
    Numbers point(input_size);
    for (double& value : point) value = 0.2 + 0.6 * bench.stream.uniform();
    const Numbers sums = bench.run({bench.x}, {bench.summed, sum(bench(source))}, point);
    EXPECT_NEAR(sums[0], sums[1], 1e-12 * (1 + std::abs(sums[1]))) << source;
  }
}

TEST(Gradient, NamesAnOperationThatHasNone) {
  Differentiated bench("a + trigamma(b)");
  EXPECT_THAT(error_of([&] { std::ignore = gradient(bench.summed, {bench.x}); }),
              ::testing::HasSubstr("column 5: trigamma has no gradient"));
}

}  // namespace
}  // namespace mixwell::formula
