#include <fmt/core.h>
#include <gmock/gmock.h>

#include <atomic>
#include <nlohmann/json.hpp>

#include "verification/cli/testing.h"
#include "verification/kinds/registry.h"

namespace mixwell {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using namespace testing;
using Json = nlohmann::ordered_json;
using Texts = std::vector<std::string>;

class Compare : public ::testing::Test {
 protected:
  /// A sampler whose draws of x are an AR(1) series, so that all is known of it.
  std::string series(const std::string& name, double rho, double sd = 1) {
    return scratch.write(
        name + ".json",
        fmt::format(R"j({{"kind": "steps", "updates": "x ~ normal({0} * x, {1} * sqrt(1 - {0}^2))"}})j", rho,
                    sd));
  }

  /// What it says of the one target.
  Json compare(Texts arguments, int status = 0) {
    arguments.insert(arguments.begin(), {"compare", "--json", "--warmup", "10", "--budget", "4000",
                                         "--target", target, "--sampler"});
    outcome = run_mixwell_with(registry, arguments);
    EXPECT_EQ(outcome.status, status) << outcome.err;
    return Json::parse(outcome.out)["targets"][0];
  }

  Scratch scratch;
  Registry registry;
  Outcome outcome;
  std::string target =
      scratch.write("normal.json", R"({"parameters": {"x": "real"}, "log_density": "-x^2 / 2"})");
  std::string reference =
      scratch.write("normal.reference.json", R"({"parameters": {"x": {"mean": 0, "sd": 1}}})");
};

Json item(const Json& list, const std::string& sampler, const std::string& measure = "") {
  for (const Json& each : list) {
    if (each["sampler"] == sampler && each.value("measure", "") == measure) return each;
  }
  throw std::runtime_error("there is nothing on " + sampler);
}

void expect_covers(const Json& interval, double truth, double widest) {
  EXPECT_LE(interval["low"].get<double>(), truth) << interval;
  EXPECT_GE(interval["high"].get<double>(), truth) << interval;
  EXPECT_LT(interval["high"].get<double>() - interval["low"].get<double>(), widest) << interval;
}

TEST_F(Compare, MeasuresWhatTheoryGivesForAnAutoregression) {
  const Json found = compare({series("slow", 0.5), series("independent", 0), "--replicates", "256"});
  const Json slow = item(found["samplers"], "slow")["measures"];
  const double after_warmup = 4000.0 / 4010;
  expect_covers(slow["ess_bulk_per_gradient"], after_warmup / 3, 0.05);
  expect_covers(slow["ess_square_per_gradient"], after_warmup * 0.75 / 1.25, 0.1);
  EXPECT_EQ(slow["warmup_gradients"]["estimate"], 40);
  EXPECT_EQ(slow["sampling_gradients"]["estimate"], 16000);
  // The error of n independent draws is 1 / n.
  expect_covers(item(found["samplers"], "independent")["measures"]["gradients_to_small_error"], 40 + 100,
                400);
  const Json ratio = item(found["ratios"], "slow", "ess_bulk_per_gradient");
  expect_covers(ratio, 1.0 / 3, 0.06);
  EXPECT_EQ(ratio["verdict"], "worse");
  EXPECT_EQ(found["samplers"][0]["sampler"], "independent");
  EXPECT_EQ(found["samplers"][1]["rank"], 2);
  EXPECT_THAT(outcome.out, Not(HasSubstr("second\":")));
}

TEST_F(Compare, ShowsNoDifferenceBetweenTwins) {
  const Json found = compare({series("a", 0.5), series("a", 0.5), "--time"});
  EXPECT_EQ(item(found["ratios"], "a", "ess_per_gradient")["verdict"], "no difference shown");
  EXPECT_EQ(item(found["samplers"], "a")["rank"], 1);
  EXPECT_EQ(item(found["samplers"], "a (2)")["rank"], 1);
  EXPECT_GT(found["samplers"][0]["measures"]["ess_per_second"]["estimate"].get<double>(), 0);
}

TEST_F(Compare, NeverLetsABiasedOrUnconvergedSamplerWin) {
  const Texts samplers{series("wide", 0, 1.05), series("stuck", 0.995), series("slow", 0.7),
                       series("frozen", 0.9999)};
  const Json found = compare(samplers);
  EXPECT_EQ(found["samplers"][0]["sampler"], "slow");
  EXPECT_EQ(found["samplers"][0]["rank"], 1);
  const Json wide = item(found["samplers"], "wide");
  EXPECT_EQ(wide["status"], "biased");
  expect_covers(wide["measures"]["bias"], (1.05 * 1.05 - 1) / std::sqrt(2), 0.05);
  EXPECT_EQ(item(found["samplers"], "stuck")["converged"], false);
  for (const char* name : {"wide", "stuck"}) EXPECT_TRUE(item(found["samplers"], name)["rank"].is_null());
  for (const Json& ratio : found["ratios"]) {
    if (!ratio["measure"].get<std::string>().starts_with("ess") || ratio["verdict"] == "no difference shown")
      continue;
    EXPECT_EQ(ratio[ratio["verdict"] == "better" ? "sampler" : "against"], "slow") << ratio;
  }

  std::filesystem::remove(reference);
  const Json blind = compare(samplers);
  for (const char* name : {"wide", "slow"}) EXPECT_EQ(item(blind["samplers"], name)["status"], "disputed");
}

TEST_F(Compare, GivesEverySettingTheSameBudget) {
  const Json found = compare({"hmc:step=0.3:leapfrogs=2,5", "random_walk", "mala"});
  EXPECT_NEAR(item(found["samplers"], "hmc step=0.3 leapfrogs=5")["draws"].get<double>(), 800, 1);
  ASSERT_EQ(found["samplers"].size(), 4);
  for (const Json& each : found["samplers"])
    EXPECT_NEAR(each["measures"]["sampling_gradients"]["estimate"].get<double>(), 16000, 160)
        << each["sampler"];
}

TEST_F(Compare, ReportsAFailingSamplerByNameAndKeepsTheRest) {
  std::atomic<int> batches = 0;
  registry.add("fragile", [&](const SamplerRequest& request) {
    models::Sampler sampler = registry.build(Field::read(series("inner", 0)), request.scope, request.lengths);
    sampler.make = [&, make = sampler.make](models::Batch& batch) {
      if (++batches > 10) throw std::runtime_error("it broke");  // well after its pilot run
      return make(batch);
    };
    return sampler;
  });
  const std::string nan =
      scratch.write("nan.json", R"({"kind": "steps", "updates": "x = t < 2000 ? -x : 0 / 0"})");
  const Json found = compare(
      {"fragile", "nuts:stepp=1", nan, "absent.json", "nutz", "mala", "--out", scratch.path("out")}, 1);
  const std::map<std::string, std::string> causes{{"fragile", "it broke"},
                                                  {"nuts stepp=1", "'step'"},
                                                  {"nan", "NaN"},
                                                  {"absent.json", "cannot open"},
                                                  {"nutz", "'nuts'"}};
  for (const auto& [name, cause] : causes) {
    EXPECT_THAT(item(found["samplers"], name)["error"].get<std::string>(), HasSubstr(cause));
    EXPECT_THAT(outcome.err, HasSubstr(name + " failed: "));
  }
  EXPECT_EQ(found["samplers"][0], compare({"mala"})["samplers"][0]);
}

TEST_F(Compare, SavesExperimentsThatReplayItsFindingsWithoutItsFiles) {
  scratch.write("data.json", R"({"m": [[0, 0, 3], [0, 1, 0]], "note": "text", "unused": NaN})");
  target = scratch.write(
      "normal.json",
      R"j({"parameters": {"x": "real"}, "log_density": "x ~ normal(m[1, 3] - 3, m[2, 2])", "data": "data.json"})j");
  const Texts samplers{series("fast", 0), series("slow", 0.8), "--seed", "7", "--out", scratch.path("out")};
  const Json found = compare(samplers);
  Texts on_one_thread = samplers;
  on_one_thread.insert(on_one_thread.end(), {"--threads", "1"});
  EXPECT_EQ(compare(on_one_thread), found);
  for (const char* name : {"data.json", "normal.json", "fast.json", "slow.json"})
    std::filesystem::remove(scratch.path(name));
  const Outcome replay = run_mixwell({"run", scratch.path("out/experiments"), "--seed", "7", "--json",
                                      "--only", "normal/fast-beats-slow.ess_per_gradient"});
  ASSERT_EQ(replay.status, 0) << replay.err;
  EXPECT_EQ(std::exp(Json::parse(replay.out)["claims"][0]["cases"][0]["low"].get<double>()),
            item(found["ratios"], "fast", "ess_per_gradient")["low"].get<double>());
}

TEST_F(Compare, FindsNutsBiasedOnlyWhereItIsKnownToBe) {
  outcome = run_mixwell(
      {"compare", "--json", "--sampler", "nuts", "--warmup", "200", "--budget", "3000", "--chains", "2"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const Json targets = Json::parse(outcome.out)["targets"];
  EXPECT_EQ(targets.size(), 11);
  const Texts curved{"banana", "eight-schools-centred", "funnel"};
  for (const Json& each : targets) {
    if (std::ranges::count(curved, each["target"].get<std::string>()) > 0) continue;
    EXPECT_EQ(each["samplers"][0]["biased"], false) << each["target"];
  }
}

TEST_F(Compare, TakesACompiledStanModel) {
  target = MOCK_STAN_2;
  // In it, centre - mu is half-normal.
  reference = scratch.write("mock.json", R"({"parameters": {"mu": {"mean": 0.20212, "sd": 0.60281}}})");
  const auto biased = [&](const char* data) {
    return compare({"random_walk", "--reference", reference, "--data",
                    scratch.write("data.json", data)})["samplers"][0]["biased"];
  };
  EXPECT_EQ(biased(R"({"centre": 1})"), false);
  EXPECT_EQ(biased(R"({"centre": 2})"), true);
}

TEST_F(Compare, TakesJsonTextAndParametersOfAnyShape) {
  target = scratch.write("matrix.json", R"j({"parameters": {"a": "real", "z": "real[2, 3]"},
                                            "log_density": ["a ~ normal(0, 1)", "z ~ normal(0, 1)"]})j");
  const Json found = compare({R"({"kind": "hmc", "step": 0.5}:leapfrogs=2,3)"});
  for (const char* label : {"hmc step=0.5 leapfrogs=2", "hmc step=0.5 leapfrogs=3"})
    EXPECT_EQ(item(found["samplers"], label)["status"], "sound");
}

TEST_F(Compare, BlamesTheReferenceForANameThatTheModelLacks) {
  target =
      scratch.write("vector.json", R"j({"parameters": {"mu": "real[2]"}, "log_density": "mu ~ normal(0, 1)",
                                            "record": {"total": "sum(mu)"}})j");
  const auto with = [&](const std::string& name) {
    reference = scratch.write("vector.reference.json",
                              R"({"parameters": {")" + name + R"(": {"mean": 0, "sd": 1.4142}}})");
    return run_mixwell({"compare", "--sampler", "mala", "--target", target, "--budget", "1000"});
  };
  EXPECT_EQ(with("total").status, 0);
  for (const char* name : {"nu[1]", "mu[3]", "mu"}) {
    outcome = with(name);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(reference + ": parameters." + name));
    EXPECT_THAT(outcome.err, Not(HasSubstr("sampler")));
  }
}

