#include <rapidcheck.h>

#include <cmath>
#include <numbers>

#include "mixwell/formula/syntax/parser.h"
#include "mixwell/formula/testing.h"

namespace mixwell::formula {
namespace {

using ::testing::HasSubstr;
using namespace testing;

constexpr double pi = std::numbers::pi;
const double nan = std::nan("");

TEST(Formula, HasTheValuesWorkedOutByHand) {
  const std::vector<std::pair<std::string, Numbers>> table{
      {"[-2^2, 2^3^2, 2^-1, 1 - 2 - 3, 12 / 3 / 2, 1 + 2 * 3, -7 % 3, +1.5e1, .5, 3.]",
       {-4, 512, 0.5, -4, 2, 7, 2, 15, 0.5, 3}},
      {"[1 < 2, 2 <= 2, 1 > 2, 2 >= 3, 1 == 1, 1 != 1, !0, 1 || 0 && 0, (1 < 2) < 3]",
       {1, 1, 0, 0, 1, 0, 1, 1, 1}},
      {"[0 ? 1 : 0 ? 2 : 3, 1 ? 0 ? 4 : 5 : 6]", {3, 5}},
      {"[1, 0, 2] ? [1, 2, 3] : -1", {1, -1, 3}},
      {"2:1 + 3", {2, 3, 4}},
      {"M[2]", {4, 5, 6}},
      {"M[:, 2]", {2, 5}},
      {"M[[2, 1], 2:]", {5, 6, 2, 3}},
      {"[M[2][3], M[1, :2][2], size(M), cols(M), num_elements(M), size(3:2)]", {6, 2, 2, 3, 6, 0}},
      {"M @ [1, 0, -1]", {-2, -2}},
      {"[1, -1] @ M", {-3, -3, -3}},
      {"M @ transpose(M)", {14, 32, 32, 77}},
      {"[sum(row) for row in M]", {6, 15}},
      {"[[10 * i + j for j in 1:2] for i in 1:2]", {11, 12, 21, 22}},
      {"[i > 1 ? M[1, i - 1] : 0 for i in 1:3]", {0, 1, 2}},
      {"concat(0, [1, 2], [], 3)", {0, 1, 2, 3}},
      {"concat(M, [[7, 8, 9]])[:, 1]", {1, 4, 7}},
      {"recur(0.5, [4, 0, 1])", {4, 2, 2}},
      {"recur(2, M)", {1, 4, 11, 4, 13, 32}},
      {"recur([9, 2, 3], [1, 1, 1])", {1, 3, 10}},
      {"[mean(M), variance(M), sd([1, 3]), min(M), max(M), prod(M), min(1, 2), max(1, 2)]",
       {3.5, 3.5, std::sqrt(2), 1, 6, 720, 1, 2}},
      {"concat(mean([M, M + 1]), variance([M, M + 1]))", {3, 4, 5, 10.0 / 3, 10.0 / 3, 10.0 / 3}},
      {"[slope(1:3, [5, 3, 1]), intercept(1:3, [5, 3, 1]), correlation(1:3, [5, 3, 1])]", {-2, 7, -1}},
      {"[vertex(1:5, 7 - ((1:5) - 2.5)^2), parabola_at(1:5, 7 - ((1:5) - 2.5)^2, 2.5)]", {2.5, 7}},
      {"concat(sort_asc([3, 1, 2]), sort_indices_desc([3, 1, 2]), reverse(1:2))", {1, 2, 3, 1, 3, 2, 2, 1}},
      {"[first([0, 1, 1]), first([0, 0]), all([1, 0]), any([1, 0]), max([1, 0 / 0, 2])]",
       {2, nan, 0, 1, nan}},
      {"[log_sum_exp([1000, 1000]) - 1000, exp(log_sum_exp([-inf, -inf])), log_mix(0.25, 0, log(5))]",
       {std::log(2), 0, std::log(4)}},
      {"[Phi(1.959963984540054), inv_Phi(0.975), logit(0.75), atan2(1, 0), tgamma(5), exp(lchoose(5, 2))]",
       {0.975, 1.959963984540054, std::log(3), pi / 2, 24, 10}},
      {"cholesky_decompose([[4, 2], [2, 10]])", {2, 0, 1, 3}},
      {"concat(mdivide_left_tri_low([[2, 9], [1, 3]], [2, 7]), mdivide_right_tri_low([4, 6], [[2, 9], [1, "
       "3]]))",
       {1, 2, 1, 2}},
      {"multiply_lower_tri_self_transpose([[1, 5], [2, 3]])", {1, 2, 2, 13}},
      // The factor of min(i, j) is a triangle of ones, and dividing by it takes differences.
      {"max(abs(cholesky_decompose([min(i, 1:70) for i in 1:70]) - [i >= (1:70) for i in 1:70]))", {0}},
      {"max(abs(mdivide_left_tri_low([i >= (1:70) for i in 1:70], (1:70)^2) - (2 * (1:70) - 1)))", {0}},
      {"concat(inverse([[1, 2], [3, 4]])[1], determinant([[1, 2], [3, 4]]), trace(identity_matrix(3)))",
       {-2, 1, -2, 3}},
      {"concat(matrix_power([[1, 1], [0, 1]], 13)[1], matrix_power([[5]], 0)[1])", {1, 13, 1}},
      {"concat(row_sums(M), column_sums(M), rep_array([1, 2], 2)[2], to_matrix(1:4, 2, 2)[1])",
       {6, 15, 5, 7, 9, 1, 2, 1, 3}},
      {"concat(linspaced_vector(3, 0, 1), one_hot_vector(2, 2), softmax([0, log(3)]))",
       {0, 0.5, 1, 0, 1, 0.25, 0.75}},
      {"[pi(), log(e), normal_lpdf(1 | 1, 1 / sqrt(2 * pi))]", {pi, 1, 0}},
  };
  Bench bench;
  bench.scope.bind("M", bench("[[1, 2, 3], [4, 5, 6]]"));
  for (const auto& [source, expected] : table) EXPECT_THAT(bench.numbers(source), Near(expected)) << source;
}

TEST(Formula, SaysWhereAndWhyItIsWrong) {
  const std::vector<std::pair<std::string, std::string>> table{
      {"1 + ", "here: column 5: expected a number"},
      {"(1 + 2", "column 7: expected ')'"},
      {"2 alpha", "write a product with *"},
      {"alpha ** 2", "write a power as ^"},
      {"alpha;", "leave out the semicolon"},
      {"target += alpha", "with no 'target +='"},
      {"0,5", "decimals take a point"},
      {"0 < alpha < 1", "column 11: comparisons do not chain"},
      {"1 + alpah", "column 5: unknown name 'alpah'; did you mean 'alpha'?"},
      {"ρ + σ2", "column 5: unknown name"},
      {"sqr(2)", "did you mean 'sqrt'?"},
      {"exp(1, 2)", "exp takes 1 argument, not 2"},
      {"[1, 2] + [1, 2, 3]", "column 8: mismatched shapes: a vector of 2 and a vector of 3"},
      {"[[1, 2], [3]]", "a list cannot hold both"},
      {"[[1, 2]] @ [[1, 2]]", "@ cannot multiply a 1 x 2 array by a 1 x 2 array"},
      {"[1, 2][0]", "index 0 is out of range"},
      {"[1, 2][1.5]", "whole numbers from 1 to 2"},
      {"alpha[1]", "a scalar cannot take 1 index"},
      {"normal_rng(0, -1)", "needs sigma > 0"},
      {"cholesky_decompose([[1, 2], [2, 1]])", "positive definite"},
      {"1:uniform_rng(1, 2)", "must be constant"},
      {"1:1e12", "too large for memory"},
      {"rep_array(0, 1e4, 1e4, 10)", "too large for memory"},
      {"1e999", "beyond the range"},
      {"alpha = 1", "to compare, write =="},
      {"alpha ~ normal(0, 1)", "normal_rng"},
      {"loop", "'loop' is defined in terms of itself"},
      {std::string(5000, '(') + "1" + std::string(5000, ')'), "nests more than 100 deep"},
      {std::string(5000, '-') + "1", "nests more than 100 deep"},
  };
  for (const auto& [source, message] : table) {
    Bench bench;
    bench.scope.define(
        {{"alpha", Formula(1.0)}, {"ρ", Formula(1.0)}, {"loop", Formula("loop + 1", "there")}});
    EXPECT_THAT(error_of([&, &source = source] { bench(source); }), HasSubstr(message));
  }
}

TEST(Formula, TakesNestingUpToItsLimitAndSumsOfAnyLength) {
  Bench bench;
  EXPECT_EQ(bench.numbers(std::string(deepest_nesting, '(') + "1" + std::string(deepest_nesting, ')')),
            Numbers{1});
  std::string sum = "1";
  for (int i = 1; i < 50'000; ++i) sum += "+1";
  EXPECT_EQ(bench.numbers(sum), Numbers{50'000});
}

TEST(Formula, LetsANameHideAConstantAndShareWithAFunction) {
  Bench bench;
  bench.scope.define({{"e", Formula("sum + 1", "e")}, {"sum", Formula(2.0)}});
  EXPECT_EQ(bench.numbers("sum([e, sum])"), Numbers{5});
}

TEST(Formula, KeepsTheRoundingOfWhatTheUserWrote) {
  Bench bench;
  const Value x = bench.graph.input({});
  bench.scope.bind("x", x);
  // 49 * (1 / 49) is below 1.
  EXPECT_EQ(bench.run({x}, {bench("floor(x / 49)")}, {49}), Numbers{1});
}

TEST(Formula, ReadsNanAtAVaryingIndexThatIsOutOfRange) {
  Bench bench;
  const Value k = bench.graph.input({});
  bench.scope.bind("k", k);
  EXPECT_THAT(bench.run({k}, {bench("[5, 6][k]")}, {0, 1, 2, 3, 1.5}, 5), Near({nan, 5, 6, nan, nan}));
}

TEST(Formula, DrawsAfreshAtEachCall) {
  Bench bench;
  const Numbers draws =
      bench.run({}, {bench("[normal_rng(0, 1) for i in 1:2]"), bench("normal_rng(0, 1)")}, {}, 2);
  EXPECT_EQ(std::set(draws.begin(), draws.end()).size(), 6U);
}

/// A random formula over a scalar s and vectors u and v of 9, which exercises the sharing of scratch space.
std::string random_vector(int depth) {
  if (depth == 0) return *rc::gen::element<std::string>("u", "v", "(1:9)", "(s * u)");
  const std::string a = random_vector(depth - 1);
  const std::string b = random_vector(*rc::gen::inRange(0, depth));
  return *rc::gen::element<std::string>(
      "(" + a + " + " + b + ")", "(" + a + " .* " + b + " + s)", "(-" + a + " - 2 * " + b + ")",
      "concat(" + a + "[5:], " + b + "[:4])", "(" + a + " + sum(" + b + "))",
      "(" + a + " > s ? " + b + " : u)", "[" + a + ", " + b + "][2]", "(" + a + "[9 - (0:8)] - " + b + "[3])",
      "concat(u[1], s, " + a + "[3:])");
}

TEST(Tape, AgreesWithConstantFoldingInEveryChainOfABatch) {
  EXPECT_TRUE(rc::check([] {
    const std::string source = random_vector(3);
    const std::size_t chains = *rc::gen::element<std::size_t>(1, 3, 8, 11);
    const auto given =
        *rc::gen::container<Numbers>(19 * chains, rc::gen::cast<double>(rc::gen::inRange(-2, 3)));
    const auto bind = [](Bench& bench, Value all) {
      bench.scope.bind("s", view(all, 0, {}));
      bench.scope.bind("u", view(all, 1, {9}));
      bench.scope.bind("v", view(all, 10, {9}));
    };
    Bench batch;
    const Value input = batch.graph.input({19});
    bind(batch, input);
    const Numbers results = batch.run({input}, {batch(source)}, given, chains);
    for (std::size_t chain = 0; chain < chains; ++chain) {
      Bench one;
      bind(one, one.graph.constant({19}, [&](std::size_t i) { return given[i * chains + chain]; }));
      const Numbers expected = one.numbers(source);
      for (std::size_t i = 0; i < 9; ++i) RC_ASSERT(results[i * chains + chain] == expected[i]);
    }
  }));
}

}  // namespace
}  // namespace mixwell::formula
