// `audit` and `test-sampler`, which both rest on the flawed samplers.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "verification/cli/testing.h"
#include "verification/experiment/flaws.h"

namespace mixwell::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

/// A random walk on a standard normal with one claim. Its acceptance rate is (2/π) arctan(2/2.4) = 0.4423.
Outcome audit_walk(const std::string& claim) {
  const Scratch scratch;
  return run_mixwell({"audit", "--json", scratch.write("walk.json", R"j({"title": "Walk",
    "let": {"P": [[0.8, 0.2], [0.4, 0.6]], "law": "stationary(P)"},
    "runs": {"w": {"target": {"parameters": {"x": "real"}, "log_density": "-x^2 / 2"}, "chains": 64, "draws": 200,
                   "sampler": {"kind": "random_walk", "step": 2.4}, "start": {"x": "normal_rng(0, 1)"}}},
    "measures": {"rate": "mean(w.accepted)", "chance": "mean(w.accept_prob)", "centre": "mean(w.x)"},
    "claims": [{"id": "the-claim", )j" + claim + "}]}")});
}

TEST(Audit, FailsClaimsThatSayNothing) {
  for (const auto& [claim, cause] : std::vector<std::pair<std::string, std::string>>{
           {R"("that": "rate", "equals": 0.44, "within": 100)", "tolerance is so wide"},
           {R"("that": "rate", "equals": 0.44, "within": 0.3)", "tolerance is so wide"},
           {R"("that": "centre", "equals": 0, "within": 5)", "tolerance is so wide"},
           {R"("that": "law", "equals": [0.6, 0.4], "within": 1)", "tolerance is so wide"},
           {R"("that": "centre", "above": -50, "below": 50)", "bound is so far off"},
           {R"("that": "centre", "above": -1e9)", "bound is so far off"},
           {R"("that": "rate", "above": -1, "below": 2)", "bound is so far off"},
           {R"("that": "chance", "below": 1.5)", "bound is so far off"},
           {R"("that": "rate", "equals": "rate", "within": 0.001, "always": true)", "the same formula"},
           {R"j("that": "law", "equals": "stationary( P )", "within": 1e-12)j", "the same formula"},
           {R"("that": "rate - rate", "equals": 0, "within": 0.001, "always": true)",
            "whatever the runs give"}}) {
    const Outcome outcome = audit_walk(claim);
    EXPECT_EQ(outcome.status, 1) << claim;
    EXPECT_THAT(outcome.err, HasSubstr(cause)) << claim;
  }
}

TEST(Audit, FindsNoWeaknessInSoundClaims) {
  for (const char* claim :
       {R"("that": "centre", "equals": 0, "within": 0.05)", R"("that": "rate", "above": 0.15, "below": 0.5)",
        R"("that": "rate", "above": 0)", R"j("that": "abs(rate - 0.234)", "above": 0.1)j",
        R"("that": "law", "equals": ["2/3", "1/3"], "within": 1e-12)",
        R"j("that": "rows(P)", "equals": 2, "within": 0)j", R"("that": "1e30 * law[1]", "above": 1e6)",
        R"j("that": "sum(law) - 1", "below": 1e-10)j"}) {
    const Outcome outcome = audit_walk(claim);
    EXPECT_THAT(outcome.out, HasSubstr(R"("verdict":"confirmed","expect":"confirmed","weakness":null)"))
        << claim << outcome.err;
  }
}

TEST(Audit, NamesTheClaimThatCatchesAFlaw) {
  const Outcome outcome =
      audit_walk(R"j("that": "rate", "equals": "2 / pi * atan(2 / 2.4)", "within": 0.01)j");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out,
              HasSubstr(R"("outcome":"caught","experiments":1,"tried":1,"caught_by":[{"id":"the-claim")"));
  EXPECT_THAT(outcome.err, HasSubstr("Jacobian of a positive parameter): not exercised"));
}

// By symmetry, a chain that drops its rejections still has mean 0.
TEST(Audit, FailsWhereNoClaimCatchesAFlaw) {
  const Outcome outcome = audit_walk(R"("that": "centre", "equals": 0, "within": 0.05)");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("only the accepted moves): MISSED"));
}

TEST(Audit, GivesNoCreditToAClaimThatFailsAnyway) {
  const Outcome outcome = audit_walk(R"("that": "rate", "equals": 0.3, "within": 0.01)");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, Not(HasSubstr(R"("outcome":"caught")")));
}

