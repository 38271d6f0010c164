// Tiles and whole-array loops change how a formula is run, and must not change what it gives.

#include <rapidcheck.h>

#include <cmath>

#include "mixwell/formula/operations/arithmetic.h"
#include "mixwell/formula/operations/gradient.h"
#include "mixwell/formula/testing.h"

namespace mixwell::formula {
namespace {

using namespace testing;
using ::testing::HasSubstr;

/// x has n elements, g picks from 3 and h from n, and X has n rows of 3.
struct Arrays : Bench {
  explicit Arrays(std::size_t n) : x(graph.input({n})) {
    scope.bind("x", x);
    scope.bind("n", graph.constant(static_cast<double>(n)));
    scope.define({{"g", Formula("(1:n) % 3 + 1", "")},
                  {"h", Formula("(1:n) * 7 % n + 1", "")},
                  {"X", Formula("to_matrix(cos(1:3 * n), n, 3)", "")},
                  {"b", Formula("x[1:3]", "")}});
  }

  /// A formula's value, and the gradient of a weighted sum of it.
  Values with_gradient(const std::string& source) {
    const Value value = (*this)(source);
    const Value weights = graph.constant(value->shape, [](std::size_t i) { return std::sin(i + 1.0); });
    return {value, gradient(sum(weights * value), {x})[0]};
  }

