// Users' functions, and the series that scan makes of them.

#include <cmath>

#include "mixwell/formula/compiler/axes.h"
#include "mixwell/formula/operations/arithmetic.h"
#include "mixwell/formula/operations/gradient.h"
#include "mixwell/formula/testing.h"

namespace mixwell::formula {
namespace {

using namespace testing;
using ::testing::HasSubstr;

using Written = std::vector<std::pair<std::string, std::string>>;

UserFunctions functions_from(const Written& written) {
  NamedFormulas named;
  for (const auto& [signature, body] : written) named.push_back({signature, Formula(body, signature)});
  return UserFunctions(named);
}

/// The input x holds the scalars a, b and c, and then a vector z of n.
struct WithFunctions : Bench {
  explicit WithFunctions(const Written& written, std::size_t n = 8) : x(graph.input({3 + n})) {
    scope.define_functions(functions_from(written));
    scope.bind("x", x);
    for (const auto& [name, source] :
         Written{{"a", "x[1]"}, {"b", "x[2]"}, {"c", "x[3]"}, {"z", "x[4:]"}, {"n", "size(z)"}})
      scope.bind(name, (*this)(source));
  }

  Value weighted(const std::string& source) {
    const Value value = (*this)(source);
    return sum(value * graph.constant(value->shape, [](std::size_t i) { return std::sin(i + 1.0); }));
  }

  Numbers somewhere(std::size_t chains) {
    Numbers numbers(x->size * chains);
    for (double& number : numbers) number = 0.2 + 0.6 * stream.uniform();
    return numbers;
  }

  std::string error(const std::string& source) {
    return error_of([&] { (*this)(source); });
  }

