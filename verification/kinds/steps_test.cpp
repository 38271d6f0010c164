#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "verification/kinds/sampler_argument.h"
#include "verification/kinds/testing.h"

namespace mixwell {
namespace {

using namespace testing;
using ::testing::DoubleEq;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// With settings, as a command line gives them.
std::string example(const std::string& name, const std::string& settings = "") {
  return read_sampler(MIXWELL_SOURCE_DIR "/examples/samplers/" + name + ".json" + settings, "--sampler")
      .json()
      .dump();
}

std::string steps_of(const std::string& updates, const std::string& keys = "") {
  return R"({"kind": "steps", )" + keys + (keys.empty() ? "" : ", ") + R"("updates": [)" + updates + "]}";
}

/// `values` are independent. Their mean must lie within 4 standard errors of `expected`.
void expect_mean(const Numbers& values, double expected) {
  const double centre = mean(values);
  double squares = 0;
  for (const double value : values) squares += (value - centre) * (value - centre);
  const auto count = static_cast<double>(values.size());
  EXPECT_NEAR(centre, expected, 4 * std::sqrt(squares / (count - 1) / count));
}

template <class Function>
Numbers combined(const Numbers& a, const Numbers& b, Function function) {
  Numbers result;
  std::ranges::transform(a, b, std::back_inserter(result), function);
  return result;
}

const std::array all_examples{"persistent-hmc", "hmc", "elliptical-slice", "adaptive-metropolis", "stretch"};

TEST(Steps, FunctionsSeeTheSettingsAndTheTargetAndAreCharged) {
  const auto metropolis = [](const std::string& proposal, const std::string& gain,
                             const std::string& functions) {
    const std::string accept =
        R"j({"if": "log(uniform_rng(0, 1)) < )j" + gain + R"j(", "then": "position = y"})j";
    return Sampling(normal,
                    steps_of("\"y = " + proposal + "\", " + accept, R"("settings": {"s": 2})" + functions),
                    {.chains = 3, .draws = 20});
  };
  Sampling plain = metropolis("normal_rng(position, s)", "log_density(y) - log_density(position)", "");
  Sampling written = metropolis("near(position)", "gain(y)", R"j(, "functions": {
      "near(q)": "normal_rng(q, s)", "gain(q)": "log_density(q) - log_density(position)"})j");
  for (const char* name : {"x", "evaluations"}) EXPECT_EQ(written[name], plain[name]) << name;
  EXPECT_GT(mean(written["evaluations"]), 0);
}

// With u = (log a - 1) / 0.5 and v = b - 2 log a, the two are independent standard normals.
TEST(Steps, ExamplesReachAConstrainedTarget) {
  for (const char* name : all_examples) {
    SCOPED_TRACE(name);
    Sampling run(constrained, example(name), {.chains = 2000, .warmup = 200, .draws = 1, .thin = 100});
    const Numbers u = combined(run["a"], run["a"], [](double a, double) { return (std::log(a) - 1) / 0.5; });
    const Numbers v = combined(run["a"], run["b"], [](double a, double b) { return b - 2 * std::log(a); });
    expect_mean(u, 0);
    expect_mean(v, 0);
    expect_mean(combined(u, u, std::multiplies{}), 1);
    expect_mean(combined(v, v, std::multiplies{}), 1);
    expect_mean(combined(u, v, std::multiplies{}), 0);
  }
}

TEST(Steps, ExamplesDoNotMindWhatTheTargetCallsItsParameters) {
  const auto model = [](const std::string& first, const std::string& second) {
    return fmt::format(
        R"j({{"parameters": {{"{0}": "positive", "{1}": "real"}}, "log_density": ["{0} ~ gamma(3, 1)", "{1} ~ normal({0}, 1)"]}})j",
        first, second);
  };
  const models::Lengths lengths{.chains = 8, .warmup = 20, .draws = 20};
  for (const char* name : all_examples) {
    const Numbers expected = Sampling(model("u", "w"), example(name), lengths)["w"];
    for (const auto& [first, second] :
         {std::pair("position", "y"), {"p", "gain"}, {"pi", "t"}, {"scale", "warming_up"}})
      EXPECT_EQ(Sampling(model(first, second), example(name), lengths)[second], expected) << name << first;
  }
}

TEST(Steps, LeaveAParameterCalledPositionToAFileThatNeverAsksTheTarget) {
  Sampling run(R"j({"parameters": {"position": "positive"}, "log_density": "-position"})j",
               steps_of(R"("position = 3")"), {});
  EXPECT_THAT(run["position"], ElementsAre(3));
}

// An exact flow turns (x, p) round the origin of a standard normal. Fresh momenta would give cos(eps)^t.
TEST(Steps, KeepStateBetweenIterations) {
  Sampling run(R"j({"parameters": {"x": "real"}, "log_density": "x ~ normal(0, 1)"})j",
               example("persistent-hmc", ":keep=0.9999999:eps=0.01"),
               {.chains = 4000, .draws = 1, .thin = 200}, R"({"x": 1})");
  expect_mean(run["x"], std::cos(2));
}

TEST(Steps, DrawStateAtEachStartAndFreezeWhatIsTuned) {
  Sampling run(normal,
               steps_of(R"j("n = n + 1", "k = k + 1", "position = [n, k + 100 * warming_up]")j",
                        R"("state": {"n": 10}, "tuned": {"k": 0})"),
               {.warmup = 3, .draws = 4, .restart = 2});
  EXPECT_THAT(run["x"], ElementsAre(11, 12, 11, 12, 3, 3, 3, 3));
  EXPECT_THAT(run["tuned_k"], Each(3));
  EXPECT_TRUE(run.sampler().has_state && run.sampler().has_tuned);
  Sampling counting(normal, steps_of(R"("n = n + warming_up", "position = [n, n]")", R"("state": {"n": 0})"),
                    {.warmup = 3, .draws = 2});
  EXPECT_THAT(counting["x"], Each(3));
}

TEST(Steps, AdaptiveMetropolisLearnsItsAcceptanceOnABadlyScaledTarget) {
  Sampling run(R"j({"parameters": {"x": "real[2]"}, "log_density": "x ~ normal(0, [0.01, 100])"})j",
               example("adaptive-metropolis", ":acceptance=0.35"),
               {.chains = 64, .warmup = 4000, .draws = 500});
  EXPECT_NEAR(mean(run["accepted"]), 0.35, 0.02);
  const Numbers x = run["x"];
  const Numbers wide(x.begin() + std::ssize(x) / 2, x.end());
  EXPECT_NEAR(mean(combined(wide, wide, std::multiplies{})), 1e4, 1e3);
}

TEST(Steps, CostWhatTheKernelsOfTheSameAlgorithmsDo) {
  const models::Lengths lengths{.chains = 24, .warmup = 1, .draws = 30};
  for (const std::string& model : {normal, constrained}) {
    Sampling hmc(model, example("hmc", ":step=0.5:leapfrogs=7"), lengths);
    EXPECT_THAT(hmc["gradients"], Each(7));
    EXPECT_THAT(hmc["evaluations"], Each(7));
    EXPECT_THAT(hmc["warmup_evaluations"], Each(8));
    EXPECT_LT(mean(hmc["accepted"]), 1);
    for (const char* name : {"adaptive-metropolis", "stretch"}) {
      Sampling walk(model, example(name), lengths);
      EXPECT_THAT(walk["gradients"], Each(0));
      EXPECT_THAT(walk["evaluations"], Each(1));
    }
  }
}

// In a batch, some chains accept and others do not, and each must be given the values of its own point.
TEST(Steps, RememberOnlyWhatTheTargetWouldGiveAgain) {
  const std::string check = R"j(
      "wrong = wrong + (abs(log_density(position) - log_density(known, position)) > 1e-12)",
      "y = normal_rng(position / 2, 1)",
      {"if": "uniform_rng(0, 1) < 0.5", "then": "a = log_density(y)"},
      {"if": "uniform_rng(0, 1) < 0.5", "then": "y = leapfrog(position, y, 0.1, discrete_range_rng(1, 3))[1]"},
      {"if": "uniform_rng(0, 1) < 0.5", "then": "wrong = wrong + any(abs(grad(y) - grad(known, y)) > 1e-12)"},
      {"if": "uniform_rng(0, 1) < 0.5", "then": "position = y", "else": {"if": "y[1] > 0", "then": "position[2] = y[1]"}},
      {"if": "uniform_rng(0, 1) < 0.5", "then": "wrong = wrong + any(abs(grad(position) - grad(known, position)) > 1e-12)"},
      {"if": "position[1] > 1", "then": {"kind": "steps", "updates": "x = [0, 0]"}})j";
  const std::string in_batches = check.substr(0, check.rfind(",\n"));
  for (const std::string& updates : {check, in_batches}) {
    Sampling run(normal, steps_of(updates), {.chains = 16, .draws = 1, .thin = 40}, R"({"wrong": 0})");
    EXPECT_THAT(run["wrong"], Each(0));
  }
}

