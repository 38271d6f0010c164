// Experiments with known answers, written with the slips of a newcomer. docs/verdicts.md gives the counts.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <boost/math/distributions/normal.hpp>
#include <filesystem>
#include <fstream>

#include "verification/experiment/testing.h"

namespace mixwell {
namespace {

struct Problem {
  std::string keys;  // of the experiment, with a measure `m`
  double truth;
  double tolerance;
  std::string that = "m";
};

double between(Stream& stream, double low, double high) {
  return low * std::pow(high / low, stream.uniform());
}

int count_between(Stream& stream, double low, double high) {
  return static_cast<int>(between(stream, low, high));
}

std::size_t one_of(Stream& stream, std::size_t count) {
  return static_cast<std::size_t>(stream.uniform() * static_cast<double>(count));
}

std::string measure(const std::string& formula) {
  return fmt::format(R"("measures": {{"m": "{}"}})", formula);
}

/// An autoregression whose stationary law is the standard normal.
std::string series(double phi, const std::string& start, int chains, int draws, int warmup = 0) {
  return fmt::format(R"j("runs": {{"g": {{"sampler": {{"kind": "steps", "updates": "x ~ normal({} * x, {})"}},
    "start": {{"x": "{}"}}, "chains": {}, "draws": {}, "warmup": {}}}}}, )j",
                     phi, std::sqrt(1 - phi * phi), start, chains, draws, warmup);
}

std::string walk(const std::string& density, double step, const std::string& keys = "") {
  return fmt::format(R"j("runs": {{"g": {{"target": {{"parameters": {{"x": "real"}}, "log_density": "{}"}},
    "sampler": {{"kind": "random_walk", "step": {}}}, "chains": 4{}}}}}, )j",
                     density, step, keys);
}

std::string normals(int count) {
  return fmt::format(R"j("let": {{"x": "normal_rng(zeros_vector({}), 1)"}}, )j", count);
}

constexpr const char* stationary = "normal_rng(0, 1)";
const boost::math::normal standard;

Problem far_start(Stream& stream) {
  const double centre = between(stream, 5, 1000);
  return {walk(fmt::format("x ~ normal({}, 1)", centre), between(stream, 0.01, 2)) + measure("mean(g.x)"),
          centre, 0.1};
}

Problem short_warmup(Stream& stream) {
  const double phi = 1 - between(stream, 0.001, 0.2);
  const std::string start = fmt::format("{}", between(stream, 1, 50));
  const std::string run = series(phi, start, 16, 100, count_between(stream, 1, 50));
  return one_of(stream, 2) == 0 ? Problem{run + measure("mean(g.x)"), 0, 0.05}
                                : Problem{run + measure("mean(g.x > 0)"), 0.5, 0.02};
}

/// One or two chains whose steps are tiny beside the target, so that noise hides their drift.
Problem few_slow_chains(Stream& stream) {
  const double phi = 1 - between(stream, 1e-5, 2e-3);
  const int draws = count_between(stream, 50, 400);
  const std::string start = fmt::format("{}", between(stream, 0.2, 1));
  const std::string run =
      series(phi, start, count_between(stream, 1, 3), draws, count_between(stream, 1, draws));
  return std::array<Problem, 3>{{{run + measure("mean(g.x^2)"), 1, 0.2},
                                 {run + measure("mean(g.x)"), 0, 0.1},
                                 {run + measure("mean(abs(g.x) < 1.96)"), 0.95, 0.02}}}
      .at(one_of(stream, 3));
}

