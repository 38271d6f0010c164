// The job of `mixwell run`, and the cause that the rule gives for each slip.

#include "verification/experiment/run.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "verification/experiment/testing.h"

namespace mixwell {
namespace {

/// Each claim's id begins with the right verdict, or with the cause of an inconclusive one.
void expect_outcomes_of_ids(const std::string& keys) {
  for (const ClaimResult& claim : testing::check_claims(R"({"title": "", )" + keys + "}")) {
    const Case& first = claim.cases.at(0);
    EXPECT_EQ(first.cause ? name_of(*first.cause) : name_of(first.verdict),
              claim.id.substr(0, claim.id.find(':')))
        << claim.id << ": " << first.estimate.value;
  }
}

// The law is the standard normal. After t steps the mean is 30 * 0.99^t, which is still above 9.
TEST(Causes, DriftIsSeenBehindAComparisonThatNeverChanges) {
  expect_outcomes_of_ids(R"j("runs": {"g": {"start": {"x": 30}, "warmup": 10, "draws": 100,
      "sampler": {"kind": "steps", "updates": "x ~ normal(0.99 * x, sqrt(1 - 0.99^2))"}}},
    "measures": {"side": "mean(g.x > 0)", "m": "mean(g.x)"},
    "claims": [{"id": "drift: true", "that": "side", "equals": 0.5, "within": 0.05},
               {"id": "drift: false", "that": "side", "above": 0.6},
               {"id": "drift: the mean", "that": "m", "equals": 0, "within": 0.1},
               {"id": "confirmed: the way there", "that": "m", "equals": "mean(30 * 0.99^(11:110))", "within": 0.3,
                "about": "transient"}])j");
}

// On the slope, every step down is taken and none up. In the target, the rate is 2 / pi * atan(2 / step).
// The mean falls from 25 to 2, ever more slowly, so that hardly a draw is below 0.
TEST(Causes, DriftIsSeenBehindAComparisonAsItDiesAway) {
  expect_outcomes_of_ids(R"j("runs": {"g": {"start": {"x": 27}, "chains": 16, "warmup": 4, "draws": 100,
      "sampler": {"kind": "steps", "updates": "x ~ normal(0.975 * x, sqrt(1 - 0.975^2))"}}},
    "measures": {"side": "mean(g.x > 0)"},
    "claims": [{"id": "drift: true", "that": "side", "equals": 0.5, "within": 0.02},
               {"id": "drift: false", "that": "side", "above": 0.52}])j");
}

TEST(Causes, DriftIsSeenBehindAnAcceptanceRate) {
  expect_outcomes_of_ids(
      R"j("runs": {"g": {"target": {"parameters": {"x": "real"}, "log_density": "-x^2 / 2"},
      "sampler": {"kind": "random_walk", "step": 1}, "start": {"x": 500}, "warmup": 50, "draws": 100, "chains": 8}},
    "measures": {"rate": "mean(g.accepted)"},
    "claims": [{"id": "drift: true", "that": "rate", "equals": "2 / pi * atan(2)", "within": 0.03},
               {"id": "drift: false", "that": "rate", "below": 0.6}])j");
}