// The first element of x says how far each chain goes.
TEST(Steps, ChargeEachChainForWhatItReaches) {
  const std::string draw =
      R"j("position = [discrete_range_rng(0, 4), normal_rng(0, 1)]", "n = position[1]", )j";
  for (
      const std::string& updates : {
          draw + R"j({"for": "i in 1:n", "do": "g = grad(position + i)"})j",
          draw + R"j({"while": "n > 0", "do": ["g = grad(known, position)", "n = n - 1"]})j",
          draw +
              R"j({"if": "n > 0", "then": [{"if": "n > 1", "then": "end = leapfrog(position, position, 0.1, n - 1)",
                                                "else": "g = grad(position)"}]})j",
          draw + R"j({"if": "n > 1", "then": "end = leapfrog(known, position, position, 0.1, n - 1)"},
                      {"if": "n == 1", "then": {"kind": "steps", "updates": "g = grad(position)"}})j",
      }) {
    Sampling run(normal, steps_of(updates), {.chains = 50, .draws = 4});
    Numbers counts = run["x"];
    counts.resize(200);
    EXPECT_EQ(run["gradients"], counts) << updates;
  }
}

TEST(Steps, ChargeANamedTargetHoweverItIsReached) {
  const models::Lengths lengths{.chains = 9, .warmup = 1, .draws = 2};
  Sampling drift(normal,
                 R"j({"kind": "metropolis_hastings", "proposal": "x ~ normal(x + grad(known, x) / 2, 1)"})j",
                 lengths);
  EXPECT_THAT(drift["gradients"], Each(2));
  Sampling gibbs(normal, R"j({"kind": "gibbs", "updates": "x ~ normal(tanh(log_density(known, x)), 1)"})j",
                 lengths);
  EXPECT_THAT(gibbs["evaluations"], Each(1));
  Sampling path(normal, steps_of(R"j("x = leapfrog_path(known, x, x, 0.1, 5)[6, 1]")j"), lengths);
  EXPECT_THAT(path["gradients"], Each(6));
  Sampling prepared(normal, R"j({"kind": "random_walk", "step": "norm2(grad(known, [1, 1]))"})j", lengths);
  EXPECT_THAT(prepared["warmup_gradients"], Each(1));
  EXPECT_THAT(prepared["gradients"], Each(0));

  Sampling by_name(R"j({"parameters": {"x": "real"}, "let": {"lp": "-x^2"}, "log_density": "lp"})j",
                   steps_of(R"j("x = normal_rng(tanh(lp), 1)")j"), lengths);
  EXPECT_THAT(by_name["evaluations"], Each(1));
  // One target within another is one evaluation.
  Sampling within(R"j({"parameters": {"x": "real[2]"}, "log_density": "log_density(known, x) / 2"})j",
                  R"({"kind": "random_walk", "step": 1})", lengths);
  EXPECT_THAT(within["evaluations"], Each(1));
}