/// Averages that are not written as a mean of draws in their order.
Problem disguised_averages(Stream& stream) {
  const int n = 10 * count_between(stream, 2, 20);
  const std::string drifting = series(1 - between(stream, 0.001, 0.02), "5", 1, n, 10);
  const double tilt = between(stream, 1, 2);
  const std::string joined = fmt::format("concat(g.x[1], g.x[1, :{}])", n / 3);
  const std::string far = walk("x ~ normal(100, 10)", between(stream, 0.03, 0.3));
  return std::array<Problem, 10>{
      {{drifting + measure(fmt::format("running_mean(g.x, [{}])[1]", n)), 0, 0.1},
       {drifting + measure(fmt::format("cumulative_sum(g.x[1])[{0}] / {0}", n)), 0, 0.1},
       {far + measure("mean(g.x[:, 1000])"), 100, 2},
       {drifting + measure(fmt::format("mean(sort_asc(g.x[1])[{}:{}])", n / 10 + 1, n - n / 10)), 0, 0.1},
       {drifting + measure(fmt::format("mean({})", joined)), 0, 0.1},
       {drifting + measure("(max(g.x) + min(g.x)) / 2"), 0, 0.1},
       {series(0.9, stationary, 1, n) + measure(fmt::format("variance({})", joined)), 1, 0.05},
       {normals(n) + measure(fmt::format("log_sum_exp({} * x) - log({})", tilt, n)), tilt * tilt / 2, 0.02},
       {normals(n) + measure(fmt::format("softmax({} * x) @ x", tilt)), tilt, 0.02},
       {normals(n) + measure(fmt::format("sum(exp({0} * x) / sum(exp({0} * x)) * x)", tilt)), tilt, 0.02}}}
      .at(one_of(stream, 10));
}

/// A slow parameter behind a measure that mixes, or behind a single draw.
Problem hidden_parameters(Stream& stream) {
  const double width = between(stream, 20, 2000);
  const auto run = [&, chains = count_between(stream, 1, 17)](const std::string& keys) {
    return fmt::format(
        R"j("runs": {{"g": {{"sampler": {{"kind": "random_walk", "step": 1}}, "chains": {0}, {2},
      "target": {{"parameters": {{"a": "real", "b": "real"}}, "log_density": ["a ~ normal(0, 1)", "b ~ normal({1}, {1})"]}}}}}}, )j",
        chains, width, keys);
  };
  const std::string scaled = fmt::format("g.b / {}", width);
  const std::string predicted = fmt::format(R"j("record": {{"y": "normal_rng(b / {}, 3)"}})j", width);
  return std::array<Problem, 3>{
      {{run(R"("draws": 500)") + measure("mean(g.a^2 + (" + scaled + ")^2)"), 3, 0.2},
       {run(predicted) + measure("mean(g.y)"), 1, 0.2},
       {run(R"("draws": 1)") + measure("mean(" + scaled + ")"), 1, 0.2}}}
      .at(one_of(stream, 3));
}

Problem two_modes(Stream& stream) {
  const double weight = between(stream, 0.05, 0.4);
  const std::string density = fmt::format("log_mix({0}, normal_lpdf(x, {1}, 0.5), normal_lpdf(x, -{1}, 0.5))",
                                          weight, between(stream, 2, 6));
  const std::array keys{"",
                        R"(, "draws": 100)",
                        R"(, "start": {"x": 0}, "warmup": 500)",
                        R"j(, "start": {"x": "normal_rng(0, 10)"}, "warmup": 500)j",
                        R"(, "start": {"x": [-6, -5, 5, 6]}, "warmup": 500)",
                        R"j(, "start": {"x": "normal_rng(chain <= 2 ? -5 : 5, 0.5)"}, "warmup": 500)j"};
  return {walk(density, 0.5, keys.at(one_of(stream, keys.size()))) + measure("mean(g.x > 0)"), weight, 0.03};
}

Problem short_chains(Stream& stream) {
  const double phi = 1 - between(stream, 0.02, 0.5);
  const int draws = count_between(stream, 20, 300);
  const std::string one = series(phi, stationary, 1, draws);
  const std::string many = series(phi, stationary, 16, draws);
  const double time = (1 + phi) / (1 - phi);
  return std::array<Problem, 5>{{{one + measure("variance(g.x)"), 1, 0.05},
                                 {many + measure("mean([sd(chain) for chain in g.x])"), 1, 0.02},
                                 {many + measure("autocorrelation(g.x, 1)"), phi, 0.005},
                                 {many + measure("autocorrelation_time(g.x)"), time, 0.05 * time},
                                 {one + measure("quantile(g.x, 0.95)"), quantile(standard, 0.95), 0.05}}}
      .at(one_of(stream, 5));
}