TEST(Audit, DoesNotAskAfterTheHastingsTermOfASymmetricProposal) {
  const Scratch scratch;
  const Outcome outcome = run_mixwell({"audit", scratch.write("symmetric.json", R"j({"title": "Symmetric",
    "runs": {"w": {"target": {"parameters": {"x": "real"}, "log_density": "-x^2 / 2"}, "chains": 64, "draws": 200,
      "sampler": {"kind": "metropolis_hastings", "proposal": "x ~ normal(x, 2)"}, "start": {"x": "normal_rng(0, 1)"}}},
    "measures": {"rate": "mean(w.accepted)"},
    "claims": [{"id": "rate", "that": "rate", "equals": 0.5, "within": 0.01}]})j")});
  EXPECT_EQ(outcome.status, 0) << outcome.out;
  EXPECT_THAT(outcome.out, HasSubstr("leaves out the Hastings term): not exercised"));
}

constexpr const char* normal = R"j({"parameters": {"x": "real"}, "log_density": "x ~ normal(0, 1)"})j";

/// Correlated, of unequal scales, and with a transformed parameter.
constexpr const char* awkward = R"j({"parameters": {"a": "real", "b": "real", "s": "positive"},
  "log_density": ["a ~ normal(0, 1)", "b ~ normal(2 * a, 2)", "s ~ gamma(2, 1)"]})j";

Outcome test_on(const std::string& model, const std::string& sampler, const std::string& tolerance = "0.02") {
  const Scratch scratch;
  return run_mixwell(
      {"test-sampler", sampler, "--target", scratch.write("model.json", model), "--tolerance", tolerance});
}

/// Keys for each of the library's kinds on `awkward`.
const std::map<std::string, std::string> keys{
    {"random_walk", R"("step": 1.5)"},
    {"mala", R"("step": 0.9)"},
    {"hmc", R"("step": 0.6, "leapfrogs": 3, "inverse_metric": [[1, 2, 0], [2, 8, 0], [0, 0, 1]])"},
    {"nuts", R"("step": 0.8)"},
    {"metropolis_hastings",
     R"j("proposal": ["a ~ normal(a, 1)", "b ~ normal(b, 2)", "s ~ lognormal(log(s), 1)"])j"},
    {"gibbs", R"j("updates": ["a ~ normal(b / 4, sqrt(0.5))", "b ~ normal(2 * a, 2)",
                              {"kind": "random_walk", "on": "s", "step": 2}])j"}};

std::string sampler(const std::string& kind, const std::string& other_keys) {
  return R"({"kind": ")" + kind + "\", " + other_keys + "}";
}

TEST(TestSampler, PassesEveryExactKernel) {
  for (const auto& [kind, own] : keys) {
    const Outcome outcome = test_on(awkward, sampler(kind, own));
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  }
}

class EveryMetric : public ::testing::TestWithParam<const char*> {};

