#include <fmt/core.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "mixwell/simd/testing.h"
#include "verification/cli/testing.h"
#include "verification/formats/text/input.h"

namespace mixwell {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using namespace testing;
using Json = nlohmann::ordered_json;
using Texts = std::vector<std::string>;

const Json walk = Json::parse(R"json({
  "title": "Walk",
  "text": "It accepts {{acceptance[2]}}.",
  "sweep": {"s": [0.5, 2.4]},
  "runs": {"walk": {"target": {"parameters": {"x": "real"}, "log_density": "-x^2 / 2"},
                    "sampler": {"kind": "random_walk", "step": "s"}, "chains": 19, "warmup": 100, "draws": 500}},
  "measures": {"acceptance": "mean(walk.accepted)", "square": "mean(walk.x^2)", "noise": "normal_rng(0, 1)"},
  "claims": [{"id": "rate", "that": "acceptance", "equals": "2 / pi * atan(2 / s)", "within": 0.02},
             {"id": "noise", "that": "noise", "equals": 0, "within": 3}],
  "figures": {"rate": {"x": "s", "points": "acceptance", "line": "2 / pi * atan(2 / s)"},
              "draws": {"histogram": "walk.x"}, "trace": {"at": {"s": 2.4}, "trace": "walk.x"}},
  "tables": {"rate": {"step": "s", "measured": "acceptance", "square": "square"}}
})json");

Json patched(const std::string& patch) {
  Json experiment = walk;
  experiment.merge_patch(Json::parse(patch));
  return experiment;
}

class RunCommand : public ::testing::Test {
 protected:
  Outcome run(const std::string& text, const Texts& options = {}) {
    Texts arguments{"run", scratch.write("in/e.json", text)};
    arguments.insert(arguments.end(), options.begin(), options.end());
    return run_mixwell(arguments);
  }

  /// The claims of an experiment, without a report.
  Json claims(const Json& experiment, const std::string& only = "*") {
    const Outcome outcome = run(experiment.dump(), {"--json", "--only", only});
    if (outcome.status == 2) throw std::runtime_error(outcome.err);
    EXPECT_EQ(outcome.status, Json::parse(outcome.out)["passed"] ? 0 : 1);
    return Json::parse(outcome.out)["claims"];
  }

  /// Each claim's id says which verdict is right: "confirmed: ...".
  void expect_verdicts_of_ids(const std::string& experiment) {
    for (const Json& claim : claims(Json::parse(experiment))) {
      const std::string id = claim["id"];
      EXPECT_EQ(claim["verdict"], id.substr(0, id.find(':'))) << claim.dump();
    }
  }

  Files files_of(const std::string& folder) { return files_in(scratch.path(folder)); }

  Scratch scratch;
};

TEST(LinkedFolder, HasTheParentOfTheRealOne) {
  const Scratch scratch;
  const std::filesystem::path top =
      std::filesystem::path(scratch.write("d.json", R"({"c": 1})")).parent_path();
  std::filesystem::create_directories(top / "real/in");
  std::filesystem::create_directory_symlink("real/in", top / "link");
  std::ignore = scratch.write("real/d.json", R"({"c": 2})");
  std::ignore = scratch.write("real/in/p.json", R"j({"title": "p", "data": "../d.json",
    "claims": [{"id": "p", "that": "c^2 + c", "equals": 6, "within": 0.1}]})j");
  for (const char* path : {"link/p.json", "link/../in/p.json", "link"}) {
    EXPECT_EQ(run_mixwell({"run", top / path, "--out", top / "report"}).status, 0) << path;
    EXPECT_EQ(run_mixwell({"run", top / path, "--out", top / "report", "--check"}).status, 0) << path;
  }
}