/// Each average is a second moment of standard normals, which the updates approach from 0 at the rate `keep`.
void expect_of_every_average(const std::string& outcome, const std::string& keep, const std::string& bounds) {
  const std::string walk = R"j("warmup": 10, "draws": 40, "sampler": {"kind": "steps", "updates":
      "x ~ normal(keep * x, sqrt(1 - keep^2))"})j";
  const std::vector<std::string> averages{
      "mean(to_vector(g.x^2))",
      "mean(to_vector(wide.x^2))",  // the places that the tracer tries rise along these hundred elements
      "variance(to_vector(g.x))",
      "median(to_vector(g.x^2)) / 0.4549",
      "mean(to_vector(transpose(g.x[:, :, 1]^2)))",
      "mean(concat(to_vector(g.x[:, :, 1]), to_vector(g.x[:, :, 3]))^2)",
      "dot_self(to_vector(g.x)) / 3840",
      "to_vector(g.x) @ to_vector(g.x) / 3840",
      "sum(g.x^2) / 1280 / 3",
      "sum(g.x^2 / 3840)",
      "5 * sum(g.x^2) / 19200",
      "mean([mean(g.x[:, i, 1]^2) for i in 1:40])",
      "mean(column_sums(g.x[:, :, 1]^2) / 32)"};
  std::vector<std::string> measures;
  std::vector<std::string> claims;
  for (std::size_t i = 0; i < averages.size(); ++i) {
    measures.push_back(fmt::format(R"("m{}": "{}")", i, averages[i]));
    claims.push_back(fmt::format(R"({{"id": "{0}: {1}", "that": "m{1}", {2}}})", outcome, i, bounds));
  }
  expect_outcomes_of_ids(fmt::format(
      R"j("let": {{"keep": {0}}}, "measures": {{{2}}}, "claims": [{3}],
        "runs": {{"g": {{"start": {{"x": "zeros_vector(3)"}}, "chains": 32, {1}}},
                  "wide": {{"start": {{"x": "zeros_vector(100)"}}, {1}}}}})j",
      keep, walk, fmt::join(measures, ", "), fmt::join(claims, ", ")));
}

TEST(Causes, DriftIsSeenHoweverAnAverageIsWritten) {
  expect_of_every_average("drift", "0.995", R"("below": 0.7)");
  expect_of_every_average("confirmed", "0", R"("equals": 1, "within": 0.3)");
}

TEST(Causes, DriftIsSeenInASumThatTheClaimDividesButNotInACost) {
  expect_outcomes_of_ids(
      R"j("runs": {"g": {"target": {"parameters": {"x": "real"}, "log_density": "-x^2 / 2"},
      "sampler": {"kind": "hmc", "step": 0.002, "leapfrogs": "discrete_range_rng(1, t)"},
      "start": {"x": 0}, "warmup": 10, "draws": 50, "chains": 32}},
    "measures": {"total": "sum(g.x^2)", "cost": "sum(g.gradients)"},
    "claims": [{"id": "drift: false", "that": "total / 1600", "below": 0.7},
               {"id": "confirmed: the way there", "that": "total / 1600", "below": 0.7, "about": "transient"},
               {"id": "confirmed: the cost", "that": "cost", "equals": "16 * sum(1 + (11:60))", "within": 1000}])j");
}

TEST(Causes, APathIsNotRefutedForItsStart) {
  expect_outcomes_of_ids(
      R"j("measures": {"share": "mean(path_rng([[0.98, 0.02], [0.02, 0.98]], 1, 50) == 1)"},
    "claims": [{"id": "drift: the stationary law", "that": "share", "equals": 0.5, "within": 0.05}])j");
}

// The jackknife's estimate of a square at 0 is often negative, with an interval that is all negative too.
TEST(Causes, ATurningPointOrATieGivesNoFalseVerdict) {
  for (int file = 0; file < 40; ++file) {
    const auto claims =
        testing::check_claims(R"j({"title": "", "measures": {"m": "normal_rng(zeros_vector(4), 1)"},
      "claims": [{"id": "a", "that": "[m[1]^2, max(abs(m))]", "above": -1e-9, "below": 1e-9},
                 {"id": "b", "that": "m[1]^2", "below": 0}, {"id": "c", "that": "max(abs(m))", "below": 0},
                 {"id": "d", "that": "(m[1] + 0.2)^2", "below": 0.04}]})j",
                              std::to_string(file) + ".json");
    EXPECT_NE(claims[0].verdict, Verdict::refuted) << file;
    for (std::size_t i = 1; i < claims.size(); ++i) EXPECT_NE(claims[i].verdict, Verdict::confirmed) << file;
  }
}

TEST(Causes, ChainsInTheirOwnModesAreStuck) {
  for (const std::string keys : {R"("draws": 50)", R"("start": {"x": 0}, "warmup": 100, "draws": 100)",
                                 R"j("start": {"x": "normal_rng(0, 6.27)"}, "warmup": 100, "draws": 100)j"}) {
    expect_outcomes_of_ids(R"j("runs": {"g": {"sampler": {"kind": "random_walk", "step": 0.5}, "chains": 4,
        "target": {"parameters": {"x": "real"}, "log_density": "log_mix(0.1, normal_lpdf(x, 5, 0.5), normal_lpdf(x, -5, 0.5))"},
        )j" + keys + R"j(}}, "measures": {"side": "mean(g.x > 0)"},
      "claims": [{"id": "stuck: true", "that": "side", "equals": 0.1, "within": 0.05},
                 {"id": "stuck: false", "that": "side", "above": 0.2}])j");
  }
}

