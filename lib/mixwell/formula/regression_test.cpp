// Each fast form is compared with the same sum as a user writes it, which is never rearranged.

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <cmath>

#include "mixwell/formula/operations/arithmetic.h"
#include "mixwell/formula/operations/gradient.h"
#include "mixwell/formula/testing.h"
#include "mixwell/simd/testing.h"

namespace mixwell::formula {
namespace {

using namespace testing;

/// Data of `rows` rows, and the parameters a, b[3] and u[5].
struct Regression : Bench {
  explicit Regression(std::size_t rows, std::uint64_t seed = 1) : random(Seed(seed)) {
    const auto normal = [&](std::size_t) { return random.normal(); };
    for (const char* name : {"x", "y"}) scope.bind(name, graph.constant({rows}, normal));
    scope.bind("X", graph.constant({rows, 3}, normal));
    // The fifth group has no rows.
    scope.bind("g", graph.constant({rows}, [&](std::size_t) { return std::ceil(4 * random.uniform()); }));
    for (const auto& [name, shape] : {std::pair{"a", Shape{}}, {"b", {3}}, {"u", {5}}})
      scope.bind(name, inputs.emplace_back(graph.input(shape)));
  }

  Value fast(const std::string& terms) { return compile_term(Formula(terms, "here"), scope); }
  Value plain(const std::string& terms) { return (*this)("sum(" + terms + ")"); }

  Numbers value_and_gradient(Value total, const Numbers& at, std::size_t chains = 1) {
    Values outputs = gradient(total, inputs);
    outputs.insert(outputs.begin(), total);
    return run(inputs, outputs, at, chains);
  }

  void expect_agreement(const std::string& terms, std::size_t chains) {
    Numbers at(9 * chains);
    random.fill(Variate::normal, at);
    const Numbers expected = value_and_gradient(plain(terms), at, chains);
    const double size = std::abs(std::ranges::max(expected, {}, [](double x) { return std::abs(x); }));
    EXPECT_THAT(value_and_gradient(fast(terms), at, chains), Near(expected, 1e-13 * size)) << terms;
  }

