// Formulas that would run, but not as their author meant: each is refused, or gives what was meant.

#include <rapidcheck.h>

#include <cmath>

#include "mixwell/formula/compiler/axes.h"
#include "mixwell/formula/testing.h"
#include "mixwell/models/library.h"

namespace mixwell::testing {
namespace {

using formula::Axis;
using formula::Formula;
using formula::Value;
using ::testing::HasSubstr;

struct Workshop : Bench {
  Workshop() : Bench(models::library_functions()) {
    for (const char* name : {"m", "s", "w"}) scope.bind(name, graph.input({}));
    for (const char* name : {"x", "b"}) scope.bind(name, graph.input({3}));
    let("y", "[0, 1, 1]");
    let("A", "[[1, 2, 3], [4, 5, 6], [7, 8, 10]]");
  }

  void let(const std::string& name, const std::string& source) { scope.bind(name, (*this)(source)); }

  std::string term(const std::string& source) {
    return error_of([&] { compile_term(Formula(source, "here"), scope); });
  }
  std::string update(const std::string& source) {
    return error_of([&] { compile_update(Formula(source, "here"), scope); });
  }
  std::string value(const std::string& source) {
    return error_of([&] { (*this)(source); });
  }

  /// Draws whose value is 100 chain + 10 draw + element, all from 1.
  void add_draws(std::size_t chains, std::size_t draws, std::size_t elements) {
    const Value all = (*this)(
        fmt::format("[[100 * c + 10 * t + (1:{}) for t in 1:{}] for c in 1:{}]", elements, draws, chains));
    scope.bind("g", with_axes(all, {Axis::chain, Axis::draw}));
  }
};

TEST(Slips, AScalarIsNotCountedOnceForEachLogDensity) {
  Workshop shop;
  shop.let("likelihood", "normal_lpdf(y, m, 1)");
  shop.let("joint", "likelihood + log(w)");
  for (const char* source : {"normal_lpdf(y | m, 1) + normal_lpdf(m | 0, 1)",
                             "log(w) + bernoulli_lpmf(y, s)",
                             "likelihood - m^2 / 2",
                             "joint",
                             "0.5 * joint + x",
                             "sum(joint)",
                             "-sum(-likelihood - s)",
                             "normal_lpdf(m, 0, 1) - (y - m)^2 / 2",
                             "log_mix(w, likelihood, normal_lpdf(y, 0, 1)) + beta_lpdf(w, 2, 2)",
                             "y * likelihood + log(w)",
                             "[likelihood + normal_lpdf(x[i], 0, 1) for i in 1:3]",
                             "[likelihood + i * m for i in 1:30]",
                             "m > 0 ? joint : likelihood",
                             "concat(joint, likelihood)",
                             "likelihood + sum(normal_lpdf(b, 0, 1))",
                             "-(y - m)^2 / 2 - m^2 / 0.08",
                             "y * x - log1p_exp(x) - dot_self(x) / 2",
                             "-(y - m)^2 / 2 - s",
                             "-x^2 / (2 * exp(s)) - s / 2 - s^2 / 18",
                             "sum(normal_lpdf(y, 0, 1) + normal_lpdf(1, 0, 1))"}) {
    EXPECT_THAT(shop.term(source), HasSubstr("to count it once")) << source;
  }
  for (const char* source :
       {"sum(likelihood) + normal_lpdf(m, 0, 1)", "likelihood + log(2)", "likelihood + normal_lpdf(x, 0, 1)",
        "log_sum_exp(log(w) + likelihood, log1m(w) + normal_lpdf(y, 0, 1))", "log_sum_exp(joint)", "joint[2]",
        "y == 0 ? log_mix(w, 0, poisson_lpmf(0, s)) : log1m(w) + poisson_lpmf(y, s)", "w * likelihood",
        "[normal_lpdf(y[i], m, 1) + log(w) for i in 1:3]", "-((y - m) / s)^2 / 2 - log(s)", "y * log(s) - s",
        "-(y - m)^2 / (2 * s^2) - log(2 * pi * s^2) / 2", "y * m - log1p_exp(m)",
        "normal_lpdf(y, m^2 + x, 1)"}) {
    EXPECT_EQ(shop.term(source), "no error") << source;
  }
}

TEST(Slips, ATotalOrAPriorThatIsWrittenOutIsNotCountedForEachElement) {
  Workshop shop;
  shop.let("z", "1:10");
  for (const char* source :
       {"-10 * log(s) - z^2 / (2 * s^2)", "z * log(s) - size(z) * s", "10 * log(s) - s * z",
        "-(10 * log(2 * pi * s^2) + (z - m)^2 / s^2) / 2", "-10 / 2 * log(s) - z^2 / (2 * s)",
        "10 * w * log(s) + (w - 1) * log(z) - s * z", "-(z - m)^2 / 2 - log(1 + m^2)",
        "-abs(z - m) - log1p(m^2)", "-(z - m)^2 / 2 - exp(m)"}) {
    EXPECT_THAT(shop.term(source), HasSubstr("to count it once")) << source;
  }
  for (const char* source :
       {"-10 * log(s) - sum(z^2) / (2 * s^2)", "z * m - 20 * log1p_exp(m)", "m - z - exp(m - z)",
        "m / 3 - z / 3 - exp((m - z) / 3)", "-(z - 10 * m)^2 / s^2 / 2 - log(s)",
        "log(z - m) + log(w - z) - 3 * log(w - m)", "-z^2 / (2 * (1 + s^2)) - log(1 + s^2) / 2"}) {
    EXPECT_EQ(shop.term(source), "no error") << source;
  }
}

TEST(Slips, AMaskIsNotTakenForIndices) {
  Workshop shop;
  shop.let("seen", "A[1] > 0");
  shop.scope.bind("flags", compile(Formula(formula::Array{{2}, {1, 1}, true}, "here"), shop.scope));
  for (const char* source : {"y[y >= 0]", "x[x > 0]", "x[seen]", "x[seen[1:2]]", "A[:, !is_nan(y)]",
                             "x[flags]", "x[[true, true, true]]", "[x[each] for each in seen]"}) {
    EXPECT_THAT(shop.value(source), HasSubstr("true or false")) << source;
  }
  EXPECT_THAT(shop.update("x[x > 0] = 0"), HasSubstr("true or false"));
  for (const char* source :
       {"x[[1, 1, 1]]", "x[1 + seen]", "x[seen ? 1 : 2]", "x[sum(seen)]", "x[first(seen)]"})
    EXPECT_EQ(shop.value(source), "no error") << source;
}

TEST(Slips, OneVariateDoesNotMoveAWholeArray) {
  Workshop shop;
  for (const char* source :
       {"x = normal_rng(0, 1)", "x = x + 0.75 * normal_rng(0, 1)", "x = x * exp(normal_rng(0, 1))",
        "x = x + b * normal_rng(0, 1)", "x = uniform_rng(0, 1) < inv_logit(b) ? 1 : -1",
        "x = y ? normal_rng(0, 1) : x", "x = A @ (x + normal_rng(0, 1))",
        "x[1:2] = abs(x[1:2] + uniform_rng(-1, 1))", "x = max(x, normal_rng(0, 1))",
        "x = m > 0 ? x + normal_rng(0, 1) : x", "x = normal_rng(x, 1) + normal_rng(0, 1)"}) {
    EXPECT_THAT(shop.update(source), HasSubstr("one random number")) << source;
  }
  for (const char* source :
       {"x = normal_rng(x, 1)", "x ~ normal(x, uniform_rng(1, 2) * b)",
        "x = x + rep_array(normal_rng(0, 1), size(x))", "x = uniform_rng(0, 1) < w ? b : x",
        "x = x + uniform_rng(1, 2) * b * normal_rng(0 * x, 1)",
        "x = x + normal_rng(0 * x, 1) / sqrt(chi_square_rng(3) / 3)",
        "x = [each + normal_rng(0, 1) for each in x]", "x = (1:3) == discrete_range_rng(1, 3) ? -x : x",
        "m = sum(uniform_rng(0, 1) < cumulative_sum(b))", "x[discrete_range_rng(1, 3)] = normal_rng(0, 1)",
        "x = A[discrete_range_rng(1, 3)]", "x = x + m * b",
        "x = x + one_hot_vector(3, discrete_range_rng(1, 3)) * normal_rng(0, 1)",
        "x = [x + z for z in [normal_rng(0, 1)]][1]"}) {
    EXPECT_EQ(shop.update(source), "no error") << source;
  }
}

TEST(Slips, StansMatrixProductDoesNotPassForOneByElement) {
  Workshop shop;
  shop.let("F", "[[1, 1, 0], [0, 1, 1], [0, 0, 1]]");
  for (const char* source :
       {"diag_matrix(x) * A * diag_matrix(x)", "A * A", "A * transpose(A)", "2 * A * inverse(A)",
        "sum(A * A)", "F * A * transpose(F)", "A * transpose(F)", "(identity_matrix(3) - outer(x, x)) * A",
        "A[1] * b", "A[1, :] * b", "(A[2] - 1) * b", "transpose(x) * b", "x * transpose(x)",
        "[row * b for row in A]", "sum(exp(A[1] * b))", "sum(m + A[1] * b)",
        "[normal_lpdf(y[i], A[i] * b, 1) for i in 1:3]"}) {
    EXPECT_THAT(shop.value(source), HasSubstr("either product")) << source;
  }
  for (const char* source : {"x * b", "A[:, 1] * b", "A[1] * A[2]", "sum(2 * A[1] * b)", "(A > 2) * A",
                             "outer(x, x) * A", "A[1][y + 1] * b", "A[:2] * A[:2]", "m * A"}) {
    EXPECT_EQ(shop.value(source), "no error") << source;
  }
  EXPECT_THAT(shop.numbers("concat((A .* A)[2], (A ./ A)[1, 1], (A .^ 2)[3, 3], 2.*3)"),
              Near({16, 25, 36, 1, 100, 6}));
}

TEST(Axes, StatisticsPoolChainsAndDrawsAndNothingElse) {
  Workshop shop;
  shop.add_draws(3, 5, 2);
  const std::vector<std::pair<std::string, Numbers>> table{
      {"mean(g)", {231, 232}},
      {"mean(g[:, 5])", {251, 252}},
      {"variance(g[:, 5])", {10000, 10000}},
      {"variance(g[2])", {250, 250}},
      {"median(2 * g[1] + 1)", {263, 265}},
      {"quantile(g[:, 1], 1)", {311, 312}},
      {"covariance(g[:, 1], -g[:, 2])", {-10000, -10000}},
      {"mean(transpose(g[1]))", {131, 132}},
      {"mean([g, -g])", {231, 232, -231, -232}},
      {"mean([g[:, t] for t in 1:2])", {216, 217}},
      {"mean([g[:, 1, j] for j in 1:2])", {211, 212}},
      {"mean([chain[1] for chain in g])", {211, 212}},
      {"[mean(chain) for chain in g][3]", {331, 332}},
      {"mean([mean(chain) for chain in g])", {231, 232}},
      {"mean(g[:, 1] @ [[1, 0], [0, -1]])", {211, -212}},
      {"mean(concat(g[:, 1], g[:, 3]))", {221, 222}},
      {"mean(g[:, 1] > 200 ? 3 : 0)", {2, 2}},
      {"mean([[1, 2], [4, 8]][1 + (g[:, 1, 1] > 300)])", {2, 4}},
      {"mean(to_vector(g))", {231.5}},
      {"mean(mean(g))", {231.5}},
      {"mean([[1, 2], [3, 6]])", {3}},
      {"variance_parts(transpose(g[:, :, 1]))[1]", {250}},
  };
  for (const auto& [source, expected] : table)
    EXPECT_THAT(shop.numbers(source), Near(expected, 1e-9)) << source;
}

TEST(Axes, WhatCannotBePooledIsRefused) {
  Workshop shop;
  shop.add_draws(4, 8, 2);
  EXPECT_THAT(shop.value("rhat([g[1, :, 1], g[2, :, 1]])"), HasSubstr("not clear"));
  EXPECT_THAT(shop.value("mean([g[:, 1, 1], g[:, 1, 2]])"), HasSubstr("not clear"));
  EXPECT_THAT(shop.value("rhat(g[:, 8])"), HasSubstr("one axis of draws"));
  EXPECT_THAT(shop.value("ess_bulk(g[:, 8, 1])"), HasSubstr("one axis of draws"));
  EXPECT_THAT(shop.value("mean(sum(g))"), HasSubstr("a single number"));
  EXPECT_THAT(shop.value("sd(dot_self(g[1]) / 2)"), HasSubstr("a single number"));
  EXPECT_EQ(shop.value("mean(g / max(g)) + mean([sum(c) for c in g]) + sum(mean(g))"), "no error");
  EXPECT_THAT(shop.value("ranks(g)"), HasSubstr("one at a time"));
  EXPECT_THAT(shop.value("ebfmi(g[1])"), HasSubstr("one at a time"));
  EXPECT_EQ(shop.value("concat(ebfmi(g[:, :, 1]), ebfmi(g[1, :, 1]), ranks(g[:, 1, 1]))"), "no error");
}

TEST(Axes, ADiagnosticOfASliceIsThatOfEachElement) {
  EXPECT_TRUE(rc::check([] {
    const auto chains = *rc::gen::inRange<std::size_t>(1, 9);
    const auto draws = *rc::gen::inRange<std::size_t>(6, 12);
    const auto elements = *rc::gen::inRange<std::size_t>(1, 9);
    const auto name = *rc::gen::element<std::string>("mean", "sd", "median", "ess_mean", "rhat_basic");
    Workshop shop;
    shop.add_draws(chains, draws, elements);
    shop.let("h", "sin(g^2)");
    const Numbers together = shop.numbers(fmt::format("{}(h[{}])", name, chains));
    const Numbers apart =
        shop.numbers(fmt::format("[{}(to_vector(h[{}, :, j])) for j in 1:{}]", name, chains, elements));
    RC_ASSERT(::testing::Matches(Near(apart, 1e-10))(together));
  }));
}

}  // namespace
}  // namespace mixwell::testing