// The mean of the second element is 0.7 * 10 - 0.3 * 10. Every replicate has one chain in each mode.
TEST(Causes, ChainsThatKeepStartsOfTheirOwnAreStuck) {
  for (const std::string warmup : {"0", "100"}) {
    expect_outcomes_of_ids(
        R"j("runs": {"g": {"sampler": {"kind": "random_walk", "step": 1}, "chains": 2, "draws": 500,
        "target": {"parameters": {"x": "real[2]"},
                   "log_density": ["x[1] ~ normal(0, 1)", "log_mix(0.3, normal_lpdf(x[2], -10, 1), normal_lpdf(x[2], 10, 1))"]},
        "start": {"x": [[0, -10], [0, 10]]}, "warmup": )j" +
        warmup + R"j(}}, "measures": {"m": "mean(g.x)"},
      "claims": [{"id": "stuck: true", "that": "m[2]", "equals": 4, "within": 0.3}])j");
  }
}

// The mean after t steps is 30 * 0.99^t, and 0 in the target.
TEST(Causes, ABurnInThatIsCutByHandIsAWarmUp) {
  expect_outcomes_of_ids(R"j("runs": {"g": {"start": {"x": 30}, "draws": 200, "chains": 4,
      "sampler": {"kind": "steps", "updates": "x ~ normal(0.99 * x, sqrt(1 - 0.99^2))"}}},
    "measures": {"kept": "mean(g.x[:, 101:])", "all": "mean(g.x)", "last": "mean(g.x[:, 200])"},
    "claims": [{"id": "drift: false", "that": "kept", "above": 1},
               {"id": "confirmed: the way there", "that": "all", "equals": "mean(30 * 0.99^(1:200))", "within": 0.5},
               {"id": "confirmed: one draw", "that": "last", "equals": "30 * 0.99^200", "within": 0.5}])j");
}

TEST(Causes, AStartInTheTargetAndATunedValueNeedNotBeForgotten) {
  expect_outcomes_of_ids(R"j("runs": {
      "g": {"sampler": {"kind": "random_walk", "step": 0.5}, "chains": 64, "warmup": 100, "draws": 100,
        "target": {"parameters": {"x": "real"}, "log_density": "log_mix(0.1, normal_lpdf(x, 5, 0.5), normal_lpdf(x, -5, 0.5))"},
        "start": {"x": "normal_rng(uniform_rng(0, 1) < 0.1 ? 5 : -5, 0.5)"}},
      "h": {"start": {"s": 0}, "warmup": 10, "draws": 30, "sampler": {"kind": "steps", "updates": "s = t > 10 ? s : s + uniform_rng(0, 1)"}}},
    "measures": {"side": "mean(g.x > 0)", "s": "mean(h.s)"},
    "claims": [{"id": "confirmed: exact start", "that": "side", "equals": 0.1, "within": 0.05},
               {"id": "confirmed: tuned", "that": "s", "equals": 5, "within": 1}])j");
}

// The second moment is 1, and 250 such steps reach about half of it.
TEST(Causes, FewChainsMustShowThatTheyMix) {
  for (int file = 0; file < 40; ++file) {
    const auto claims = testing::check_claims(R"j({"title": "", "measures": {"m": "mean(g.x[:, :, 1]^2)"},
      "runs": {"g": {"target": {"parameters": {"x": "real[10]"}, "log_density": "x ~ normal(0, 1)"},
                     "sampler": {"kind": "random_walk", "step": 0.05}, "start": {"x": "zeros_vector(10)"},
                     "chains": 2, "warmup": 50, "draws": 200}},
      "claims": [{"id": "a", "that": "m", "below": 0.8}]})j",
                                              std::to_string(file) + ".json");
    EXPECT_EQ(claims[0].verdict, Verdict::inconclusive) << file;
  }
}