TEST_F(RunCommand, StatisticsOfDrawsAveragesAndSummariesKeepTheElements) {
  expect_verdicts_of_ids(R"json({"title": "t", "sweep": {"s": [1, 3]},
    "runs": {"w": {"sampler": {"kind": "steps", "updates": ["d ~ normal([-s, s], 1)", "x = uniform_rng(0, 2) * d"]},
                   "start": {"x": [0, 0], "d": [0, 0]}, "chains": 256, "draws": 4}},
    "measures": {"last": "mean(w.x[:, 4])", "each": "w.x[:, 1]"},
    "summaries": [{"over": "s", "measures": {"middle": "mean(last)"}}],
    "claims": [{"id": "confirmed: draws", "that": "last", "equals": "[-s, s]", "within": 0.5},
               {"id": "refuted: draws", "that": "last", "equals": 0, "within": 0.5},
               {"id": "confirmed: averages", "that": "mean(each)", "equals": "[-s, s]", "within": 0.5},
               {"id": "confirmed: summary", "that": "middle", "equals": [-2, 2], "within": 0.5}]})json");
}

TEST_F(RunCommand, ReachesEachVerdictForTheRightReason) {
  expect_verdicts_of_ids(R"json({"title": "", "let": {"z": "normal_rng(0, 1)"},
    "measures": {"z1": "z", "shifted": "z + 0.3 + normal_rng(0, 0.01)", "never": "z > 9", "tiny": "1e-9 * (z > 9)",
                 "endless": "1e-9 * z * (z > 9)",
                 "mostly": "z < 1", "undefined": "log(z)", "e": "exponential_rng(1)", "e2": "e^2", "both": "[z, z + 5]"},
    "claims": [
      {"id": "confirmed: exact", "that": "1 / 3", "equals": 0.333, "within": 0.001},
      {"id": "refuted: exact", "that": "1 / 3", "equals": 0.333, "within": 0.0001},
      {"id": "refuted: above is strict", "that": 1, "above": 1},
      {"id": "inconclusive: exact NaN", "that": "0 / 0", "below": 1},
      {"id": "confirmed: mean", "that": "z1", "equals": 0, "within": 1},
      {"id": "refuted: mean", "that": "z1", "equals": 2, "within": 1},
      {"id": "inconclusive: too fine", "that": "z1", "equals": 0, "within": 0.01},
      {"id": "inconclusive: at the edge", "that": "z1", "above": 0},
      {"id": "refuted: one element", "that": "both", "above": -1, "below": 1},
      {"id": "confirmed: paired", "that": "shifted", "above": "z1 + 0.25", "below": "z1 + 0.35"},
      {"id": "refuted: paired", "that": "shifted", "equals": "z1", "within": 0.2},
      {"id": "inconclusive: noisy expectation", "that": 0, "equals": "z1", "within": 0.01},
      {"id": "confirmed: formula of averages", "that": "e2 - e^2", "equals": 1, "within": 2},
      {"id": "confirmed: true or false has a range", "that": "never", "below": 0.05},
      {"id": "inconclusive: rarer than can be shown", "that": "never", "below": 0.001},
      {"id": "inconclusive: rare with no range", "that": "endless", "below": 0.05},
      {"id": "confirmed: rare with a range", "that": "endless", "below": 1e-8, "range": [0, 1e-7]},
      {"id": "confirmed: rare with the graph's range", "that": "tiny", "below": 1e-10},
      {"id": "inconclusive: a comparison of averages is not smooth", "that": "z1 < 9", "above": 0.5},
      {"id": "confirmed: identity", "that": "never", "equals": 0, "within": 0, "always": true},
      {"id": "refuted: identity", "that": "mostly", "equals": 1, "within": 0.5, "always": true},
      {"id": "inconclusive: nor with a range", "that": "z1 > 0.02 ? 1 : 0", "below": 2, "range": [0, 1]},
      {"id": "inconclusive: noise hides a rare event", "that": "never", "below": "0.002 + 1e-4 * z1"},
      {"id": "inconclusive: or is taken from it", "that": "endless + 1e-4 * z1", "below": 0.002, "range": [-1, 1]},
      {"id": "inconclusive: a rare bound", "that": "1e-4 * z1", "above": "never - 0.002"},
      {"id": "confirmed: beside a bounded rare one", "that": "z1 / (1 + tiny)", "below": 2},
      {"id": "inconclusive: beside an unbounded one", "that": "z1 + endless", "below": 2},
      {"id": "inconclusive: NaN", "that": "undefined", "below": 100}]})json");
}