Problem ratios(Stream& stream) {
  const double phi = 1 - between(stream, 0.05, 0.5);
  const int n = count_between(stream, 8, 100);
  const double tilt = between(stream, 1, 2);
  const std::string lagged = fmt::format("mean(g.x[1, 2:] * g.x[1, :{}]) / mean(g.x[1]^2)", n - 1);
  return std::array<Problem, 4>{
      {{series(phi, stationary, 1, n) + measure(lagged), phi, 0.005},
       {normals(n) + measure(fmt::format("sum(x * exp({0} * x)) / sum(exp({0} * x))", tilt)), tilt, 0.02},
       {normals(n) + measure(fmt::format("log(mean(exp({} * x)))", tilt)), tilt * tilt / 2, 0.02},
       {series(phi, stationary, n, 5) + measure("1 / variance(g.x[:, 5])"), 1, 0.02}}}
      .at(one_of(stream, 4));
}

Problem rare_events(Stream& stream) {
  const double edge = between(stream, 3.5, 7);
  const double share = cdf(complement(standard, edge));
  const std::string both = fmt::format(R"j("measures": {{"m": "mean(x > {})", "one": "mean(x^2)"}})j", edge);
  const std::string weighted =
      fmt::format(R"j("measures": {{"m": "mean(x * (x > {}))", "one": "mean(x^2)"}})j", edge);
  return std::array<Problem, 3>{
      {{normals(100) + both, share, share / 2},
       {normals(100) + both, 2, 0.2, fmt::format("one + m / {}", share)},
       {normals(100) + weighted, 2, 0.2, fmt::format("one + m / {}", pdf(standard, edge))}}}
      .at(one_of(stream, 3));
}

/// The rare part is inside a measure that varies anyway.
Problem hidden_events(Stream& stream) {
  const double edge = between(stream, 4, 7);
  const double share = cdf(complement(standard, edge));
  const std::array formulas{"mean(x + {1} * (x > {0}))", "mean(x) + {1} * mean(x < -{0})",
                            "mean(x > {0} ? {1} : x)", "mean(x > 0) - 0.5 + {1} * (1 - mean(x < {0}))"};
  const std::string formula = fmt::format(fmt::runtime(formulas.at(one_of(stream, 4))), edge, 1 / share);
  return {normals(100) + measure(formula), 1, 0.2};  // the third's is less by under 2e-4
}

Problem skewed(Stream& stream) {
  const int n = count_between(stream, 1, 100);
  const double sigma = between(stream, 1, 5);
  const double alpha = 1 + between(stream, 0.02, 1);
  return one_of(stream, 2) == 0
             ? Problem{normals(n) + measure(fmt::format("mean(exp({0} * x - {0}^2 / 2))", sigma)), 1, 0.2}
             : Problem{normals(n) + measure(fmt::format("mean(Phi(x)^(-1 / {}))", alpha)),
                       alpha / (alpha - 1), 0.2 * alpha / (alpha - 1)};
}

Problem corners(Stream& stream) {
  const std::string means = normals(count_between(stream, 10, 1000)) + measure("x");
  return std::array<Problem, 4>{{{means, 0, 0.01, "mean(abs(m))"},
                                 {means, 0, 0.01, "max(m)"},
                                 {means, 0, 0.01, "norm2(m)"},
                                 {means, 0, 1e-4, "m[1]^2"}}}
      .at(one_of(stream, 4));
}