// So wide a target has no pull to speak of, and many chains only make the wrong mean more precise.
TEST(Causes, ChainsThatDiffuseFreelyAreStuck) {
  for (const std::string warmup : {"10", "100", "1000"}) {
    expect_outcomes_of_ids(R"j("runs": {"g": {"sampler": {"kind": "random_walk", "step": 0.05}, "chains": 8,
        "target": {"parameters": {"x": "real"}, "log_density": "x ~ normal(50, 1000)"}, "start": {"x": 0},
        "draws": 100, "warmup": )j" +
                           warmup + R"j(}}, "measures": {"m": "mean(g.x)"},
      "claims": [{"id": "stuck: false", "that": "m", "below": 25}])j");
  }
}

// The second moments are 2 and 2, and the mean is 3.
TEST(Causes, AStuckParameterIsSeenBehindAMeasureThatMixes) {
  expect_outcomes_of_ids(R"j("runs": {
      "g": {"target": {"parameters": {"a": "real", "b": "real"}, "log_density": ["a ~ normal(0, 1)", "b ~ normal(0, 1000)"]},
            "sampler": {"kind": "random_walk", "step": 1}, "chains": 4, "draws": 500},
      "h": {"target": {"parameters": {"x": "real[2]"}, "log_density": ["x[1] ~ normal(0, 1)", "x[2] ~ normal(x[1], 1)"]},
            "sampler": {"kind": "steps", "updates": ["x[1] ~ normal(0.999999 * x[1], 0.001414)", "x[2] ~ normal(x[1], 1)"]},
            "start": {"x": [0, 0]}, "warmup": 100, "draws": 100},
      "k": {"target": {"parameters": {"mu": "real"}, "log_density": "mu ~ normal(3, 1)"}, "draws": 500,
            "sampler": {"kind": "random_walk", "step": 0.001}, "record": {"y": "normal_rng(mu, 100)"}}},
    "measures": {"sum": "mean(g.a^2 + (g.b / 1000)^2)", "other": "mean(h.x[:, :, 2]^2)", "noisy": "mean(k.y)"},
    "claims": [{"id": "stuck: a sum", "that": "sum", "below": 1.5},
               {"id": "stuck: another parameter", "that": "other", "below": 1.5},
               {"id": "stuck: a prediction", "that": "noisy", "below": 2}])j");
}

// The mean of y is 0.08, and that of x is 1.2 * (0.8 - 0.2).
TEST(Causes, AParameterThatStaysInItsModeLeavesEveryClaimOpen) {
  expect_outcomes_of_ids(R"j("runs": {
      "g": {"sampler": {"kind": "random_walk", "step": 0.5}, "chains": 4, "target": {"parameters": {"x": "real", "y": "real"},
        "log_density": ["y ~ normal(0.01 * x, 1)", "log_mix(0.9, normal_lpdf(x, 10, 1), normal_lpdf(x, -10, 1))"]}},
      "h": {"sampler": {"kind": "hmc", "step": 0.3, "leapfrogs": 4}, "chains": 16, "warmup": 100, "draws": 4,
        "target": {"parameters": {"x": "real[20]"},
        "log_density": "log_mix(0.8, sum(normal_lpdf(x, 1.2, 1)), sum(normal_lpdf(x, -1.2, 1)))"}}},
    "measures": {"y": "mean(g.y)", "x": "mean(h.x[:, :, 1])"},
    "claims": [{"id": "stuck: another parameter", "that": "y", "below": 0.07},
               {"id": "stuck: few draws", "that": "x", "below": 0.6}])j");
}

// Two spins agree with the probability 1 / (1 + exp(-2 * 4)), and seldom turn over.
TEST(Causes, AMagnetWithNoTargetNeedNotTurnOver) {
  expect_outcomes_of_ids(
      R"j("runs": {"g": {"start": {"a": 1, "b": 1}, "chains": 32, "warmup": 50, "draws": 500,
      "sampler": {"kind": "steps", "updates": ["a = 2 * bernoulli_logit_rng(8 * b) - 1", "b = 2 * bernoulli_logit_rng(8 * a) - 1"]}}},
    "measures": {"m": "mean(g.a * g.b)"},
    "claims": [{"id": "confirmed: the energy", "that": "m", "equals": "tanh(4)", "within": 0.001}])j");
}