TEST_F(RunCommand, TellsElementsThatAreConstantFromThoseThatLookIt) {
  expect_verdicts_of_ids(
      R"json({"title": "", "let": {"z": "normal_rng(0, 1)", "y": "normal_rng([0, 0, 0, 0], 1)"},
    "measures": {"m": "z", "pair": "[2, z]", "c": "[5, 10] + z / 9", "tiny": "[1e-9 * z * (z > 9), z]",
                 "r": "autocorrelation(y, 0:1)", "masked": "[0, 1] * z", "chosen": "[1, 0] ? 3 : z"},
    "claims": [
      {"id": "confirmed: in the claim", "that": "[1, m]", "equals": [1, 0], "within": [0, 1]},
      {"id": "refuted: in the claim", "that": "[1, m]", "equals": [1.001, 0], "within": [0, 1]},
      {"id": "confirmed: in the measure", "that": "sqrt(pair + 7)", "equals": [3, 2.6], "within": [0, 1]},
      {"id": "confirmed: a ratio to itself", "that": "c / c[1]", "equals": [1, 2], "within": [0, 0.1]},
      {"id": "confirmed: rearranged", "that": "pair[[2, 1]]", "equals": [0, 2], "within": [1, 0]},
      {"id": "confirmed: lag 0", "that": "r", "equals": [1, 0], "within": [1e-12, 1]},
      {"id": "confirmed: times 0", "that": "masked", "equals": 0, "within": [0, 1]},
      {"id": "confirmed: a constant choice", "that": "chosen", "equals": [3, 0], "within": [0, 1]},
      {"id": "inconclusive: rare", "that": "tiny", "equals": 0, "within": 1},
      {"id": "inconclusive: a ratio of rare ones", "that": "(1 + tiny[1]) / (1 + 2 * tiny[1])", "equals": 1, "within": 1},
      {"id": "inconclusive: flat only here", "that": "[max(m, 9), m]", "equals": [9, 0], "within": 1},
      {"id": "inconclusive: against a rare bound", "that": "pair", "above": "tiny - 1"}]})json");
}

// b is 0 once in 10^6 replicates, so each of these claims is false.
TEST_F(RunCommand, DoesNotTakeATestForARareNanToBeConstant) {
  expect_verdicts_of_ids(
      R"json({"title": "", "let": {"b": "bernoulli_rng(1 - 1e-6)", "w": "1 / b", "y": "normal_rng([0, 0, 0, 0], 1) * b"},
    "measures": {"ratio": "is_nan(b / b)", "difference": "w - w != 0", "product": "is_nan(1 + 0 * w)",
                 "stuck": "is_nan(autocorrelation(y, 0))", "rare": "1 - b"},
    "claims": [
      {"id": "inconclusive: 0 / 0", "that": "ratio", "equals": 0, "within": 1e-9},
      {"id": "inconclusive: inf - inf", "that": "difference", "equals": 0, "within": 1e-9},
      {"id": "inconclusive: 0 * inf", "that": "product", "equals": 0, "within": 1e-9},
      {"id": "inconclusive: a stuck chain", "that": "stuck", "equals": 0, "within": 1e-9},
      {"id": "inconclusive: an average that is 0 so far", "that": "fmax(rare / rare, 0)", "equals": 0, "within": 0.1}]})json");
}