TEST(Steps, KeepTheChainsThatAConditionGuardsFromAnError) {
  Sampling run(normal, steps_of(R"j("k = discrete_range_rng(-1, 2)", "v = [0, 0]", "position = [k, 0]",
                            {"if": "k > 0", "then": ["v[k] = 5", "end = leapfrog(known, v, v, 0, k)",
                                                     "position[2] = quantile(v, 1.5 - k / 2) + end[1, k]"]})j"),
               {.chains = 40, .draws = 1});
  const Numbers x = run["x"];
  for (std::size_t chain = 0; chain < 40; ++chain)
    EXPECT_EQ(x[40 + chain], x[chain] == 1 ? 10 : x[chain] == 2 ? 7.5 : 0);
}

TEST(Steps, WriteAndReadTheRowsOfALeapfrog) {
  // One step of size 1 on the model `normal`, from x = (1, 4) at rest.
  Sampling run(
      normal,
      steps_of(R"j("end = leapfrog([1, 4], [0, 0], 1, 1)", "end[2, 1] = end[2, 1] + 10", "end = 2 * end",
                            "position = end[1] + 100 * end[2]")j"),
      {.chains = 2});
  EXPECT_THAT(run["x"], ElementsAre(1851, 1851, DoubleEq(-180.5), DoubleEq(-180.5)));
}