TEST(Causes, TheEndsOfChainsMustHaveSettled) {
  for (const std::string keys : {R"("draws": 1)", R"("draws": 1, "warmup": 0, "thin": 1000)",
                                 R"("draws": 1, "warmup": 1000, "start": {"x": 0})"}) {
    expect_outcomes_of_ids(
        fmt::format(R"j("runs": {{
        "g": {{"target": {0}, "sampler": {{"kind": "random_walk", "step": 0.1}}, "chains": 16, {1}}},
        "h": {{"target": {0}, "sampler": {{"kind": "random_walk", "step": 2}}, "chains": 16, {1}}}}},
      "measures": {{"slow": "mean(g.x)", "fast": "mean(h.x)"}},
      "claims": [{{"id": "drift: slow", "that": "slow", "below": 45}},
                 {{"id": "confirmed: fast", "that": "fast", "equals": 50, "within": 0.5}}])j",
                    R"j({"parameters": {"x": "real"}, "log_density": "x ~ normal(50, 1)"})j", keys));
  }
}

TEST(Causes, DrawsThatAreUsedWholeMustHaveSettledButASingleDrawNeedNot) {
  expect_outcomes_of_ids(R"j("runs": {"g": {"start": {"x": 30}, "warmup": 10, "draws": 100, "chains": 4,
      "sampler": {"kind": "steps", "updates": "x ~ normal(0.99 * x, sqrt(1 - 0.99^2))"}}},
    "measures": {"least": "min(g.x)", "last": "mean(g.x[:, 100])"},
    "claims": [{"id": "drift: the least", "that": "least", "above": 0},
               {"id": "confirmed: the way there", "that": "least", "above": 0, "about": "transient"},
               {"id": "confirmed: one draw", "that": "last", "equals": "30 * 0.99^110", "within": 0.5}])j");
}

// The last term adds 1e6 * Phi(-4.75) = 1.017.
TEST(Causes, ARareJumpIsSeenAmongManyComparisons) {
  for (const int comparisons : {20, 300}) {
    std::string common = "0";
    for (int i = 1; i < comparisons; ++i) common += fmt::format(" + (x > {0}) - (x < -{0})", 1.0 / i);
    const auto claims = testing::check_claims(fmt::format(R"j({{"title": "",
      "let": {{"x": "normal_rng(zeros_vector(10), 1)"}}, "measures": {{"m": "mean(x + ({}) / {} + 1e6 * (x > 4.75))"}},
      "claims": [{{"id": "a", "that": "m", "below": 0.5}}]}})j",
                                                          common, comparisons));
    EXPECT_EQ(claims[0].verdict, Verdict::inconclusive) << comparisons;
  }
}

// Only the median is halved, so the halves agree though the chains mix well. By symmetry the mean is 0.
TEST(Causes, ASumOverAllDrawsIsNoSignOfStuckChains) {
  expect_outcomes_of_ids(R"j("runs": {"g": {"sampler": {"kind": "random_walk", "step": 2.4}, "draws": 100,
      "target": {"parameters": {"x": "real"}, "log_density": "-x^2 / 2"}}},
    "measures": {"total": "sum(g.x - median(g.x) / 100)"},
    "claims": [{"id": "confirmed: symmetric", "that": "total", "equals": 0, "within": 40}])j");
}

// The mean is 1e6 * Phi(-4.75) = 1.017, from draws that 1024 replicates are unlikely to have. Cutting a tail
// off, at a place that no draw reaches, hides nothing.
TEST(Causes, ARareJumpIsSeenInsideAMeasureThatVaries) {
  expect_outcomes_of_ids(R"j("let": {"x": "normal_rng(zeros_vector(10), 1)"},
    "measures": {"loss": "mean(x + 1e6 * (x > 4.75))", "cut": "mean(x * (x < 100))",
                 "clipped": "mean(abs(x) > 100 ? 100 : x)", "common": "mean(x + (x > 1))"},
    "claims": [{"id": "rare-event: false", "that": "loss", "below": 0.5},
               {"id": "confirmed: cut", "that": "cut", "equals": 0, "within": 0.2},
               {"id": "confirmed: clipped", "that": "clipped", "equals": 0, "within": 0.2},
               {"id": "confirmed: common", "that": "common", "equals": "Phi(-1)", "within": 0.3}])j");
}