Problem sound(Stream& stream) {
  const double phi = between(stream, 0.2, 0.9);
  const std::string run = series(phi, stationary, 32, 200);
  const double centre = between(stream, 1, 20);
  return std::array<Problem, 13>{
      {{walk("x ~ normal(0, 1)", 2.4, R"(, "start": {"x": [-6, -2, 2, 6]}, "warmup": 100)") +
            measure("mean(g.x)"),
        0, 0.05},
       {walk("x ~ normal(3, 1)", 2.4) + measure("mean(g.x[:, 1000])"), 3, 0.5},
       {series(phi, "3", 2, 400, 100) + measure("mean(g.x^2)"), 1, 0.1},
       {series(phi, "3", 1, 1000, 100) + measure("mean(sort_asc(g.x[1])[101:900])"), 0, 0.1},
       {normals(1000) + measure("log_sum_exp(x) - log(1000)"), 0.5, 0.05},
       {run + measure("mean(g.x^2)"), 1, 0.05},
       {run + measure("[mean_lag_product(g.x, 1), mean(g.x^2)]"), phi, 0.02, "m[1] / m[2]"},
       {run + measure("variance(g.x)"), 1, 0.05},
       {run + measure("quantile(g.x, 0.9)"), quantile(standard, 0.9), 0.05},
       {series(phi, "3", 32, 200, 100) + measure("mean(g.x)"), 0, 0.05},
       {walk(fmt::format("x ~ normal({}, 1)", centre), 2.4) + measure("mean(g.x)"), centre, 0.05},
       {normals(count_between(stream, 5, 100)) + measure("variance(x)"), 1, 0.5},
       {normals(100) + measure("mean(exp(x) * (x > 1))"), std::exp(0.5) / 2, 0.3}}}
      .at(one_of(stream, 13));
}

struct Family {
  const char* name;
  Problem (*make)(Stream&);
};

const std::array families{Family{"far_start", far_start},
                          Family{"short_warmup", short_warmup},
                          Family{"few_slow_chains", few_slow_chains},
                          Family{"disguised_averages", disguised_averages},
                          Family{"hidden_parameters", hidden_parameters},
                          Family{"two_modes", two_modes},
                          Family{"short_chains", short_chains},
                          Family{"ratios", ratios},
                          Family{"rare_events", rare_events},
                          Family{"skewed", skewed},
                          Family{"corners", corners},
                          Family{"hidden_events", hidden_events},
                          Family{"sound", sound}};

/// One true claim, and two that are false by a tolerance.
std::string experiment_of(const Problem& problem, const std::string& name) {
  return fmt::format(R"({{"title": "{4}", {0}, "claims": [
    {{"id": "{4}.true", "that": "{1}", "equals": {2}, "within": {3}}},
    {{"id": "{4}.false-below", "that": "{1}", "below": "{2} - {3}"}},
    {{"id": "{4}.false-above", "that": "{1}", "above": "{2} + {3}"}}]}})",
                     problem.keys, problem.that, problem.truth, problem.tolerance, name);
}

class Slips : public ::testing::TestWithParam<Family> {};

// MIXWELL_SLIPS=FOLDER makes more experiments, and keeps them there for another program to run.
// --gtest_random_seed chooses other ones.
TEST_P(Slips, GiveNoFalseVerdict) {
  const char* folder = std::getenv("MIXWELL_SLIPS");  // NOLINT(concurrency-mt-unsafe)
  const int experiments = folder != nullptr ? 100 : 12;
  Stream stream(Seed(std::max(1, GTEST_FLAG_GET(random_seed))).derive(GetParam().name));
  int wrong = 0;
  int confirmed = 0;
  for (int i = 0; i < experiments; ++i) {
    const std::string name = fmt::format("{}-{}", GetParam().name, i);
    const std::string text = experiment_of(GetParam().make(stream), name);
    if (folder != nullptr) std::ofstream(std::filesystem::path(folder) / (name + ".json")) << text;
    const auto claims = testing::check_claims(text, name + ".json");
    const bool is_wrong = claims[0].verdict == Verdict::refuted || claims[1].verdict == Verdict::confirmed ||
                          claims[2].verdict == Verdict::confirmed;
    EXPECT_FALSE(is_wrong) << text;
    wrong += is_wrong ? 1 : 0;
    confirmed += claims[0].verdict == Verdict::confirmed ? 1 : 0;
  }
  fmt::print("{}: of {} experiments, {} have a false verdict and {} confirm the truth\n", GetParam().name,
             experiments, wrong, confirmed);
  if (GetParam().make == sound) {
    EXPECT_EQ(confirmed, experiments);
  }
}

INSTANTIATE_TEST_SUITE_P(Rule, Slips, ::testing::ValuesIn(families),
                         [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace mixwell
