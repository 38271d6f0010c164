#include <fmt/format.h>
#include <gmock/gmock.h>

#include <atomic>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numbers>

#include "verification/cli/testing.h"
#include "verification/formats/models/model_file.h"
#include "verification/formats/models/stan_library.h"
#include "verification/formats/text/input.h"
#include "verification/kinds/sampler_argument.h"

namespace mixwell {
namespace {

using namespace testing;
using Json = nlohmann::ordered_json;
using Words = std::vector<std::string>;
using ::testing::HasSubstr;
namespace fs = std::filesystem;

const fs::path targets = fs::path(MIXWELL_SOURCE_DIR) / "experiments/targets";
const std::string schools = targets / "eight-schools.json";

// Two-sided, about one in two million for each comparison.
constexpr double most_errors = 5;

Outcome sample(const std::string& model, Words options = {}) {
  options.insert(options.begin(), {"sample", model});
  return run_mixwell(options);
}

Json summary(const std::string& model, Words options = {}) {
  options.emplace_back("--json");
  const Outcome outcome = sample(model, options);
  if (outcome.status != 0) throw std::runtime_error(outcome.err);
  return Json::parse(outcome.out);
}

Json variable(const Json& result, const std::string& name) {
  for (const Json& each : result["variables"]) {
    if (each["name"] == name) return each;
  }
  throw std::runtime_error("there is no variable " + name);
}

void expect_mean(const Json& result, const std::string& name, double mean) {
  const Json found = variable(result, name);
  EXPECT_NEAR(found["mean"], mean, most_errors * found["mcse_mean"].get<double>()) << name;
}

std::string model_text(const std::string& parameters, const std::string& term, const std::string& more = "") {
  return fmt::format(R"({{"parameters": {{{}}}, "log_density": "{}"{}}})", parameters, term, more);
}

TEST(Sample, TakesASamplerAsAFileAsJsonTextOrWithSettings) {
  const Scratch scratch;
  const std::string text = R"({"kind": "nuts", "max_depth": 2})";
  const auto variables = [](const std::string& sampler) {
    return summary(schools, {"--sampler", sampler, "--draws", "50"})["variables"];
  };
  const Json expected = variables(scratch.write("short.json", text));
  EXPECT_NE(variables("nuts"), expected);
  EXPECT_EQ(variables(text), expected);
  EXPECT_EQ(variables("nuts:max_depth=2"), expected);
  EXPECT_THAT(sample(schools, {"--sampler", "nuts:max_depth=2,3"}).err, HasSubstr("one value"));
}

// With counts this close to the curve, the posterior mean is within a fraction of its sd of the curve's
// slope.
TEST(Sample, FitsAPoissonRegressionWhoseDispersedStartsAreAstronomical) {
  const Scratch scratch;
  const std::string model = scratch.write("m.json", R"json({"parameters": {"a": "real", "b": "real"},
    "let": {"x": "1:300", "y": "round(exp(3 + x / 150))"},
    "log_density": ["a ~ normal(0, 5)", "b ~ normal(0, 5)", "y ~ poisson_log(a + b * x)"]})json");
  for (int seed = 1; seed <= 10; ++seed) {
    const Json slope = variable(summary(model, {"--seed", std::to_string(seed)}), "b");
    EXPECT_LT(slope["rhat"], 1.02) << seed;
    EXPECT_NEAR(slope["mean"], 1.0 / 150, slope["sd"].get<double>() / 2) << seed;
  }
}

TEST(Sample, AgreesWithTheTenReferencePosteriors) {
  const fs::path references = shared_folder() / "posteriors";
  if (!fs::exists(references)) GTEST_SKIP() << references << " is absent";
  int count = 0;
  for (const fs::path& model : fs::directory_iterator(targets / "posteriors")) {
    SCOPED_TRACE(model);
    const fs::path folder = references / model.stem();
    Json result = summary(model, {"--data", folder / "data.json"});
    // A run with divergences warns that it may be wrong, and is held to the reference once its advice is
    // taken.
    if (result["divergences"] > 0)
      result = summary(model, {"--data", folder / "data.json", "--sampler", "nuts:target_acceptance=0.95"});
    const Json reference = Json::parse(read_file(folder / "reference.json").bytes);
    for (const auto& [name, known] : reference["parameters"].items()) {
      const Json found = variable(result, name);
      EXPECT_LT(found["rhat"], 1.01) << name;
      EXPECT_GT(found["ess_bulk"], 400) << name;
      for (const std::string moment : {"mean", "sd"}) {
        const double error =
            std::hypot(found["mcse_" + moment].get<double>(), known["mcse_" + moment].get<double>());
        EXPECT_NEAR(found[moment], known[moment], most_errors * error) << moment << " of " << name;
      }
    }
    ++count;
  }
  EXPECT_EQ(count, 10);
}

TEST(Sample, TheLogDensityHasItsJacobianAndNamesOfStatisticsAreFree) {
  // For an exponential x, lp__ is log(x) - x, with mean -γ - 1.
  const Scratch scratch;
  const Json result = summary(
      scratch.write("m.json", model_text(R"("depth": "positive")", "depth ~ exponential(step)",
                                         R"(, "let": {"step": 1}, "record": {"energy2": "2 * depth"})")));
  expect_mean(result, "lp__", -std::numbers::egamma - 1);
  expect_mean(result, "depth", 1);
  expect_mean(result, "energy2", 2);
  EXPECT_EQ(result["variables"].size(), 3);
  EXPECT_GT(result["seconds"], 0);
}

TEST(Sample, CountsTheGradientsOfWarmUpAndOfEveryChain) {
  const Scratch scratch;
  const std::string hmc = scratch.write("hmc.json", R"({"kind": "hmc", "step": 0.1, "leapfrogs": 5})");
  const Json result =
      summary(schools, {"--sampler", hmc, "--chains", "3", "--warmup", "10", "--draws", "20"});
  EXPECT_EQ(result["gradients"], 3 * (1 + 5 * (10 + 20)));
}

TEST(Sample, WritesDrawsThatDiagnoseReadsBackAndThatDependOnSeedAndChainAlone) {
  const Scratch scratch;
  const auto third_chain = [&](const std::string& out, Words options) {
    options.insert(options.end(), {"--out", scratch.path(out), "--draws", "50"});
    const Json result = summary(schools, options);
    return std::pair(result, read_file(scratch.path(out + "/draws/chain-3.csv")).bytes);
  };
  auto [result, bytes] = third_chain("a", {"--threads", "1"});
  EXPECT_EQ(third_chain("b", {"--threads", "8", "--chains", "3"}).second, bytes);
  EXPECT_NE(variable(summary(schools, {"--draws", "50", "--seed", "0"}), "mu"), variable(result, "mu"));
  EXPECT_THAT(
      bytes,
      HasSubstr("\nlp__,accept_stat__,stepsize__,treedepth__,n_leapfrog__,divergent__,energy__,mu,tau,z.1,"));

  Words diagnose{"diagnose", "--json"};
  for (const char* chain : {"1", "2", "3", "4"})
    diagnose.push_back(scratch.path(fmt::format("a/draws/chain-{}.csv", chain)));
  result.erase("gradients");
  result.erase("seconds");
  EXPECT_EQ(Json::parse(run_mixwell(diagnose).out), result);

  // Nothing of an earlier run is left to pass for part of a later one, and a failed run changes nothing.
  EXPECT_EQ(sample(schools, {"--out", scratch.path("a"), "--sampler", "gibbs"}).status, 2);
  EXPECT_EQ(read_file(scratch.path("a/draws/chain-3.csv")).bytes, bytes);
  summary(schools, {"--out", scratch.path("a"), "--chains", "1", "--draws", "20"});
  EXPECT_FALSE(fs::exists(scratch.path("a/draws/chain-3.csv")));
  const Outcome cut = run_mixwell(
      {"diagnose", scratch.write("cut.csv", bytes.substr(0, bytes.rfind('\n', bytes.size() / 2) + 1))});
  EXPECT_THAT(cut.out, HasSubstr("that its header"));
}

// CmdStanR needs the two columns. RStan needs a number for save_warmup, and an engine after "hmc".
// CmdStanPy needs max_depth.
TEST(Sample, WritesWhatTheReadersOfRNeedWhateverTheSampler) {
  const Scratch scratch;
  for (const std::string kind : {"hmc", "slice"}) {
    Json result =
        summary(schools, {"--sampler", kind, "--out", scratch.path(kind), "--chains", "1", "--draws", "30"});
    const std::string file = scratch.path(kind + "/draws/chain-1.csv");
    const std::string bytes = read_file(file).bytes;
    for (const char* needed : {",treedepth__,", ",divergent__,", "\n# max_depth = ", "\n# save_warmup = 0\n"})
      EXPECT_THAT(bytes, HasSubstr(needed)) << kind;
    EXPECT_EQ(bytes.find("\n# algorithm = hmc\n# engine = static\n") != std::string::npos, kind == "hmc");
    result.erase("gradients");
    result.erase("seconds");
    EXPECT_EQ(Json::parse(run_mixwell({"diagnose", file, "--json"}).out), result) << kind;
  }
}

TEST(Sample, IntegersTakeAStartAndASamplerOfTheirOwn) {
  const Scratch scratch;
  const std::string model = scratch.write("m.json", model_text(R"("k": "integer")", "k ~ poisson(3)"));
  const std::string jumps = scratch.write(
      "walk.json", R"x({"kind": "metropolis_hastings", "proposal": "k ~ discrete_range(k - 2, k + 2)"})x");
  for (const std::string& start :
       {std::string("k = 2 * chain"), scratch.write("start.json", R"({"k": [0, 1, 5, 9]})")})
    expect_mean(summary(model, {"--sampler", jumps, "--start", start}), "k", 3);
}

TEST(Sample, DataReplacesNumbersButNeverAParameterOrAFormula) {
  const Scratch scratch;
  const std::string model = scratch.write(
      "m.json", model_text(R"("x": "real")", "x ~ normal(a + b + c + d + sum(X @ [x, x]), 1)",
                           R"(, "let": {"a": 1, "b": "2 * a"}, "data": {"c": "2 * 50", "d": "NaN"})"));
  const std::string data =
      scratch.write("d.json", R"({"a": 5, "b": 99, "x": 99, "d": 1000, "X": [], "place": "Leeds"})");
  expect_mean(summary(model, {"--data", data}), "x", 5 + 10 + 100 + 1000);
  EXPECT_THAT(sample(model, {"--data", data}).err, HasSubstr("left out 'b'"));
}

TEST(Sample, RefusesBadInputByName) {
  const Scratch scratch;
  const std::string data = scratch.write(
      "d.json", R"({"y": [1, 2, 3], "gap": [1, NaN], "g": [1, 5], "n": [1, -2], "ragged": [[1, 2], [3]]})");
  const std::string pair = R"("x": "real[2]")";
  const std::string integer = R"("k": "integer")";
  struct Case {
    std::string parameters, term;
    Words options, message;
  };
  const std::vector<Case> cases{
      {pair, "z ~ normal(x, 1)", {}, {"unknown name 'z'", "add it to"}},
      {pair, "y ~ normal(x, 1)", {}, {"a vector of 3 and a vector of 2", "y ~ normal"}},
      {pair, "ragged ~ normal(x[1], 1)", {}, {"ragged[2]", "length 1"}},
      {pair, "gap ~ normal(x, 1)", {}, {"gap holds NaN"}},
      {pair, "x[g] ~ normal(0, 1)", {}, {"index 5 is out of range", "x[g]"}},
      {pair, "n ~ poisson_log(x)", {}, {"element [2]", "-2, outside the support of poisson_log", "n ~"}},
      {pair, "x ~ uniform(10, 11)", {}, {"no finite starting point", "x ~ uniform"}},
      {pair, "0", {}, {"improper"}},
      {R"("a": "real", "loose": "real")", "a ~ normal(0, 1)", {}, {"improper", "loose"}},
      {integer, "k ~ poisson(3)", {}, {"'k' is an integer", "--start"}},
      {integer, "k ~ poisson(3)", {"--start", "k=1"}, {"'k' is an integer, which this sampler cannot move"}},
      {pair, "-x^2", {"--start", "z=1"}, {"'z' is not a parameter"}},
      {pair, "-x^2", {"--start", "y=1"}, {"'y'"}},
      {pair, "-x^2", {"--sampler", "nut"}, {"did you mean 'nuts'"}},
      {pair, "-x^2", {"--sampler", "absent.json"}, {"absent.json: cannot open"}},
      {pair, "-x^2", {"--draws", "1000000000000"}, {"too large", "fewer draws"}},
      {R"("x": "real[1000000]")", "-x^2", {"--draws", "1000000"}, {"too large"}},
  };
  for (auto [parameters, term, options, message] : cases) {
    options.insert(options.end(), {"--data", data, "--out", scratch.path("out")});
    const Outcome outcome = sample(scratch.write("m.json", model_text(parameters, term)), options);
    EXPECT_EQ(outcome.status, 2) << term;
    for (const std::string& part : message) EXPECT_THAT(outcome.err, HasSubstr(part));
    EXPECT_FALSE(fs::exists(scratch.path("out")));
  }
}

TEST(Sample, SaysPlainlyWhenDrawsCannotBeTrusted) {
  const Scratch scratch;
  const std::string funnel = scratch.write(
      "funnel.json",
      model_text(R"("v": "real", "x": "real[5]")", "normal_lpdf(v, 0, 5) + sum(normal_lpdf(x, 0, exp(v)))"));
  const Outcome lenient = sample(funnel);
  EXPECT_EQ(lenient.status, 0);
  EXPECT_THAT(lenient.out, HasSubstr("were divergent"));
  EXPECT_THAT(lenient.out, HasSubstr("R-hat is above"));
  EXPECT_EQ(sample(funnel, {"--strict"}).status, 1);
  const std::string normal = scratch.write("normal.json", model_text(R"("x": "real")", "-x^2"));
  EXPECT_EQ(sample(normal, {"--strict", "--draws", "10000"}).status, 0);
  const Outcome ridge =
      sample(scratch.write("ridge.json", model_text(R"("x": "real[2]")", "sum(x) ~ normal(0, 1)")));
  EXPECT_THAT(ridge.out + ridge.err, HasSubstr("improper"));
  const Outcome flat = sample(scratch.write("flat.json", model_text(R"("x": "positive")", "0 * x")),
                              {"--sampler", "slice", "--strict"});
  EXPECT_EQ(flat.status, 1);
  EXPECT_THAT(flat.out + flat.err, HasSubstr("improper"));
}

// In the mock model, centre - mu is half-normal.
const double half_normal_mean = std::sqrt(2 / std::numbers::pi);

TEST(BridgeStan, SamplesALibraryWithOrWithoutThreads) {
  const Scratch scratch;
  const Json serial =
      summary(MOCK_STAN_2, {"--data", scratch.write("a.json", R"({"centre": 1})"), "--threads", "4"});
  expect_mean(serial, "mu", 1 - half_normal_mean);
  const std::string threads = scratch.write("b.txt", R"({"centre": 1, "threads": 1})");
  EXPECT_EQ(summary(MOCK_STAN_2, {"--data", threads, "--threads", "4"})["variables"], serial["variables"]);
}

TEST(BridgeStan, TestsASamplerOnALibraryWhoseExactDrawsAreGiven) {
  const Scratch scratch;
  scratch.write("data.json", R"({"centre": 1})");
  const auto run = [&](const std::string& arguments) {
    return run_shell("'" + program_file().string() + "' " + arguments, scratch);
  };
  const auto test = [&](const char* draw) {
    return run(fmt::format(
        "test-sampler random_walk:step=1 --tolerance 0.05 --target '{}' --data data.json --out report "
        "--exact 'unconstrained__ = {}'",
        MOCK_STAN_2, draw));
  };
  EXPECT_THAT(test("normal_rng(0, 1)").err, HasSubstr("has 2 elements, but this draws 1"));
  const Outcome wrong = test("[1 - abs(normal_rng(0, 1)), log(gamma_rng(2, 1))]");
  EXPECT_EQ(wrong.status, 1);
  EXPECT_THAT(wrong.out, HasSubstr("or --exact does not draw from the target"));
  const Outcome right = test("[1 - abs(normal_rng(0, 1)), log(gamma_rng(3, 1))]");
  EXPECT_EQ(right.status, 0) << right.out << right.err;
  const Outcome again = run("run report/experiments --out again");
  EXPECT_EQ(again.status, 0) << again.out << again.err;
}

TEST(BridgeStan, StopsAtAnIndexOutOfRangeAsStanDoes) {
  const Scratch scratch;
  const Outcome outcome =
      sample(MOCK_STAN_2, {"--data", scratch.write("a.json", R"({"centre": 1, "overrun": 1})")});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("Stan stopped the program"));
}