// The autocorrelation time is (1 + 0.8) / (1 - 0.8), and its estimate from 50 draws overshoots.
TEST(Causes, BiasIsSeenWhateverItsSign) {
  expect_outcomes_of_ids(R"j("runs": {"g": {"start": {"x": "normal_rng(0, 1)"}, "chains": 64, "draws": 50,
      "sampler": {"kind": "steps", "updates": "x ~ normal(0.8 * x, 0.6)"}}},
    "measures": {"time": "autocorrelation_time(g.x)", "v": "variance(g.x[1])"},
    "claims": [{"id": "bias: true", "that": "time", "equals": 9, "within": 0.4},
               {"id": "bias: false", "that": "time", "above": 9.5},
               {"id": "bias: a variance", "that": "v", "below": 0.95},
               {"id": "confirmed: at this length", "that": "v", "below": 0.95, "about": "estimator"}])j");
}

// The time is (1 + 0.965) / (1 - 0.965) = 56, and no estimate from 23 draws can come near it.
TEST(Causes, AVeryShortChainPutsNoLimitOnAnAutocorrelationTime) {
  expect_outcomes_of_ids(R"j("runs": {"g": {"start": {"x": "normal_rng(0, 1)"}, "chains": 16, "draws": 23,
      "sampler": {"kind": "steps", "updates": "x ~ normal(0.965 * x, sqrt(1 - 0.965^2))"}}},
    "measures": {"time": "autocorrelation_time(g.x)"}, "claims": [{"id": "bias: false", "that": "time", "below": 53}])j");
}

// The variance is 1, of which so short a chain sees about a fifth.
TEST(Causes, ALargeBiasMustShowThatItShrinks) {
  for (int file = 0; file < 20; ++file) {
    const auto claims = testing::check_claims(R"j({"title": "", "measures": {"v": "variance(g.x)"},
      "runs": {"g": {"start": {"x": "normal_rng(0, 1)"}, "draws": 32,
                     "sampler": {"kind": "steps", "updates": "x ~ normal(0.98 * x, sqrt(1 - 0.98^2))"}}},
      "claims": [{"id": "a", "that": "v", "below": 0.9}]})j",
                                              std::to_string(file) + ".json");
    EXPECT_NE(claims[0].verdict, Verdict::confirmed) << file;
  }
}

// So short a chain sees about a third of the variance. Under this name, 32 replicates hardly show that.
TEST(Causes, TheFirstReplicatesMayHideABias) {
  const auto claims = testing::check_claims(R"j({"title": "", "measures": {"v": "variance(g.x)"},
    "runs": {"g": {"start": {"x": "normal_rng(0, 1)"}, "draws": 42, "sampler": {"kind": "steps",
                   "updates": "x ~ normal(0.9682033722916072 * x, 0.2501644057078453)"}}},
    "claims": [{"id": "a", "that": "v", "below": 0.95}]})j",
                                            "short_chains-79.json");
  EXPECT_EQ(claims[0].verdict, Verdict::inconclusive);
}

// The ratio tends to rho, but at these lengths it is hardly nearer than at half of them.
TEST(Causes, ABiasMayBeTheSameInHalvesOfFewEffectiveDraws) {
  for (const double rho : {0.99, 0.999}) {
    for (const int draws : {4, 5, 6, 8, 12, 17, 18, 19, 21, 23, 27, 33, 36, 41, 50, 64, 100}) {
      const auto claims = testing::check_claims(fmt::format(
          R"j({{"title": "", "measures": {{"r": "mean(g.x[1, 2:] * g.x[1, :{0}]) / mean(g.x[1]^2)"}},
          "runs": {{"g": {{"start": {{"x": "normal_rng(0, 1)"}}, "draws": {1}, "sampler": {{"kind": "steps",
                         "updates": "x ~ normal({2} * x, sqrt(1 - {2}^2))"}}}}}},
          "claims": [{{"id": "a", "that": "r", "below": {3}}}]}})j",
          draws - 1, draws, rho, rho - (1 - rho) / 2));
      EXPECT_EQ(claims[0].verdict, Verdict::inconclusive) << rho << " " << draws;
    }
  }
}