TEST_F(RunCommand, FoldsAndStacksTheSweep) {
  const Json results =
      claims(Json::parse(R"json({"title": "", "sweep": {"a": "1:3", "b": [10, 20]}, "let": {"c": "2 * a"},
    "measures": {"m": "c * b"},
    "summaries": [{"over": "a", "measures": {"rise": "slope(a, m)"}}, {"over": "b", "measures": {"total": "sum(rise)"}}],
    "claims": [{"id": "each", "that": "m", "equals": "2 * a * b", "within": 0},
               {"id": "some", "that": "[m, rise]", "at": {"a": [1, 3], "b": 20}, "equals": ["40 * a", 40], "within": 1e-12},
               {"id": "list", "that": "m", "over": "b", "equals": "[20, 40] * a", "within": 0},
               {"id": "matrix", "that": "m", "over": ["a", "b"], "equals": [[20, 40], [40, 80], [60, 120]], "within": 0},
               {"id": "one", "that": "total", "equals": 60, "within": 1e-12},
               {"id": "crossed", "that": "c * b", "over": ["a", "b"], "equals": "m", "within": 0}]})json"));
  std::vector<std::size_t> counts;
  for (const Json& claim : results) {
    EXPECT_EQ(claim["verdict"], "confirmed") << claim.dump();
    counts.push_back(claim["cases"].size());
  }
  EXPECT_THAT(counts, ::testing::ElementsAre(6, 4, 6, 6, 1, 6));
  EXPECT_EQ(results[1]["cases"][3]["at"], Json::parse(R"({"a": 3, "b": 20})"));
  EXPECT_EQ(results[3]["cases"][1]["element"], Json::parse("[1, 2]"));
}

TEST_F(RunCommand, JudgesEachPointOnItsOwnReplicatesBesideASummary) {
  // The odd points are noisy, and need more replicates than the even ones.
  const Json results = claims(Json::parse(R"json({"title": "", "sweep": {"s": "1:400"},
    "measures": {"m": "normal_rng(s, s % 2 ? 1 : 1e-3)"}, "summaries": [{"over": "s", "measures": {"p": "mean(m)"}}],
    "claims": [{"id": "own", "that": "m", "equals": "s", "within": 0.5},
               {"id": "centred", "that": "(m - p) * (1:100)", "equals": "(s - 200.5) * (1:100)", "within": "5 * (1:100)"}]})json"));
  for (const Json& claim : results) EXPECT_EQ(claim["verdict"], "confirmed");
  std::array<int, 2> most{};
  for (std::size_t i = 0; i < 400; ++i)
    most[i % 2] = std::max<int>(most[i % 2], results[0]["cases"][i]["replicates"]);
  EXPECT_GT(most[0], most[1]);
}

TEST_F(RunCommand, StoresDrawsByChainDrawAndElement) {
  // 300 chains are two batches, and a state of 200 numbers makes batches of one.
  for (const auto& [chains, size] : {std::pair(300, 2), {3, 200}}) {
    expect_verdicts_of_ids(fmt::format(R"json({{"title": "", "let": {{"C": {}, "n": {}}},
      "runs": {{"r": {{"start": {{"v": "1000 * chain + (1:n)", "k": 0}}, "chains": "C", "warmup": 5, "thin": 2, "draws": 70,
                     "sampler": {{"kind": "steps", "updates": ["v = v + 1e6", "k = t"]}}, "record": {{"gain": "k - previous.k"}}}}}},
      "measures": {{"error": "r.v - [[1000 * c + (1:n) + 1e6 * (5 + 2 * i) for i in 1:70] for c in 1:C]",
                   "ends": "[r.k[C, 1], r.k[1, 70], mean(r.gain)]"}},
      "claims": [{{"id": "confirmed: layout", "that": "max(abs(error))", "equals": 0, "within": 0}},
                 {{"id": "confirmed: counts", "that": "ends", "equals": [7, 145, 1], "within": 0}}]}})json",
                                       chains, size));
  }
}