TEST_F(Compare, RefusesWhatItCannotCompare) {
  const std::string partial = scratch.write("partial.json", R"({"parameters": {"x": {"mean": 0}}})");
  const std::map<std::string, Texts> cases{{"'banana'", {"--target", "bananna"}},
                                           {"follows none", {"nuts"}},
                                           {"no sampler could run", {"--target", target, "--sampler", "ula"}},
                                           {"an 'sd' above 0", {"--target", target, "--reference", partial}},
                                           {"one --reference for each", {"--reference", reference}},
                                           {"32, 64", {"--replicates", "50"}}};
  for (auto [message, arguments] : cases) {
    arguments.insert(arguments.begin(), "compare");
    outcome = run_mixwell(arguments);
    EXPECT_EQ(outcome.status, 2) << message;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

TEST_F(Compare, RestsOnSharedStartsAndExactCounts) {
  // Steps too short to move: one run has batches of one chain, and the other a batch of all three.
  const std::string file = scratch.write("parts.json", R"j({"title": "Parts", "runs": {
    "a": {"target": "normal.json", "sampler": {"kind": "random_walk", "step": 1e-30}, "chains": 3, "warmup": 5, "draws": 1, "thin": 2, "shared_start": true},
    "b": {"target": "normal.json", "sampler": {"kind": "nuts", "step": 1e-30, "max_depth": 1}, "chains": 3, "draws": 1, "shared_start": true}},
    "measures": {"alike": "all(a.x == b.x) && sd(a.x) > 0", "cost": "[mean(a.warmup_evaluations), mean(a.evaluations), mean(a.gradients)]"},
    "claims": [{"id": "starts", "that": "alike", "above": 0, "always": true},
      {"id": "cost", "that": "cost", "equals": [6, 2, 0], "within": 0, "always": true},
      {"id": "mean", "that": "running_mean([[1, 2, 6], [3, 6, 0]], [1, 2, 3])", "equals": [2, 3, 3], "within": 0},
      {"id": "stays", "that": "cost_to_reach([1, 2, 10, 1000], [1, 0.001, 0.1, 0.001], 0.01)", "equals": 100, "within": 1e-9},
      {"id": "at-once", "that": "cost_to_reach([5, 10], [0.001, 0.001], 0.01)", "equals": 5, "within": 1e-9},
      {"id": "never", "that": "is_nan(cost_to_reach([5, 10], [0.001, 1], 0.01))", "above": 0}]})j");
  outcome = run_mixwell({"run", file, "--only", "*"});
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
}

}  // namespace
}  // namespace mixwell