TEST(Causes, HalvesAreThoseOfEachElement) {
  expect_outcomes_of_ids(R"j("runs": {"g": {"start": {"x": [0, 0, 0]}, "chains": 5, "warmup": 1, "draws": 9,
      "sampler": {"kind": "steps", "updates": "x ~ normal([1, t, 3], 0.1)"}}}, "measures": {"m": "mean(g.x)"},
    "claims": [{"id": "confirmed: first", "that": "m[1]", "equals": 1, "within": 0.1},
               {"id": "drift: second", "that": "m[2]", "equals": 6, "within": 0.1},
               {"id": "confirmed: third", "that": "m[3]", "equals": 3, "within": 0.1}])j");
}

TEST(Runs, WarmUpFromAStartIfAFileHasValuesToLearn) {
  const std::string counting = R"({"kind": "steps", "tuned": {"k": 0}, "updates": ["k = k + 1", "x = k"]})";
  for (const std::string& sampler :
       {counting, R"({"kind": "steps", "updates": {"if": "t > 0", "then": )" + counting + "}}"}) {
    expect_outcomes_of_ids(R"("runs": {"g": {"start": {"x": 0}, "draws": 2, "sampler": )" + sampler + R"j(}},
      "measures": {"learnt": "mean(g.x)"},
      "claims": [{"id": "confirmed: the usual warm-up", "that": "learnt", "equals": 1000, "within": 0}])j");
  }
}

TEST(Causes, ACountOfWorkThatNeverVariesIsConstant) {
  expect_outcomes_of_ids(
      R"j("runs": {"g": {"target": {"parameters": {"x": "real"}, "log_density": "-x^2 / 2"},
      "sampler": {"kind": "hmc", "step": 0.1, "leapfrogs": 2}, "start": {"x": 0}, "draws": 20}},
    "measures": {"cost": "mean(g.leapfrogs)", "path": "mean(g.step) * mean(g.leapfrogs)", "far": "mean(g.x * (g.x > 9))"},
    "claims": [{"id": "confirmed: count", "that": "cost", "equals": 2, "within": 0},
               {"id": "refuted: length", "that": "path", "above": 0.3},
               {"id": "missing-range: beside a rare event", "that": "cost + far", "below": 3}])j");
}

TEST(Identities, GetAllTheirTrials) {
  const auto claims = testing::check_claims(R"j({"title": "", "measures": {"u": "uniform_rng(0, 1)"},
    "claims": [{"id": "true", "that": "u", "below": 1, "always": true},
               {"id": "false", "that": "u", "below": 0.99, "always": true}]})j");
  ASSERT_TRUE(claims[0].trials);
  const Trials trials = claims[0].trials.value_or(Trials());
  EXPECT_EQ(trials.count, 1024);
  EXPECT_NEAR(std::pow(1 - trials.failure_rate_ruled_out, 1024), 1e-4, 1e-12);
  EXPECT_EQ(claims[1].verdict, Verdict::refuted);
}

TEST(RunJob, ReportsItsProgressAndCanBeCancelled) {
  const RunOptions options{.paths = {MIXWELL_SOURCE_DIR "/examples/experiments/queue.json"}, .views = false};
  std::atomic<bool> cancel = false;
  bool stop_when_running = false;
  Progress last;
  const auto follow = [&](const Progress& progress) {
    last = {"", progress.done, progress.total};
    cancel = stop_when_running && progress.total > 0;
  };
  const Registry registry;
  EXPECT_TRUE(run_experiments(options, registry, {follow, &cancel}).passed());
  EXPECT_EQ(last.done, 1);
  EXPECT_EQ(last.total, 1);
  stop_when_running = true;
  EXPECT_THROW(std::ignore = run_experiments(options, registry, {follow, &cancel}), Cancelled);
  EXPECT_EQ(last.done, 0);
}

}  // namespace
}  // namespace mixwell