TEST_F(RunCommand, EveryKindKeepsAConstrainedTarget) {
  // a is Gamma(3, 1), and b given a is normal with mean a: E a = 3 and E ab = 12.
  for (
      const std::string sampler :
      {R"({"kind": "random_walk", "step": 0.7})", R"({"kind": "mala", "step": 0.3})",
       R"j({"kind": "metropolis_hastings", "proposal": ["a ~ normal(a, uniform_rng(0.2, 3))", "b ~ normal(b, a * uniform_rng(0.1, 1))"]})j",
       R"j({"kind": "hmc", "step": "uniform_rng(0.1, 0.2)", "leapfrogs": "discrete_range_rng(2, 6)"})j",
       R"j({"kind": "metropolis_hastings", "proposal": ["a ~ lognormal(log(a), 0.5)", "b ~ normal((a + b) / 2, 1.5)"]})j",
       R"j({"kind": "metropolis_hastings", "propose": {"a": "a * lognormal_rng(0, 0.5)", "b": "b + normal_rng(0, 1)"},
               "log_correction": "log(proposed.a / a)"})j",
       R"j({"kind": "gibbs", "updates": ["b ~ normal(a, 1)", {"on": ["a"], "kind": "random_walk", "step": 0.7}]})j",
       R"j({"kind": "gibbs", "updates": [{"on": "b", "kind": "mala", "step": 1}, {"on": "a", "kind": "mala", "step": 0.3}]})j"}) {
    SCOPED_TRACE(sampler);
    expect_verdicts_of_ids(R"json({"title": "", "runs": {"r": {"sampler": )json" + sampler + R"json(,
        "target": {"parameters": {"a": "positive", "b": "real"}, "log_density": ["a ~ gamma(3, 1)", "b ~ normal(a, 1)"]},
        "start": {"a": "gamma_rng(3, 1)", "b": "normal_rng(a, 1)"}, "chains": 512, "warmup": 30, "draws": 10,
        "record": {"jump": "abs(a - previous.a)"}}},
      "measures": {"moments": "[mean(r.a), mean(r.a * r.b)]", "jump": "mean(r.jump)"},
      "claims": [{"id": "confirmed: moments", "that": "moments", "equals": [3, 12], "within": [0.1, 0.8]},
                 {"id": "confirmed: it moves", "that": "jump", "above": 0.1}]})json");
  }
}

TEST_F(RunCommand, ConfirmsNothingOfAChainThatBlewUp) {
  expect_verdicts_of_ids(R"json({"title": "", "measures": {"far": "mean(abs(r.x) > 3)"},
    "runs": {"r": {"start": {"x": 0}, "warmup": 2000, "draws": 5, "sampler": {"kind": "steps", "updates": "x ~ normal(x - 4.5 * x, 3)"}}},
    "claims": [{"id": "inconclusive: NaN is not near", "that": "far", "below": 0.2, "range": [0, 1]}]})json");
}

TEST_F(RunCommand, SeesAMissingHastingsTerm) {
  expect_verdicts_of_ids(R"json({"title": "", "runs": {"r": {"chains": 64, "warmup": 100, "draws": 100,
      "target": {"parameters": {"x": "positive"}, "log_density": "x ~ gamma(3, 1)"},
      "sampler": {"kind": "metropolis_hastings", "propose": {"x": "x * lognormal_rng(0, 1)"}, "log_correction": 0}}},
    "measures": {"m": "mean(r.x)"},
    "claims": [{"id": "refuted: the target's mean", "that": "m", "equals": 3, "within": 0.1},
               {"id": "confirmed: that of the target over x", "that": "m", "equals": 2, "within": 0.1}]})json");
}

TEST_F(RunCommand, MovesIntegersAndCountsEachChainsGradients) {
  expect_verdicts_of_ids(R"json({"title": "", "let": {"w": [1, 2, 4, 2, 1]}, "runs": {
      "k": {"target": {"parameters": {"k": "integer"}, "log_density": "log(w[k])"}, "start": {"k": 1}, "chains": 64, "warmup": 50, "draws": 200,
            "sampler": {"kind": "metropolis_hastings", "propose": {"k": "k + 2 * bernoulli_rng(0.5) - 1"}, "log_correction": 0}},
      "h": {"target": {"parameters": {"x": "real[2]"}, "log_density": "-x^2 / 2"}, "start": {"x": "normal_rng(0, 1)"}, "chains": 9, "draws": 5,
            "sampler": {"kind": "hmc", "step": 0.1, "leapfrogs": "discrete_range_rng(1, 9)"},
            "record": {"apart": "x[1] != x[2]", "kept": "accepted ? x == proposed.x : x == previous.x"}}},
    "measures": {"law": "[mean(k.k == i) for i in 1:5]", "sound": "all(h.gradients == h.leapfrogs) && all(h.apart) && all(h.kept) && all(h.step == 0.1)"},
    "claims": [{"id": "confirmed: law", "that": "law", "equals": "w / 10", "within": 0.02},
               {"id": "confirmed: records", "that": "sound", "equals": true, "within": 0, "always": true}]})json");
}

