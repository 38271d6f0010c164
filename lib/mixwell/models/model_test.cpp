#include "mixwell/models/model.h"

#include <cmath>

#include "mixwell/formula/operations/gradient.h"
#include "mixwell/formula/testing.h"
#include "mixwell/models/library.h"

namespace mixwell::models {
namespace {

using namespace testing;

NamedFormulas named(const std::vector<std::pair<std::string, std::string>>& texts) {
  NamedFormulas formulas;
  for (const auto& [name, text] : texts) formulas.push_back({name, Formula(text, name)});
  return formulas;
}

Value declared_density(const Model& model) {
  return model.density(model.parameter_indices(), Model::Scale::declared).log_density;
}

TEST(Model, EveryTypeInvertsAndHasTheJacobianOfItsMap) {
  for (const std::string type :
       {"real[2]", "positive", "positive[2, 2]", "interval(-1, 2)[2]", "interval(0, 1 - a)",
        "interval(-3, 3)", "interval(-2, a)", "interval(-2, 1)[2]", "interval(a, inf)", "interval(-inf, a)",
        "interval([0, 1], [1, 5])[2]", "ordered[3]", "ordered[1]", "positive_ordered[3]", "simplex[4]",
        "cholesky_factor_corr[2]", "cholesky_factor_corr[4]"}) {
    SCOPED_TRACE(type);
    Bench bench;
    // The parameter that an end depends on comes second, since the order must not matter.
    const Model model({named({{"x", type}, {"a", "interval(0, 1)"}}), {}, {Formula(0.0)}}, bench.scope);
    const Model::Density density = model.density({0, 1});
    const std::size_t size = density.free[0]->size + 1;
    Numbers free(size);
    bench.stream.fill(Variate::normal, free);
    const Numbers state = bench.run(density.free, density.declared, free);
    EXPECT_THAT(bench.run(model.inputs(), density.unconstrained, state), Near(free));
    EXPECT_EQ(bench.run(model.inputs(), {declared_density(model)}, state), Numbers{0});

    // The last part of a simplex follows from the others, as does a correlation factor's diagonal.
    const Value x = type.starts_with("cholesky") ? formula::call("_below_diagonal", {density.declared[0]})
                                                 : density.declared[0];
    Values rows;
    for (std::size_t i = 0; i < size; ++i) {
      const Value declared = i + 1 < size ? view(x, i, {}) : density.declared[1];
      rows.push_back(join(bench.graph, formula::gradient(declared, density.free)));
    }
    const Value expected = formula::call("log_determinant", {stack(bench.graph, rows)});
    EXPECT_THAT(bench.run(density.free, {density.log_density}, free),
                Near(bench.run(density.free, {expected}, free)));
  }
}

struct OfType : Bench {
  explicit OfType(const std::string& type, const std::string& term = "0")
      : model({named({{"x", type}}), {}, {Formula(term, "")}}, scope), density(model.density({0})) {}

  Numbers constrain(const Numbers& free) { return run(density.free, density.declared, free); }
  Numbers unconstrain(const Numbers& state) { return run(model.inputs(), density.unconstrained, state); }