TEST(Steps, MixWithTheTargetsNamesAndOtherSamplers) {
  const std::string walk = R"j("y = normal_rng(position, 1)",
      {"if": "log(uniform_rng(0, 1)) < log_density(y) - log_density(position)", "then": "position = y"})j";
  const std::string draw_b = R"j({"kind": "gibbs", "updates": "b ~ normal(2 * log(a), 1)"})j";
  for (const std::string& sampler : {
           steps_of(walk + ", " + draw_b, R"("on": "a")"),
           steps_of(steps_of(walk, R"("on": "a")") + ", " + draw_b),
           steps_of(
               R"j({"if": "uniform_rng(0, 1) < 0.5", "then": {"kind": "mala", "step": "eps"}, "else": [)j" +
                   walk + "]}",
               R"("settings": {"eps": 0.4})"),
       }) {
    SCOPED_TRACE(sampler);
    Sampling run(constrained, sampler, {.chains = 1000, .warmup = 150});
    const Numbers b = run["b"];
    expect_mean(b, 2);
    expect_mean(combined(b, b, std::multiplies{}), 6);
  }
}

// Each adds 1 to the whole part of what it reads. If all read the old positions at once, all would end at 1.
// The second element tells the chains apart.
TEST(Steps, MoveAPopulationByHalves) {
  constexpr std::size_t chains = 1001;
  Sampling run(
      normal,
      steps_of(R"j("position[1] = floor(other(1)[1]) + 1 + (other(1)[2] == other(other_count)[2])")j"),
      {.chains = chains}, R"j({"x": "[uniform_rng(0, 1), normal_rng(0, 1)]"})j");
  const Numbers x = run["x"];
  EXPECT_EQ(std::count(x.begin(), x.begin() + chains, 1), chains / 2);
  EXPECT_EQ(std::count(x.begin(), x.begin() + chains, 2), chains - chains / 2);
  EXPECT_TRUE(run.sampler().population);
  EXPECT_THAT(error_of([] { Sampling(normal, example("stretch"), {.chains = 3}); }),
              HasSubstr("a population of at least 4, not 3"));
}

TEST(Steps, RefuseAPopulationWhoseStartsDoNotSpanTheSpace) {
  const auto from = [](const std::string& model, const std::string& start) {
    return Sampling(model, example("stretch"), {.chains = 8}, start)["evaluations"];
  };
  EXPECT_THAT(error_of([&] { from(normal, R"({"x": 1})"); }), HasSubstr("all 8 start at one point"));
  EXPECT_THAT(error_of([&] { from(constrained, R"({"b": 1})"); }), HasSubstr("with one value in 'b'"));
  // This is a line on the unconstrained scale.
  EXPECT_THAT(error_of([&] { from(constrained, R"j({"b": "1 + 3 * log(a)"})j"); }),
              HasSubstr("in one subspace"));
  EXPECT_EQ(from(normal, R"j({"x": "normal_rng([1000, 0], [1e-6, 100])"})j").size(), 8);
}