TEST_P(EveryMetric, PassesWithEveryTunedKernel) {
  for (const std::string kind : {"random_walk", "mala", "hmc", "nuts"}) {
    const std::string metric = GetParam();
    if (kind == "random_walk" && metric == "low_rank") continue;  // it is learnt from gradients
    const std::string length = kind == "hmc" && metric == "unit" ? R"(, "leapfrogs": 3)" : "";
    const Outcome outcome = test_on(awkward, sampler(kind, R"("metric": ")" + metric + '"' + length));
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  }
}
INSTANTIATE_TEST_SUITE_P(TestSampler, EveryMetric,
                         ::testing::Values("unit", "diagonal", "low_rank", "dense", "auto"));

TEST(TestSampler, CatchesEveryFlaw) {
  for (const Flaw& flaw : flaws()) {
    const Outcome outcome = test_on(awkward, sampler(flaw.name, keys.at(flaw.replaces)));
    EXPECT_EQ(outcome.status, 1) << flaw.name << outcome.err;
    EXPECT_THAT(outcome.out, HasSubstr("does not keep the target")) << flaw.name;
  }
}

TEST(TestSampler, TellsMalaFromUlaOnTheBuiltInTargets) {
  EXPECT_EQ(run_mixwell({"test-sampler", sampler("mala", R"("step": 1)"), "--tolerance", "0.02"}).status, 0);
  EXPECT_EQ(run_mixwell({"test-sampler", sampler("ula", R"("step": 1)"), "--tolerance", "0.02"}).status, 1);
}

// Each correction turns the walk's target into N(0.01, 1) or N(0, 1.02).
TEST(TestSampler, SeesAHundredthOfAnSdAndTwoPercentOfAVariance) {
  const auto walk = [](const std::string& correction) {
    return test_on(
               normal,
               sampler("metropolis_hastings",
                       R"j("propose": {"x": "normal_rng(x, 2.4)"}, "log_correction": ")j" + correction + '"'),
               "0.005")
        .out;
  };
  EXPECT_THAT(walk("0.01 * (proposed.x - x)"), HasSubstr("does not keep the target\n  model/x.mean"));
  EXPECT_THAT(walk("(1 - 1 / 1.02) * (proposed.x^2 - x^2) / 2"),
              HasSubstr("does not keep the target\n  model/x.variance"));
}

TEST(TestSampler, CallsOutASamplerThatIsStuckOrGivesNaN) {
  EXPECT_THAT(test_on(normal, sampler("random_walk", R"("step": 1e-9)")).out, HasSubstr("never moves"));
  const Outcome forgetful = test_on(awkward, sampler("gibbs", R"j("updates": "b ~ normal(2 * a, 2)")j"));
  EXPECT_EQ(forgetful.status, 1);
  EXPECT_THAT(forgetful.out, HasSubstr("model/a.moves"));
  EXPECT_THAT(test_on(normal, sampler("steps", R"j("updates": "x = sqrt(x)")j")).out, HasSubstr("gives NaN"));
}

// The posterior of mu is N(sum(y) / 4, 1 / 4). A sampler of the prior keeps the law of mu, but not the joint
// one.
TEST(TestSampler, SimulatesTheData) {
  const std::string model = R"j({"parameters": {"mu": "real"}, "data": {"y": [1, 2, 3]},
                                 "log_density": ["y ~ normal(mu, 1)", "mu ~ normal(0, 1)"]})j";
  EXPECT_EQ(test_on(model, sampler("gibbs", R"j("updates": "mu ~ normal(sum(y) / 4, 0.5)")j")).status, 0);
  EXPECT_EQ(test_on(model, sampler("mala", R"("step": 0.7)")).status, 0);
  EXPECT_THAT(test_on(model, sampler("gibbs", R"j("updates": "mu ~ normal(0, 1)")j")).out,
              HasSubstr("model/log-density-of-y.mean"));
}

TEST(TestSampler, SaysWhyItHasNoExactDraws) {
  const auto refusal = [](const std::string& type, const std::string& terms) {
    return test_on(R"({"parameters": {"x": ")" + type + R"("}, "log_density": )" + terms + "}", "nuts").err;
  };
  EXPECT_THAT(refusal("real", R"("-x^2 / 2")"), HasSubstr("not of the form"));
  EXPECT_THAT(refusal("positive", R"j("x ~ normal(1, 1)")j"), HasSubstr("may cut off"));
  EXPECT_THAT(refusal("real", R"j(["x ~ normal(0, 1)", "x ~ cauchy(0, 1)"])j"), HasSubstr("two statements"));
}

TEST(TestSampler, SavesAnExperimentThatReplays) {
  const Scratch scratch;
  const Outcome first =
      run_mixwell({"test-sampler", sampler("mala", R"("step": 1)"), "--tolerance", "0.05", "--json",
                   "--target", scratch.write("model.json", normal), "--out", scratch.path("out")});
  const Outcome again =
      run_mixwell({"run", scratch.path("out/experiments/model.json"), "--only", "*", "--json"});
  ASSERT_EQ(again.status, 0) << again.err;
  EXPECT_THAT(first.out, HasSubstr(again.out.substr(again.out.find("\"claims\""))));
}

class Throwing final : public Kernel {
  void step(Stream& /*stream*/) override { throw std::runtime_error("out of order"); }
};

TEST(TestSampler, NamesASamplerThatThrowsAndKeepsItsOtherResults) {
  Registry registry;
  registry.add("fragile", [](const SamplerRequest& request) {
    if (request.scope.model().variables()[0].input->scalar())
      return Registry().build(Field::parse(R"({"kind": "mala", "step": 1})", ""), request.scope,
                              request.lengths);
    return models::Sampler{.make = [](models::Batch&) { return std::make_unique<Throwing>(); }};
  });
  std::stringstream text;
  EXPECT_EQ(cli::run_program({"test-sampler", "fragile", "--tolerance", "0.05"}, text, text, text, registry),
            2);
  EXPECT_THAT(text.str(), HasSubstr("scales: ERROR in the sampler fragile: out of order"));
  EXPECT_THAT(text.str(), HasSubstr("skew: passes"));

  const Outcome misspelt = test_on(normal, sampler("mala", R"("stepp": 1)"));
  EXPECT_EQ(misspelt.status, 2);
  EXPECT_THAT(misspelt.err, HasSubstr("unknown key 'stepp'"));
}

}  // namespace
}  // namespace mixwell::testing