TEST_F(RunCommand, AClaimsNumbersDoNotDependOnTheOthers) {
  const Json experiment =
      patched(R"json({"measures": {"early": "uniform_rng(0, 1)", "late": "normal_rng(0, 1)"},
    "claims": [{"id": "a", "that": "square", "equals": 1, "within": 0.05}, {"id": "b", "that": "acceptance", "above": 0.1},
               {"id": "c", "that": "noise", "equals": 0, "within": 0.5}, {"id": "d.part", "that": "late", "below": 5}]})json");
  const Json all = claims(experiment);
  EXPECT_EQ(claims(experiment, "b")[0], all[1]);
  EXPECT_EQ(claims(experiment, "d")[0], all[3]);
}

TEST_F(RunCommand, WritesTheSameReportWithAnyThreadsAndVectorWidth) {
  ASSERT_EQ(run(walk.dump(), {"--out", scratch.path("first"), "--threads", "1"}).status, 0);
  EXPECT_THAT(files_of("first")["e.md"],
              AllOf(HasSubstr("It accepts 0.44"), HasSubstr("e/rate.svg"), HasSubstr("--seed 1")));
  on_each_instruction_set([&](const std::string& name) {
    if (name == "portable" && simd::instruction_sets().size() > 1) return;
    ASSERT_EQ(run(walk.dump(), {"--out", scratch.path(name), "--threads", "5"}).status, 0);
    EXPECT_TRUE(files_of(name) == files_of("first"));
  });
  EXPECT_EQ(run(walk.dump(), {"--out", scratch.path("first"), "--check"}).status, 0);
  const Outcome other_seed = run(walk.dump(), {"--out", scratch.path("first"), "--check", "--seed", "0"});
  EXPECT_EQ(other_seed.status, 1);
  EXPECT_THAT(other_seed.out, HasSubstr("e/rate.dat"));
}

TEST_F(RunCommand, ShowsTheEvidenceAgainstAFailedClaim) {
  const Json wrong =
      patched(R"json({"claims": [{"id": "half", "that": "acceptance", "equals": 0.5, "within": 0.01}]})json");
  const Outcome outcome = run(wrong.dump(), {"--only", "h*", "--junit", scratch.path("junit.xml")});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("e.json: half: refuted"), HasSubstr("estimate 0.84"),
                                 HasSubstr("expected 0.5 ± 0.01")));
  EXPECT_THAT(read_file(scratch.path("junit.xml")).bytes, HasSubstr("<failure"));
}

TEST_F(RunCommand, FindsExperimentsAmongOtherFiles) {
  scratch.write(
      "in/targets/t.json",
      R"json({"title": "T", "parameters": {"x": "real"}, "log_density": "y ~ normal(x, 1)", "data": "y.json"})json");
  scratch.write("in/targets/y.json", R"({"y": [1, 3], "claims": [5, 6], "runs": 3})");
  scratch.write("in/gibbs.json", R"json({"kind": "gibbs", "updates": "x ~ normal(mean(y), sqrt(0.5))"})json");
  scratch.write("in/a/e.json",
                "\xEF\xBB\xBF// A comment\r\n"
                R"json({"title": "", "measures": {"m": "mean(r.x)"},
    "runs": {"r": {"target": "../targets/t.json", "sampler": "../gibbs.json"}}, "claims": [{"id": "m", "that": "m", "equals": 2, "within": 0.1}]})json");
  const Texts command{"run", scratch.path("in"), "--out", scratch.path("in/report")};
  EXPECT_EQ(run_mixwell(command).status, 0);
  EXPECT_EQ(run_mixwell(command).status, 0);
  EXPECT_TRUE(files_of("in/report").contains("a/e.md"));
  scratch.write("in/b.json", R"({"title": "B", "claim": []})");
  EXPECT_THAT(run_mixwell(command).err, HasSubstr("did you mean 'claims'?"));
  scratch.write("in/b.json", R"({"title": "B", "claims": [{"id": "m", "that": 1, "above": 0}]})");
  EXPECT_THAT(run_mixwell(command).err, HasSubstr("the id 'm' is taken"));
}