TEST(Steps, ReplaceSettingsFromTheCommandLine) {
  const Sampling run(normal, example("persistent-hmc", ":eps=0.25"), {});
  EXPECT_EQ(run.sampler().settings.at(0).formula.text(), "0.25");
  EXPECT_TRUE(run.sampler().uses_gradients);
  EXPECT_THAT(error_of([] { example("persistent-hmc", ":kep=0.5"); }),
              HasSubstr("no setting 'kep'; did you mean 'keep'?"));
}

TEST(Steps, RefuseSlips) {
  const std::vector<std::array<std::string, 3>> slips{
      {R"("position = y", "y = position")", "", "'y' is read before it is set"},
      {R"j({"if": "uniform_rng(0, 1) < 0.9", "then": "y = position"}, "position = y")j", "",
       "a chain came here without"},
      {R"({"if": "t == 1", "then": "y = position"}, "position = y")", "", "a chain came here without"},
      {R"("y = 0", "y = position", "position = y")", "", "the shape of 'y' would change"},
      {R"j("p = sum(p)")j", R"("state": {"p": "position"})", "the shape of 'p' would change"},
      {R"("eps = 1")", R"("settings": {"eps": 2})", "'eps' is a setting"},
      {R"("position = s")", R"("settings": {"s": "position"})", "a setting must be a constant"},
      {R"("s = 1")", R"("settings": {"s": 1}, "state": {"s": 1})", "declared twice"},
      {R"("warming_up = 1")", "", "is built in"},
      {R"({"for": "i in 1:3", "do": "i = 2"})", "", "counts the repeats"},
      {R"({"for": "i from 1 to 3", "do": "x = x"})", "", "\"i in 1:n\""},
      {R"({"for": "i in 1:2.5", "do": "x = x"})", "", "whole numbers, not 2.5"},
      {R"({"for": "i in 1:1e12", "do": "x = x"})", "", "runaway"},
      {R"({"while": "true", "do": "x = x"})", "", "runaway"},
      {R"({"while": "h < t", "do": "h = h + 1"})", R"("tuned": {"h": 0})", "'h' is tuned"},
      {R"j("position[1] = sum([log_density(position + i) for i in 1:50])")j", "", "in a loop [... for ...]"},
      {R"({"if": "position > 0", "then": "x = x"})", "", "use all(...) or any(...)"},
      {R"j({"if": "sqrt(-t)", "then": "x = x"})j", "", "this condition is NaN"},
      {R"({"then": "x = x"})", "", "go in one object with their 'if'"},
      {R"("positon = 2 * position")", "", "did you mean 'position'?"},
      {R"("z = 1")", "", "unknown variable 'z'"},
      {R"j("x ~ normal(0, 1)", "position = -position")j", "", "nothing reads 'x'"},
      {R"j("y = position + normal_rng(0, 1)", "position = y")j", "", "one random number would be shared"},
      {R"j("p ~ normal(0, 1)", "position = leapfrog(position, p, 1, 1)[1]")j", "", "normal(0 * position, 1)"},
      {R"j("position = leapfrog(position, position, 1, 0.5)[1]")j", "", "the number of steps must be"},
      {R"j("position = other(100 * t)")j", "", "there is no other(100)"},
      {R"j("position = other(1)", {"kind": "mala", "step": 1})j", "", "two updates of an outer"},
      {R"({"if": "t > 1", "then": {"kind": "mala"}})", "", "cannot tune itself"},
      {steps_of(R"("n = n + 1")", R"("state": {"n": 0})"), "", "cannot keep a 'state'"},
  };
  for (const auto& slip : slips) {
    const std::string message =
        error_of([&] { Sampling(normal, steps_of(slip[0], slip[1]), {.chains = 64, .warmup = 2})["x"]; });
    EXPECT_THAT(message, HasSubstr(slip[2])) << slip[0];
    EXPECT_THAT(message, ::testing::StartsWith("sampler")) << slip[0];
  }
}

}  // namespace
}  // namespace mixwell