  Model model;
  Model::Density density;
};

TEST(Model, LargeTypesGoThereAndBackFromADispersedStart) {
  for (const std::string type : {"cholesky_factor_corr[40]", "cholesky_factor_corr[400]", "simplex[20000]",
                                 "ordered[5000]", "positive_ordered[5000]"}) {
    OfType bench(type);
    Numbers free(bench.density.free[0]->size);
    for (double& each : free) each = 4 * bench.stream.uniform() - 2;
    const Numbers back = bench.unconstrain(bench.constrain(free));
    EXPECT_TRUE(std::ranges::equal(free, back, [](double a, double b) { return std::abs(a - b) < 1e-9; }))
        << type;
  }
}

TEST(Model, TinyAndHugeValuesGoThereAndBack) {
  const std::vector<std::pair<std::string, Numbers>> table{
      {"positive[2]", {1e-300, 1e300}},
      {"interval(0, 1)[2]", {1e-300, 1 - 1e-15}},
      {"interval(-1, 0)", {-1e-300}},
      {"interval(-1e300, 1)", {0.5}},
      {"interval(-1e308, 1e308)[3]", {1e5, -3e20, 9e307}},
      {"simplex[4]", {1e-300, 1, 1e-200, 1e-305}},
      {"positive_ordered[3]", {1e-300, 1, 1e300}},
      {"cholesky_factor_corr[3]", {1, 1, -1, 0, 1e-200, 1e-100, 0, 0, 1e-250}}};
  for (const auto& [type, state] : table) {
    OfType bench(type);
    const Numbers back = bench.constrain(bench.unconstrain(state));
    for (std::size_t i = 0; i < state.size(); ++i)
      EXPECT_NEAR(back[i], state[i], 1e-11 * std::abs(state[i])) << type;
  }
}

TEST(Model, AStateThatRoundsToAnEndStaysInsideItsType) {
  for (const std::string type :
       {"positive[2]", "interval(0, 1)[2]", "interval(-1, 1)[2]", "interval(-3, 1)[2]", "interval(5, inf)[2]",
        "interval(-inf, 5)[2]", "ordered[3]", "positive_ordered[3]", "simplex[4]",
        "cholesky_factor_corr[3]"}) {
    for (const double far : {-900, -50, 50, 700}) {
      OfType bench(type);
      const Numbers state = bench.constrain(Numbers(bench.density.free[0]->size, far));
      const Numbers checks =
          bench.run(bench.model.inputs(),
                    {declared_density(bench.model), bench.model.log_density_with_jacobians()}, state);
      EXPECT_TRUE(checks[0] == 0 && std::isfinite(checks[1])) << type << " at " << far;
    }
  }
}

TEST(Model, DeclaredValuesOutsideTheirTypeHaveNoDensity) {
  const std::vector<std::pair<std::string, Numbers>> table{{"positive", {0}},
                                                           {"interval(0, 1)", {1.5}},
                                                           {"integer", {0.5}},
                                                           {"ordered[2]", {2, 1}},
                                                           {"positive_ordered[2]", {-1, 1}},
                                                           {"simplex[2]", {0.5, 0.6}},
                                                           {"cholesky_factor_corr[2]", {1, 0.5, 0, 0.5}},
                                                           {"cholesky_factor_corr[2]", {0.8, 0, 0.6, 1}}};
  for (const auto& [type, state] : table) {
    Bench bench;
    const Model model({named({{"x", type}}), {}, {Formula(0.0)}}, bench.scope);
    EXPECT_EQ(bench.run(model.inputs(), {declared_density(model)}, state)[0], -INFINITY) << type;
  }
}

TEST(Model, SumsEachTermOverItsElements) {
  Bench bench;
  const Model model({named({{"x", "real[n]"}}),
                     named({{"n", "3"}, {"twice", "2 * x"}}),
                     {Formula("twice ~ normal(0, 2)", ""), Formula("x + 1", ""), Formula("1", "")}},
                    bench.scope);
  const double normals = -14.0 / 2 - 3 * std::log(2 * std::sqrt(2 * M_PI));
  EXPECT_THAT(bench.run(model.inputs(), {declared_density(model)}, {1, 2, 3}), Near({normals + 9 + 1}));
}

TEST(Model, ABlockSeesEveryChangeThatItMakesToTheDensity) {
  Bench bench;
  const Model model(
      {named({{"a", "positive"}, {"b", "interval(0, a)"}, {"c", "real"}, {"d", "real"}}),
       named({{"both", "c + d"}}),
       {Formula("a ~ exponential(1)", ""), Formula("both ~ normal(b, 1)", ""), Formula("-d^4", "")}},
      bench.scope);
  const Numbers before{2, 1, 0.3, -0.4};
  const auto change = [&](Value density, std::size_t i, double value) {
    Numbers after = before;
    after[i] = value;
    return bench.run(model.inputs(), {density}, after)[0] - bench.run(model.inputs(), {density}, before)[0];
  };
  for (std::size_t i = 0; i < before.size(); ++i) {
    // The second leaves b above a, or a below b, though no term has both.
    for (const double value : {1.5, i == 0 ? 0.5 : 3}) {
      EXPECT_THAT(change(model.density({i}, Model::Scale::declared).log_density, i, value),
                  ::testing::DoubleNear(change(declared_density(model), i, value), 1e-13))
          << i << " to " << value;
    }
  }
}

TEST(Model, ABlockCostsTheSameHoweverManyOthersThereAre) {
  const auto size_of_a_block = [](int count) {
    ModelDefinition definition;
    for (int i = 0; i < count; ++i) {
      definition.parameters.push_back({fmt::format("x{}", i), Formula("real", "")});
      definition.log_density.emplace_back(fmt::format("x{} ~ normal(x{} / 2, 1)", i, (i + 1) % count), "");
    }
    Bench bench;
    const Model model(std::move(definition), bench.scope);
    const Model::Density block = model.density({5});
    return std::pair(formula::dependencies({block.log_density}).size(),
                     model.inputs_for({block.log_density}, block.free).size());
  };
  EXPECT_EQ(size_of_a_block(300), size_of_a_block(10));
}

TEST(Library, FunctionsHaveTheValuesWorkedOutByHand) {
  const std::vector<std::pair<std::string, Numbers>> table{
      {"concat(classes(walk), periods(walk), recurrent(walk))", {1, 2, 2, 3, 1, 2, 2, 1, 1, 0, 0, 1}},
      {"[irreducible(walk), period(ring), reversible(ring), second_eigenvalue_modulus(ring)]", {0, 3, 0, 1}},
      {"stationary_laws(walk)", {1, 0, 0, 0, 0, 0, 0, 1}},
      {"concat(absorption_times(walk), absorption_probabilities(walk)[2])", {0, 2, 2, 0, 2.0 / 3, 1.0 / 3}},
      {"concat(hitting_times(ring, 1), hitting_probabilities(walk, [4]), return_times(ring))",
       {0, 2, 1, 0, 1.0 / 3, 2.0 / 3, 1, 3, 3, 3}},
      {"complex_eigenvalues(ring)", {1, 0, -0.5, std::sqrt(0.75), -0.5, -std::sqrt(0.75)}},
      {"distribution_after([[0.8, 0.2], [0.4, 0.6]], 1, 0:2)[:, 2]", {0, 0.2, 0.28}},
      {"distance_to_stationarity([[0.8, 0.2], [0.4, 0.6]], 1, [2, 0, 1])", {0.16 / 3, 1.0 / 3, 0.4 / 3}},
      {"concat(google_matrix(ring, 0.7)[1], pagerank(ring, 0.7))",
       {0.1, 0.8, 0.1, 1.0 / 3, 1.0 / 3, 1.0 / 3}},
      {"stationary([[0.333, 0.666], [0.666, 0.333]])", {0.5, 0.5}},
      // The chains (1, 2, 3, 4) and (3, 4, 5, 6), and the same doubled as a second variable.
      {"variance_parts([[[x, 2 * x] for x in c] for c in [1:4, 3:6]])", {5.0 / 3, 20.0 / 3, 8, 32, 3.25, 13}},
      {"concat(autocorrelation([1, -1, 1, -1], 0:2), ranks([1, 1, 2]), quantile([[1, 2], [3, 5]], [0.5, 1]))",
       {1, -0.75, 0.5, 1.5, 1.5, 3, 2.5, 5}},
      {"concat(mean_lag_product([[1, 2, 3], [0, 1, 0]], 0:2), long_run_variance([1, 2, 3], 1))",
       {2.5, 2, 1.5, 2 * (3 + 10) / 2.0 - 14.0 / 3}},
      {"rank_histogram([[1, 2, 3, 7], [4, 5, 6, 8]], 2)", {1.5, 0.5, 0.5, 1.5}},
      {"integrated_time([[0.8, 0.2], [0.4, 0.6]], [2, 1] / 3, [5, 7])", {1.4 / 0.6}},
      {"peak(1:9, max(0, 9 - ((1:9) - 4.25)^2))", {4.25}},
  };
  Bench bench(library_functions());
  bench.scope.define(named({{"ring", "[[0, 1, 0], [0, 0, 1], [1, 0, 0]]"},
                            {"walk", "[[2, 0, 0, 0], [1, 0, 1, 0], [0, 1, 0, 1], [0, 0, 0, 2]] / 2"}}));
  for (const auto& [source, expected] : table) EXPECT_THAT(bench.numbers(source), Near(expected)) << source;
  EXPECT_EQ(bench.run({}, {bench("path_rng(ring, 1, 4)")}, {}), (Numbers{2, 3, 1, 2}));
  EXPECT_THAT(bench.graph.remarks(), ::testing::SizeIs(1));
  EXPECT_THAT(error_of([&] { bench("eigenvalues(ring)"); }), ::testing::HasSubstr("complex"));
}

}  // namespace
}  // namespace mixwell::models