TEST_F(RunCommand, DrawsPartOfASampleInAChosenColour) {
  const Outcome outcome = run(R"({"title": "Part", "claims": [{"id": "a", "that": 1, "above": 0}],
    "figures": {"part": {"histogram": {"": {"y": "[1, 2, 2, 2, 0 / 0]", "colour": 3}}, "line": "[0.5, 0.5]"}}})",
                              {"--out", scratch.path("report")});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(read_file(scratch.path("report/e/part.dat")).bytes, HasSubstr("1 0.25\n2 0.75\n"));
  EXPECT_THAT(read_file(scratch.path("report/e/part.gp")).bytes, HasSubstr("'#009E73' notitle"));
}

TEST_F(RunCommand, SaysThatItRescaledRoundedRows) {
  const Outcome outcome = run(R"json({"title": "", "let": {"P": [[0.333, 0.666], [0.5, 0.5]]},
    "claims": [{"id": "a", "that": "stationary(P)[1]", "equals": "3 / 7", "within": 1e-12}]})json",
                              {"--only", "a"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr("escaled"));
}

TEST_F(RunCommand, RefusesBadInputAndKeepsTheEarlierReport) {
  const auto in_run = [](const std::string& keys) {
    return patched(R"({"runs": {"walk": {)" + keys + "}}}").dump();
  };
  const auto claiming = [](const std::string& keys) {
    return patched(R"({"claims": [{"id": "c", )" + keys + "}]}").dump();
  };
  const auto with = [](const std::string& keys) { return patched("{" + keys + "}").dump(); };
  const std::vector<std::pair<std::string, std::string>> table{
      {"{\"title\": \"\",\n \"claims\": [1,]}", "line 2, column 15"},
      {R"({"title": "", "let": {"a": 1, "a": 2}})", "let.a: duplicate key"},
      {std::string(10'000, '['), "nest more than 64 deep"},
      {"[]", "expected an object"},
      {R"({"title": "", "claims": []})", "no claims"},
      {R"({"title": "", "text": "Only words.", "figures": {}})", "no claims"},
      {with(R"("measure": {})"), "unknown key 'measure'; did you mean 'measures'?"},
      {with(R"("let": {"a": "b", "b": "a + 1"})"), "a -> b -> a"},
      {with(R"("let": {"s": 1})"), "'s' is already defined"},
      {with(R"("let": {"a-b": 1})"), "formulas cannot refer to 'a-b'"},
      {with(R"("let": {"unused": "1 + typo"})"), "let.unused: column 5: unknown name 'typo'"},
      {with(R"j("let": {"p": "stationary([[0.8, 0.1], [0.4, 0.6]])"})j"), "row 1"},
      {with(R"j("measures": {"square": "mean(walk.y)"})j"),
       "measures.square: column 6: the run 'walk' has no 'y'"},
      {with(R"j("measures": {"square": "mean(wlak.x)"})j"), "did you mean 'walk'?"},
      {with(R"j("measures": {"square": "mean(walk.energy)"})j"), "has no 'energy'"},
      {with(R"("text": "{{acceptance[3]}}")"), "index 3 is out of range"},
      {with(R"("figures": {"rate": {"point": "s"}})"), "did you mean 'points'?"},
      {with(R"("sweep": {"s": [1, -1]})"), "must be a positive number, not -1\n    (at s = -1)"},
      {with(R"("sweep": {"a": "1:1000", "b": "1:1000"})"), "100000 points"},
      {in_run(R"("sampler": {"kind": "randomwalk"})"), "did you mean 'random_walk'?"},
      {in_run(R"("sampler": {"stpe": 1})"), "runs.walk.sampler: unknown key 'stpe'"},
      {in_run(R"j("sampler": {"step": "1 + abs(x)"})j"), "would not keep its target"},
      {in_run(R"("sampler": {"step": "acceptance"})"), "is measured from the runs"},
      {in_run(R"("target": "missing.json")"), "missing.json"},
      {in_run(R"("target": {"parameters": {"x": "positive"}}, "start": {"x": -1})"),
       "outside the support: x is not positive"},
      {in_run(R"j("target": {"log_density": "log(x) - x"}, "start": {"x": -1})j"),
       "'log(x) - x' is not finite at x = -1"},
      {in_run(R"j("target": {"log_density": "log(-x^2)"})j"), "no finite starting point"},
      {in_run(R"j("target": {"log_density": "[1, -2] ~ poisson(exp(x))"})j"),
       "element [2] of the left side is -2"},
      {in_run(R"j("target": {"log_density": "x * normal_rng(0, 1)"})j"), "cannot be random"},
      {in_run(R"("target": {"parameters": {"x": "integer"}})"), "'x' is an integer"},
      {in_run(R"("target": {"parameters": {"x": "rael"}})"), "did you mean 'real'?"},
      {in_run(R"("start": {"x": [1, 2]})"), "mismatched shapes"},
      {in_run(R"("start": {"xx": 1})"), "did you mean 'x'?"},
      {in_run(R"("target": {"data": {"s": 1}})"), "would hide the sweep"},
      {in_run(R"("target": {"parameters": {"x": "real[1e9]"}})"), "parameters.x"},
      {in_run(
           R"j("target": {"parameters": {"x": "positive", "y": "real"}}, "start": {"x": "normal_rng(0, 1)"})j"),
       "x is not positive"},
      {in_run(
           R"j("sampler": {"kind": "metropolis_hastings", "step": null, "proposal": "x ~ normal(x, gamma_rng(1 + x^2, 1))"})j"),
       "may not depend on the state"},
      {in_run(
           R"j("start": {"v": [0, 0]}, "sampler": {"kind": "steps", "step": null, "updates": "v = normal_rng(0, 1)"})j"),
       "one random number would be shared"},
      {in_run(R"("draws": 0.5)"), "whole number"},
      {in_run(R"("chains": 1e6, "draws": 1e6)"), "too large for memory"},
      {claiming(R"("that": "square", "equals": 1)"), "needs a tolerance"},
      {claiming(R"("that": "square", "equals": 1, "within": "inf")"), "finite"},
      {claiming(R"("that": "square", "above": 2, "below": 1)"), "exchange"},
      {claiming(R"("that": "square", "equals": [1, 1], "within": 1)"), "name the axis in 'over'"},
      {claiming(R"("that": "square", "above": 0, "at": {"s": 7})"), "no point with s = 7"},
      {claiming(R"("that": "1:0", "above": 0)"), "could not fail"},
      {claiming(R"j("that": "mean(walk.x)", "above": 0)j"), "reduce them in 'measures'"},
      {claiming(R"j("that": "normal_rng(0, 1)", "above": 0)j"), "only a measure can draw"},
      // Only running can show this one.
      {in_run(
           R"j("start": {"v": [0, 0]}, "sampler": {"kind": "steps", "step": null, "updates": "v[t] = 1"})j"),
       "updates: an index"},
  };
  const Texts out{"--out", scratch.path("report")};
  ASSERT_EQ(run(walk.dump(), out).status, 0);
  const auto before = files_of("report");
  for (const auto& [text, message] : table) {
    const Outcome outcome = run(text, out);
    EXPECT_EQ(outcome.status, 2) << message;
    EXPECT_THAT(outcome.err, AllOf(HasSubstr("e.json: "), HasSubstr(message)));
  }
  EXPECT_THAT(run(walk.dump(), {"--only", "rat"}).err, HasSubstr("matches no claim; did you mean 'rate'?"));
  EXPECT_TRUE(files_of("report") == before);
}

}  // namespace
}  // namespace mixwell