  Value x;
};

const Written predators{{"rates(y)", "y .* [a - b * y[2], c * y[1] - 0.7]"},
                        {"k2(y, h)", "rates(y + h / 2 * rates(y))"},
                        {"k3(y, h)", "rates(y + h / 2 * k2(y, h))"},
                        {"k4(y, h)", "rates(y + h * k3(y, h))"},
                        {"advance(y, h)", "y + h / 6 * (rates(y) + 2 * k2(y, h) + 2 * k3(y, h) + k4(y, h))"}};

TEST(UserFunctions, TakeAnyShapeAndSeeTheNamesOfTheirOwnScope) {
  WithFunctions bench({{"f(u, v)", "g(u) - v"}, {"g(u)", "k * u"}, {"step()", "5"}});
  bench.scope.bind("k", bench("10"));
  EXPECT_EQ(bench.numbers("f([1, 2], 3)"), (Numbers{7, 17}));
  EXPECT_EQ(bench.numbers("[f(k, 0) for k in 1:7][[1, 7]]"), (Numbers{10, 70}));
  EXPECT_EQ(bench.numbers("step() + Phi(0)"), Numbers{5.5});
  Scope inner(&bench.scope);
  inner.bind("k", bench("2"));
  inner.define_functions(functions_from({{"g(u)", "0"}}));
  EXPECT_TRUE(compile(Formula("f(k, 0) + g(1)", "here"), inner)->is(20));
}

TEST(UserFunctions, DrawAfreshAtEachCallAndKeepSlipsInSight) {
  WithFunctions bench({{"noise()", "normal_rng(0, 1)"}, {"shift(u, v)", "u + v"}, {"twice(u)", "u - u"}});
  const Numbers drawn = bench.run({}, {bench("[noise() - noise(), twice(noise())]")}, {});
  EXPECT_NE(drawn[0], 0);
  EXPECT_EQ(drawn[1], 0);
  EXPECT_THAT(error_of([&] { fit_move(bench("shift(z, noise())"), {8}); }), HasSubstr("one random number"));
  EXPECT_THAT(bench.error("sum(shift(normal_lpdf(z, a, 1), normal_lpdf(a, 0, 1)))"), HasSubstr("8 times"));
}

TEST(UserFunctions, TellWhatAFormulaReachesThroughThem) {
  const UserFunctions functions =
      functions_from({{"f(u, v)", "g(u) + p"}, {"g(u)", "normal_rng(u, q)"}, {"h(u)", "r"}});
  const Formula formula("scan(f, s, 1:3)", "here");
  EXPECT_THAT(functions.free_names(formula), ::testing::ElementsAre("s", "p", "q"));
  EXPECT_TRUE(functions.draws(formula));
  EXPECT_FALSE(functions.draws(Formula("h(1)", "here")));
}

TEST(UserFunctions, AreRefusedIfMalformedOrRecursive) {
  Written doubling{{"f0(u)", "u"}};
  for (int i = 1; i < 40; ++i)
    doubling.emplace_back(fmt::format("f{}(u)", i), fmt::format("f{0}(f{0}(u))", i - 1));
  for (const auto& [written, message] : std::vector<std::pair<Written, std::string>>{
           {{{"f", "1"}}, "f: a function's key is"},
           {{{"f(", "1"}}, "a function's key is"},
           {{{"f(1)", "1"}}, "a function's key is"},
           {{{"f(a.b)", "1"}}, "a function's key is"},
           {{{"-u", "1"}}, "a function's key is"},
           {{{"f(u, u)", "1"}}, "two arguments named 'u'"},
           {{{"f(u)", "1"}, {"f(u, v)", "2"}}, "already a function f(u)"},
           {{{"scan(u)", "1"}}, "another name"},
           {{{"f(u)", "u ~ normal(0, 1)"}}, "one expression"},
           {{{"f(u)", "u < 1 ? 1 : f(u - 1)"}}, "f -> f"},
           {{{"f(u, v)", "g(u)"}, {"g(u)", "scan(f, u, 1:2)"}}, "f -> g -> f"},
           {doubling, "leads to more than"}}) {
    EXPECT_THAT(error_of([&, &written = written] { functions_from(written); }), HasSubstr(message));
  }
}

TEST(UserFunctions, AndScanSayWhatIsWrongWithACall) {
  WithFunctions bench({{"halve(u)", "u / 2"}, {"pair(u, v)", "[u, v]"}, {"noisy(u, v)", "normal_rng(u, v)"}});
  for (const auto& [source, message] : Written{{"halve(1, 2)", "halve(u) takes 1 argument, not 2"},
                                               {"havle(1)", "'halve'"},
                                               {"halve + 1", "call it, as in halve(u)"},
                                               {"pair(1, z)", "pair(u, v): column 1: mismatched"},
                                               {"pair(1, z)", "(in pair, called at here)"},
                                               {"scan(halve, 1, z)", "function of two arguments"},
                                               {"scan(exp, 1, z)", "function of two arguments"},
                                               {"scan(nothing, 1, z)", "unknown function 'nothing'"},
                                               {"scan(pair(1, 2), 1, z)", "the name of a function"},
                                               {"scan(pair, 1)", "the name of a function"},
                                               {"scan(pair, 1, 2)", "not a scalar"},
                                               {"scan(pair, 1, z)", "its function gives a vector of 2"},
                                               {"scan(noisy, 1, z)", "cannot draw"}})
    EXPECT_THAT(bench.error(source), HasSubstr(message)) << source;
}

TEST(Scan, MatchesClosedForms) {
  WithFunctions bench({{"linear(y, u)", "a * y + u"},
                       {"fibonacci(y, t)", "[y[2], y[1] + y[2]]"},
                       {"times(P, Q)", "P @ Q"},
                       {"keep(y, u)", "y"},
                       {"seven(y, u)", "7"}});
  EXPECT_EQ(bench.numbers("scan(fibonacci, [0, 1], 1:10)[:, 1]"),
            (Numbers{1, 1, 2, 3, 5, 8, 13, 21, 34, 55}));
  EXPECT_EQ(bench.numbers("scan(times, identity_matrix(2), rep_array([[1, 2], [0, 1]], 5))[5]"),
            (Numbers{1, 10, 0, 1}));
  EXPECT_EQ(bench.numbers("scan(fmax, 2, [1, 3, 2, 5])"), (Numbers{2, 3, 3, 5}));
  EXPECT_EQ(bench.numbers("concat(scan(keep, 4, 1:2), scan(seven, 4, [1]))"), (Numbers{4, 4, 7}));
  EXPECT_EQ(bench("scan(fibonacci, [0, 1], 1:0)")->shape, (Shape{0, 2}));

  // y[8] = a^8 b + sum(a^(8 - t) z[t])
  const Numbers at = bench.somewhere(1);
  const auto with_slopes = [&](const std::string& source) {
    const Value value = bench(source);
    return bench.run({bench.x}, {value, gradient(value, {bench.x})[0]}, at);
  };
  EXPECT_THAT(with_slopes("scan(linear, b, z)[8]"), Near(with_slopes("a^8 * b + sum(a^(8 - (1:8)) * z)")));
}

TEST(Scan, RungeKuttaKeepsTheInvariantOfLotkaVolterraToFourthOrder) {
  WithFunctions bench(predators);
  // The start is far from the fixed point, [0.7 / c, a / b], near which the drift would be mere rounding.
  Numbers at{1.5, 0.25, 0.5};
  at.resize(bench.x->size);
  const auto drift = [&](int steps) {
    bench.scope.bind("end",
                     bench(fmt::format("scan(advance, [1, 2], rep_vector(3 / {0}, {0}))[{0}]", steps)));
    const Value change =
        bench("c * (end[1] - 1) - 0.7 * log(end[1]) + b * (end[2] - 2) - a * log(end[2] / 2)");
    return bench.run({bench.x}, {change}, at)[0];
  };
  EXPECT_NEAR(drift(200), 0, 1e-8);
  EXPECT_NEAR(std::log2(drift(100) / drift(200)), 4, 0.2);
}

TEST(Scan, HasTheGradientOfFiniteDifferencesAloneAndInABatch) {
  Written written = predators;
  written.insert(written.end(), {{"grow(y, u)", "y + a * (1 - exp(y)) + b * u"},
                                 {"look_up(y, t)", "sin(a * y) + z[t] * (t > 1 ? z[t - 1] : c)"},
                                 {"by_row(y, u)", "tanh(u @ y) * y + b * u"},
                                 {"forget(y, u)", "a * u"},
                                 {"nested(y, u)", "scan(grow, y, u * z[1:3])[3] / 2"},
                                 {"looped(y, u)", "[cos(y[i] * u + y[1 + i % n]) for i in 1:n]"},
                                 {"guarded(y, u)", "u > 0.5 ? y * sqrt(u - 0.45) : y + a"},
                                 {"spoil(y, t)", "sqrt(y + a * (4 - t) * abs(4 - t))"}});
  for (const std::string source :
       {"scan(grow, c, z)", "scan(grow, 0, z)", "scan(grow, c, 1:5)", "scan(grow, z, [a, b, c])",
        "scan(advance, z[1:2], z / 4)", "scan(look_up, b, 1:n)", "scan(look_up, b, 1:3)",
        "scan(by_row, [a, c], to_matrix(z, 4, 2))", "scan(forget, c, z)", "scan(nested, c, z)",
        "scan(looped, z, [a, b])", "scan(guarded, c, z)", "scan(spoil, c, 1:9)[2:4]",
        "[scan(grow, z[i], i * z / 9) for i in 1:n]", "[scan(look_up, i * c, 1:n)[i] for i in 1:n]",
        "[scan(grow, c, z[i:])[1] for i in 1:n]",
        "[sum(scan(grow, c, z[i] * cos(1:80))) for i in 1 + (1:300) % n]"}) {
    SCOPED_TRACE(source);
    WithFunctions bench(written);
    const Value scalar = bench.weighted(source);
    const Values slopes = gradient(scalar, {bench.x});
    for (const std::size_t chains : {1, 3}) {
      constexpr double h = 1e-6;
      const Numbers at = bench.somewhere(chains);
      const Numbers found = bench.run({bench.x}, slopes, at, chains);
      for (std::size_t i = 0; i < at.size(); ++i) {
        // The differences are of the chain run by itself.
        const auto shifted = [&](double by) {
          Numbers alone;
          for (std::size_t j = i % chains; j < at.size(); j += chains)
            alone.push_back(at[j] + (j == i ? by : 0));
          return bench.run({bench.x}, {scalar}, alone)[0];
        };
        EXPECT_NEAR(found[i], (shifted(h) - shifted(-h)) / (2 * h), 1e-6 * (1 + std::abs(found[i]))) << i;
      }
    }
  }
}

TEST(Scan, TakesNoMoreNodesForALongerSeries) {
  for (const std::string source : {"scan(grow, c, z)", "scan(look_up, c, 1:n)"}) {
    const auto cost = [&](std::size_t n) {
      WithFunctions bench({{"grow(y, u)", "a * sin(y) + b * u"}, {"look_up(y, t)", "grow(y, z[t])"}}, n);
      double work = 0;
      for (const Value node : dependencies(gradient(bench.weighted(source), {bench.x})))
        work += node->operation != nullptr ? node->operation->work : 0;
      return std::pair(bench.graph.size(), work / static_cast<double>(n));
    };
    EXPECT_EQ(cost(100), cost(10'000)) << source;
  }
}

TEST(Scan, TakesNoiseThatIsDrawnOutsideAndKeepsTheAxesOfDraws) {
  WithFunctions bench({{"walk(y, u)", "y + u"}, {"drift(y, u)", "y + speed"}});
  bench.scope.define({{"speed", Formula("normal_rng(0, 1)", "speed")}});
  EXPECT_THAT(bench.run({}, {bench("scan(drift, 0, 1:3) / speed")}, {}), Near({1, 2, 3}));
  bench.scope.bind("draws", with_axes(bench("[[1, 2], [3, 4], [5, 9]]"), {Axis::chain, Axis::draw}));
  EXPECT_EQ(bench.numbers("mean(scan(walk, draws, [1, 10]))"), (Numbers{5, 15}));
}

}  // namespace
}  // namespace mixwell::formula