TEST(BridgeStan, LeavesTheStreamOfOneModelAloneWhenAnotherIsMade) {
  const Input data{"data", R"({"centre": 1, "threads": 1})"};
  const StanLibrary first(MOCK_STAN_2, &data, 1);
  const StanLibrary second(MOCK_STAN_2, &data, 2);
  const std::array position{0.0, 0.0};
  std::array<double, 2> gradient{};
  EXPECT_EQ(first.log_density(position.data(), gradient), -1.5) << first.last_error();
}

TEST(BridgeStan, RefusesOtherLibraries) {
  const Scratch scratch;
  const auto expect_refusal = [](const Outcome& outcome, const char* message) {
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(message));
  };
  expect_refusal(sample(MOCK_STAN_3), "version 3");
  expect_refusal(sample(OTHER_LIBRARY), "not a model built with BridgeStan");
  expect_refusal(sample(scratch.write("text.so", "not a library")), "cannot load it");
}

TEST(StanPrograms, SayHowToGetCmdStanWhereThereIsNone) {
  const Scratch scratch;
  scratch.write("model.stan", "parameters { real x; }");
  const std::string run = "env -u CMDSTAN -u CONDA_PREFIX HOME=. '" + program_file().string() + "' ";
  for (const char* command : {"sample model.stan", "compare --target model.stan"}) {
    const Outcome outcome = run_shell(run + command, scratch);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("model.stan: a Stan program needs CmdStan"));
  }
  EXPECT_THAT(run_shell(run + "test-sampler nuts --target model.stan", scratch).err,
              HasSubstr("--exact 'unconstrained__ = "));
}

}  // namespace
}  // namespace mixwell