  Value x;
};

Numbers point(std::size_t n, std::size_t chains = 1) {
  Numbers numbers(n * chains);
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const std::size_t element = i / chains;
    numbers[i] = std::sin(element + 0.5) + (i % chains + 1 < chains ? 0.1 : 0);
  }
  return numbers;
}

Numbers last_chain(const Numbers& batch, std::size_t chains) {
  Numbers own;
  for (std::size_t i = chains - 1; i < batch.size(); i += chains) own.push_back(batch[i]);
  return own;
}

std::string any_vector(int depth) {
  if (depth == 0) return *rc::gen::element<std::string>("x", "x", "cos(1:n)", "(X @ b)", "b[g]");
  const std::string a = any_vector(depth - 1);
  const std::string b = any_vector(*rc::gen::inRange(0, depth));
  return *rc::gen::element<std::string>("(" + a + " + " + b + ")", "(" + a + " * " + b + ")",
                                        "(" + a + " - mean(" + b + "))", "sin(" + a + ")", "(" + a + ")[h]",
                                        "(" + a + " > 0 ? " + b + " : x[2])", "(" + a + " @ X / n)[g]",
                                        "concat((" + a + ")[2:], sum(" + b + "^2) / n)",
                                        "concat(" + a + ", " + b + ")[3:n + 2]", "recur(0.5, " + a + ")");
}

// Constants are folded whole, by no tape.
TEST(Tiles, GiveWhatWholeArraysGive) {
  EXPECT_TRUE(rc::check([] {
    const std::string source = any_vector(3);
    const std::size_t n = longest_untiled + *rc::gen::element<std::size_t>(1, 2, 700, tile_length);
    const std::size_t chains = *rc::gen::element<std::size_t>(1, 1, 3);
    RC_LOG() << source;
    Arrays bench(n);
    const Values results = bench.with_gradient(source);
    const Numbers tiled = last_chain(bench.run({bench.x}, results, point(n, chains), chains), chains);
    const Numbers at = point(n);
    const Value fixed = bench.graph.constant({n}, [&](std::size_t i) { return at[i]; });
    const Value whole = join(bench.graph, substitute(results, {bench.x}, {fixed}));
    double worst = 0;
    for (std::size_t i = 0; i < tiled.size(); ++i)
      worst = std::max(std::abs(tiled[i] - whole->values[i]) / (1 + std::abs(tiled[i])), worst);
    RC_ASSERT(worst < 1e-10);
  }));
}

TEST(Tiles, KeepNoLongTemporary) {
  Arrays bench(100'000);
  const Value total = bench("sum(log1p((x - X @ b)^2) * b[g])");
  EXPECT_LT(Program(bench.graph, {{bench.x}}, {{total}}).scratch_size(), 5 * tile_length);
}

/// The same loop, with each iteration written out.
std::string written_out(const std::string& body, std::size_t iterations) {
  std::string list;
  for (std::size_t t = 1; t <= iterations; ++t)
    list += fmt::format("{}[{} for t in [{}]][1]", t > 1 ? ", " : "", body, t);
  return "[" + list + "]";
}

TEST(Loops, GiveWhatEachIterationGivesAlone) {
  constexpr std::size_t n = 40;
  for (const auto& [body, at_once] : std::vector<std::pair<std::string, bool>>{
           {"x[t] * b[2] + t", true},
           {"b[1]", true},
           {"x[h[t]]^2 / (2 + b[g[t]])", true},
           {"t == 1 ? 0 : sin(x[t] - x[t - 1])", true},
           {"t > 2 && t < n ? x[t - 2] * x[t + 1] : x[t]", true},
           {"X[t] @ b + sum(X[t] * x[t]) + dot_self(b * x[t]) + sum(x[t] + b)", true},
           {"[x[t], b[1], X[t, g[t]] * x[t]]", true},
           {"[[x[t], 1], [b[3], t]]", true},
           {"[x[t] * x[s] for s in 1:7]", true},
           {"(b * x[t])[[3, 1]]", true},
           {"normal_lpdf(x[t], b[1], t) + log_mix(0.3, x[t], x[h[t]])", true},
           {"x[t > 0 ? 1 + (x[t] > 0) : 1]", true},
           {"t > n ? digamma(x[t]) : x[t]", true},
           {"t == 3 ? 0 : (X[t] * (t - 3) / (t - 3)) @ b", true},
           {"t == 3 ? 0 : (X[t] * (t - 3) / (t - 3) + x[t]) @ b", true},
           {"sum(t > n ? b : x[t])", true},
           {"size(t > 3 ? 1 : b) * x[t]", true},
           {"max([x[t], b[1]]) + min(X[t] .* b) + prod(b + x[t])", true},
           {"is_nan(max([b[1], log(x[t])])) * x[t]", true},
           {"is_nan(min([log(x[t]), b[1]])) * x[t]", true},
           {"max([2, sqrt(x[t] * (x[t] > 0))])", true},
           {"log_sum_exp(x[[t, h[t], 1]]) + categorical_logit_lpmf(g[t], X[t] .* b)", true},
           {"log_sum_exp(x[t] * cos(1:100)) + sort_asc([x[t], b[1], 0])[2]", true},
           {"t > n - 3 ? 0 : sum(x[t:t + t % 3])", true},
           {"sum(x[1:t])", false},
       }) {
    SCOPED_TRACE(body);
    Arrays bench(n);
    const Values loop = bench.with_gradient("[" + body + " for t in 1:n]");
    const Values list = bench.with_gradient(written_out(body, n));
    EXPECT_EQ(loop[0]->shape, list[0]->shape);
    EXPECT_THAT(bench.run({bench.x}, loop, point(n)), Near(bench.run({bench.x}, list, point(n)), 1e-11));
    Arrays longer(1000);
    EXPECT_EQ(dependencies({longer("[" + body + " for t in 1:n]")}).size() < 1000, at_once);
  }
}

TEST(Loops, TakeNoMoreNodesForMoreRowsAndMemoryInProportion) {
  struct Cost {
    std::size_t nodes, scratch;
  };
  for (const std::string body :
       {"log_sum_exp(b + normal_lpdf(cos(t), b, 1))", "categorical_logit_lpmf(g[t], X[t] .* b)",
        "max(X[t] .* b)", "log_sum_exp(x[[t, h[t], 1]])", "log_sum_exp(x[1 + (t * (1:100)) % n])"}) {
    const auto cost_of = [&](std::size_t n) {
      Arrays bench(n);
      const Values results = bench.with_gradient("[" + body + " for t in 1:n]");
      return Cost{bench.graph.size(), Program(bench.graph, {{bench.x}}, {results}).scratch_size()};
    };
    const Cost few = cost_of(3000);
    const Cost many = cost_of(12'000);
    EXPECT_LT(many.nodes, 2 * few.nodes) << body;
    EXPECT_LT(many.scratch, 5 * few.scratch) << body;
  }
}

TEST(Loops, ThatWouldPassALimitAreRefusedBeforeTheWork) {
  for (const auto& [source, message] : std::vector<std::pair<std::string, std::string>>{
           {"[sum([max([i, j, 2]) for j in 1:1e6]) for i in 1:1e6]", "this loop would work out about"},
           {"[sum(i + (1:i)) for i in 1:1e5]", "are needed for the 100000 iterations"}}) {
    Bench bench;
    EXPECT_THAT(error_of([&, &source = source] { bench(source); }), HasSubstr(message));
    EXPECT_LT(bench.graph.constant_elements(), Graph::most_constant_elements / 10) << source;
  }
}

TEST(Loops, AreNotVectorisedIfEachIsWideAlready) {
  Arrays bench(3000);
  const Value counts = bench("[sum(x < q) for q in 1:100]");
  EXPECT_EQ(Program(bench.graph, {{bench.x}}, {{counts}}).widest(), 3000);
}

TEST(Gradient, IgnoresMissingRowsThatAGuardLeavesOut) {
  Arrays bench(3);
  const Value total = bench("sum([1, 0] ? [[1, 2, 3], [0 / 0, inf, 1]] @ x : 0)");
  EXPECT_EQ(bench.run({bench.x}, gradient(total, {bench.x}), point(3)), (Numbers{1, 2, 3}));
}

TEST(Loops, StillRefuseAConstantOutOfRangeAndDrawAfresh) {
  Arrays bench(40);
  EXPECT_THAT(error_of([&] { bench("[x[t + 1] for t in 1:n]"); }), HasSubstr("index 41 is out of range"));
  EXPECT_THAT(error_of([&] { bench("[normal_lpdf(x[t], 0, t - 1) for t in 1:n]"); }),
              HasSubstr("needs sigma > 0"));
  EXPECT_THAT(error_of([&] { bench("[normal_cdf(x[t], 0, t - 1) for t in 1:n]"); }),
              HasSubstr("needs sigma > 0"));
  EXPECT_GT(bench.run({}, {bench("sd([normal_rng(0, 1) for t in 1:n])")}, {})[0], 0);
}

}  // namespace
}  // namespace mixwell::formula