  Stream random;
  Values inputs;
};

const std::vector<std::string> linear_forms{
    "y - a",
    "y - (a + X @ b)",
    "(y - b[1] - b[2] * x) / (1 + x^2)",
    "y - exp(a) * (X @ b + x)",
    "y - a - b[1] - x * b[2] - 2 * x * b[3]",  // columns that repeat
    "y - u[g]",
    "y - ((a + b[1] * u)[g] + b[2] * x)",
    "y - x * u[g] - X @ b",
    "y - log(u^2 * [1, 1, 1, 1, 0])[g]",  // infinite where no row looks
};

RC_GTEST_PROP(Regression, FastSumsAgreeWithPlainOnes, (std::uint64_t seed)) {
  Regression bench(*rc::gen::inRange<std::size_t>(1, 1200), seed);
  const std::size_t chains = *rc::gen::element<std::size_t>(1, 3);
  const std::string form =
      *rc::gen::oneOf(rc::gen::elementOf(linear_forms),
                      rc::gen::element<std::string>("y - u[g] - x * u[5 - g]", "y - exp(a * x)"));
  bench.expect_agreement("(" + form + ")^2", chains);
  bench.expect_agreement("log1p_exp(" + form + ")", chains);
  RC_ASSERT(!::testing::Test::HasFailure());
}

TEST(Regression, TheCostOfALinearSumOfSquaresDoesNotGrowWithTheData) {
  Regression bench(1000);
  for (const std::string& form : linear_forms) {
    const Values slope = gradient(bench.fast(form + " ~ normal(0, exp(a))"), bench.inputs);
    EXPECT_LE(Program(bench.graph, {bench.inputs}, {slope}).widest(), 12) << form;
    EXPECT_EQ(Program(bench.graph, {bench.inputs}, {{bench.plain("(" + form + ")^2")}}).widest(), 1000);
  }
}

TEST(Regression, AHugeMeanOrAnExtremeScaleCostsNoAccuracy) {
  // The deviations are 1 and -1 in turn. Sums of y and y^2 would lose all of them to rounding.
  Regression bench(100'000);
  const Numbers at{1e9 + 0.5, 0, 0, 0, 0, 0, 0, 0, 0};
  EXPECT_THAT(bench.run(bench.inputs, {bench.fast("(1e9 + (-1)^(1:100000) - a)^2")}, at),
              Near({125'000}, 0.05));
  for (const char* form :
       {"(y - (1e-200 * x) * (1e200 * exp(a)))^2", "(y - (1e200 * x) * (1e-200 * exp(a)))^2"}) {
    const Numbers zero(9);
    EXPECT_THAT(bench.run(bench.inputs, {bench.fast(form)}, zero),
                Near(bench.run(bench.inputs, {bench.plain(form)}, zero), 1e-8));
  }
}

TEST(Regression, TheLogisticSumCopesWithExtremes) {
  Regression bench(200);
  const Value total = bench.fast("log1p_exp(a + 0 * y)");
  const auto at = [&](double a) { return bench.value_and_gradient(total, {a, 0, 0, 0, 0, 0, 0, 0, 0}); };
  EXPECT_THAT(at(1000), Near({200'000, 200, 0, 0, 0, 0, 0, 0, 0, 0}));
  EXPECT_THAT(at(-1000), Near(Numbers(10)));
  EXPECT_THAT(at(0), Near({200 * std::log(2), 100, 0, 0, 0, 0, 0, 0, 0, 0}, 1e-12));
  EXPECT_TRUE(std::isnan(at(NAN)[0]));
}

TEST(Regression, TheLogisticSlopeKeepsItsDigitsFarIntoTheTail) {
  constexpr std::size_t rows = 32;
  Regression bench(rows);
  const Value total = bench.fast("log1p_exp(a + 0 * y)");
  for (int i = 0; i < 200; ++i) {
    const double a = -700 * std::pow(bench.random.uniform(), 3);
    const double slope = bench.value_and_gradient(total, {a, 0, 0, 0, 0, 0, 0, 0, 0})[1];
    EXPECT_NEAR(slope / rows * (1 + std::exp(-a)), 1, 1e-15) << a;
  }
}

TEST(MultiNormal, TheFirstTwoDerivativesByTheCovarianceAreThoseOfTheTextbookFormula) {
  for (const std::size_t size : {1, 2, 9, 37}) {
    Regression bench(size);
    bench.scope.bind("S", bench("exp(a) * outer(x, x) + X @ diag_matrix(b^2) @ transpose(X)"
                                " + exp(u[1]) * identity_matrix(size(x))"));
    const auto derivatives = [&](const std::string& density) {
      const Value slope = sum(gradient(bench(density), bench.inputs)[1]);
      const Numbers at{0.3, 1, -0.5, 0.7, -0.2, 0.4, 0, 0, 0};
      Numbers all = bench.value_and_gradient(bench(density), at);
      std::ranges::copy(bench.value_and_gradient(slope, at), std::back_inserter(all));
      return all;
    };
    EXPECT_THAT(derivatives("multi_normal_lpdf(y, u[2] * x, S)"),
                Near(derivatives("-((y - u[2] * x) @ mdivide_left(S, y - u[2] * x) + log_determinant(S)"
                                 " + size(x) * log(2 * pi)) / 2"),
                     1e-10))
        << size;
  }
}

TEST(Regression, VectorWidthsGiveTheSameBytes) {
  std::map<std::string, Numbers> results;
  on_each_instruction_set([&](const std::string& name) {
    Regression bench(1001);
    const Value total = bench.fast("log1p_exp(y - X @ b)") + bench.fast("(y - X @ b - u[g])^2");
    results[name] = bench.value_and_gradient(total, {1, 2, -3, 0.4, 5, 6, 7, 8, 9});
  });
  const Numbers& widest = results[simd::instruction_sets().front()];
  // The last set is the portable one, which has no fused multiply-add.
  for (const auto& [name, result] : results)
    EXPECT_THAT(result, Near(widest, name == simd::instruction_sets().back() ? 1e-8 : 0)) << name;
}

TEST(HiddenMarkov, SumsOverAllPathsAndHasTheirGradient) {
  Bench bench;
  const Values inputs{bench.graph.input({2, 3}), bench.graph.input({3})};
  bench.scope.bind("L", inputs[0]);
  bench.scope.bind("p", inputs[1]);
  bench.scope.bind("G", bench("[[p[1], 1 - p[1]], [p[2], 1 - p[2]]]"));
  bench.scope.bind("rho", bench("[p[3], 1 - p[3]]"));
  const auto evaluate = [&](const std::string& source, const Numbers& at) {
    Values outputs = gradient(bench(source), inputs);
    outputs.push_back(bench(source));
    return bench.run(inputs, outputs, at);
  };
  const std::string paths =
      "log_sum_exp([[[log(rho[i] * G[i, j] * G[j, k]) + L[i, 1] + L[j, 2] + L[k, 3]"
      " for k in 1:2] for j in 1:2] for i in 1:2])";
  for (const Numbers& at : {Numbers{-1, 0.5, 2, -3, 0.1, 0.2, 0.7, 0.2, 0.4},
                            {-2000, -1000, 900, -3, -5000, -5001, 1e-30, 1e-40, 0.4}}) {
    const Numbers expected = evaluate(paths, at);
    const Numbers found = evaluate("hmm_marginal(L, G, rho)", at);
    for (std::size_t i = 0; i < found.size(); ++i)
      EXPECT_NEAR(found[i], expected[i], 1e-10 * (1 + std::abs(expected[i]))) << i;
  }
  EXPECT_EQ(evaluate("hmm_marginal(L, G, rho)", {0, 0, 0, 0, 0, 0, 1.5, 0.2, 0.4}).back(), -INFINITY);
}

// The data leave the first state, and then show that the chain cannot have done so for good.
TEST(HiddenMarkov, KeepsAStateThatOnlyLaterDataMakeLikely) {
  Bench bench;
  const Values inputs{bench.graph.input({}), bench.graph.input({})};
  bench.scope.bind("p", inputs[0]);
  bench.scope.bind("m", inputs[1]);
  bench.scope.bind("y", bench("concat(rep_vector(0, 20), rep_vector(10, 20), rep_vector(0, 40))"));
  bench.scope.bind("L", bench("[normal_lpdf(y, 0, 1), normal_lpdf(y, m, 1)]"));
  const auto evaluate = [&](const std::string& source, const Numbers& at) {
    Values outputs = gradient(bench(source), inputs);
    outputs.push_back(bench(source));
    return bench.run(inputs, outputs, at);
  };
  const std::string by_change_point =
      "log_sum_exp(concat(sum(L[1]) + 79 * log1m(p),"
      " [sum(L[1, 1:k]) + sum(L[2, k + 1:80]) + (k - 1) * log1m(p) + log(p) for k in 1:79]))";
  for (const Numbers& at : {Numbers{0.01, 10}, {0.01, 1}, {0.3, 40}, {1e-200, 6}}) {
    const Numbers expected = evaluate(by_change_point, at);
    const Numbers found = evaluate("hmm_marginal(L, [[1 - p, p], [0, 1]], [1, 0])", at);
    for (std::size_t i = 0; i < found.size(); ++i)
      EXPECT_NEAR(found[i], expected[i], 1e-10 * (1 + std::abs(expected[i]))) << at[1] << ' ' << i;
  }
  EXPECT_THAT(bench.numbers("hmm_marginal([[0, -2000], [-1000, 0]], identity_matrix(2), [0.5, 0.5])"),
              Near({-1000 - std::log(2)}, 1e-12));
}

TEST(HiddenMarkov, NeitherALongSeriesNorAnUnreachableStateUnderflows) {
  Bench bench;
  EXPECT_THAT(
      bench.numbers("hmm_marginal([rep_array(-800, 5000), rep_array(0, 5000)], identity_matrix(2), [1, 0])"),
      Near({-4e6}, 1e-6));
  // Staying in the first state, at 1/2 a step, is all that the data allows.
  EXPECT_THAT(
      bench.numbers(
          "hmm_marginal([rep_array(0, 5000), rep_array(-inf, 5000)], rep_array(0.5, 2, 2), [0.5, 0.5])"),
      Near({-5000 * std::log(2)}, 1e-9));
  EXPECT_THAT(error_of([&] { bench("hmm_marginal([[0], [0]], [[1, 1], [0, 1]], [1, 0])"); }),
              ::testing::HasSubstr("sum to 1"));
  EXPECT_THAT(error_of([&] { bench("hmm_marginal([[0, 0]], identity_matrix(2), [1, 0])"); }),
              ::testing::HasSubstr("a row of log_omega"));
}

}  // namespace
}  // namespace mixwell::formula
