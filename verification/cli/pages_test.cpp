// What `mixwell run` shows of an experiment, and which files it takes for one.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "verification/cli/testing.h"

namespace mixwell {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using namespace testing;

class Pages : public ::testing::Test {
 protected:
  Outcome run(const std::string& keys) {
    scratch.write("in/e.json", R"({"title": "E", )" + keys + "}");
    return run_mixwell({"run", scratch.path("in"), "--out", scratch.path("out"), "--also", "csv", "--json"});
  }

  [[nodiscard]] std::string file(const std::string& path) const {
    return read_file(scratch.path("out/" + path)).bytes;
  }

  /// The numbers in the lines after the first.
  [[nodiscard]] std::vector<double> numbers_in(const std::string& path) const {
    std::string text = file(path);
    std::ranges::replace(text, ',', ' ');
    std::istringstream words(text.substr(text.find('\n')));
    return {std::istream_iterator<double>(words), {}};
  }

  static constexpr const char* claim = R"("claims": [{"id": "c", "that": 1, "above": 0}])";
  Scratch scratch;
};

TEST_F(Pages, ShowOneEstimateThoughPointsAndClaimsNeedDifferentReplicates) {
  const Outcome outcome = run(R"j("text": "<{{(2 * m / 2)[3]}}>", "sweep": {"s": [0.1, 0.5, 1]},
    "measures": {"m": "normal_rng(5, s)"},
    "claims": [{"id": "fine", "that": "m", "equals": 5, "within": 0.45}, {"id": "rough", "that": "m", "above": 1}],
    "figures": {"f": {"x": "s", "points": "m"}}, "tables": {"t": {"s": "s", "m": "m"}})j");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto cases = nlohmann::json::parse(outcome.out)["claims"][0]["cases"];
  ASSERT_LT(cases[0]["replicates"], cases[1]["replicates"]);
  ASSERT_LT(cases[1]["replicates"], cases[2]["replicates"]);
  const std::vector<double> table = numbers_in("e/table-t.csv");
  EXPECT_THAT(numbers_in("e/f.dat"), ::testing::Pointwise(::testing::DoubleNear(1e-4), table));
  for (std::size_t i = 0; i < 3; ++i) {
    EXPECT_NEAR(table.at(4 * i + 1), cases[i]["estimate"].get<double>(), 1e-12);
    const auto rough = nlohmann::json::parse(outcome.out)["claims"][1]["cases"][i];
    EXPECT_EQ(rough["estimate"], cases[i]["estimate"]);
    // The sample's sd is within 40% of s, and the verdict's interval is over three times as wide.
    const double arm = 1.96 * table[4 * i] / std::sqrt(cases[i]["replicates"].get<double>());
    EXPECT_NEAR(table.at(4 * i + 3) - table[4 * i + 1], arm, 0.4 * arm);
  }
  const std::string page = file("e.md");
  const std::size_t start = page.find("\n<") + 2;
  const std::string shown = page.substr(start, page.find('>', start) - start);
  const std::string row = "| s = 1 | " + shown + " |";
  EXPECT_THAT(page, AllOf(HasSubstr("| 1 | " + shown + " ["), HasSubstr(row),
                          HasSubstr("Brackets hold 95% intervals")));
  EXPECT_NE(page.find(row), page.rfind(row));
  EXPECT_THAT(file("e/f.svg"), HasSubstr("Bars are 95% intervals"));
  EXPECT_EQ(file("results.json"), outcome.out);
}

TEST_F(Pages, GiveZerosNoBarAndNameChainsLeftOut) {
  ASSERT_EQ(run(claim + std::string(R"j(, "measures": {"p": "[mean(r.x > 0), mean(r.x > 50)]"},
    "runs": {"r": {"start": {"x": 0}, "chains": 9, "draws": 20, "sampler": {"kind": "steps", "updates": "x ~ normal(0, 1)"}}},
    "figures": {"p": {"points": "p"}, "all": {"trace": "r.x"}, "some": {"trace": "r.x[1:3]"}}, "tables": {"t": {"p": "p"}})j"))
                .status,
            0);
  EXPECT_THAT(file("e/p.dat"), ::testing::EndsWith("\n2 0 0 0\n"));
  EXPECT_THAT(file("e.md"), HasSubstr("\n| 0 |\n"));
  EXPECT_THAT(file("e/all.svg"), HasSubstr("The first 4 of 9 chains are drawn."));
  EXPECT_THAT(file("e/some.svg"), Not(HasSubstr("are drawn")));
}

TEST_F(Pages, MarkAClaimThatSaysNothing) {
  const Outcome outcome =
      run(R"j("measures": {"p": "mean(uniform_rng(zeros_vector(400), 1) < 0.3)", "m": "normal_rng(30, 1)"},
    "claims": [{"id": "wide", "that": "m", "equals": 30, "within": 100},
               {"id": "most", "that": "p", "equals": 0.6, "within": 0.32},
               {"id": "other", "that": "m", "equals": 50, "within": 24},
               {"id": "sound", "that": "m", "equals": 33, "within": 5}])j");
  EXPECT_EQ(outcome.status, 0);
  const std::string tally = "1 confirmed, 3 confirmed but too weak to say anything";
  EXPECT_THAT(outcome.err,
              AllOf(HasSubstr(tally), HasSubstr("wide: confirmed, but too weak\n  its tolerance")));
  EXPECT_THAT(file("README.md"), AllOf(HasSubstr(tally), HasSubstr("## Claims that say nothing")));
  EXPECT_THAT(file("e.md"), AllOf(HasSubstr(tally), HasSubstr("⚠ other"), HasSubstr("✓ sound")));
  const auto claims = nlohmann::json::parse(outcome.out)["claims"];
  for (const auto& each : claims) EXPECT_EQ(each["weakness"].is_null(), each["id"] == "sound");
}

TEST_F(Pages, TellValuesFromTheBracesOfTex) {
  for (const auto& [written, shown] : std::vector<std::pair<std::string, std::string>>{
           {R"($\binom{{n}}{2}$)", ""},
           {R"($$\frac{1}{{x}} + \sqrt[3]{{n}} + \mathbf{{v}}$$)", ""},
           {R"(\(x^{{(t)}}\))", ""},
           {R"($ {{a \over b}} + \frac{{a + b}^2}{c} $)", ""},
           {R"($10^{{k}}$)", "$10^{12}$"},
           {R"($\frac{{k}}{{k + 1}}$)", R"($\frac{12}{13}$)"},
           {R"($\frac{{{n}}}{2}$)", R"($\frac{1, 2}{2}$)"},
           {R"($n \approx{{n}}$)", R"($n \approx1, 2$)"},
           {"_{{k}}_ costs $5", "_12_ costs $5"}}) {
    const Outcome outcome = run(fmt::format(R"({}, "sweep": {{"n": [1, 2]}}, "let": {{"k": 12}}, "text": {})",
                                            claim, nlohmann::json(written).dump()));
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(file("e.md"), HasSubstr('\n' + (shown.empty() ? written : shown) + '\n'));
  }
  EXPECT_THAT(run(claim + std::string(R"(, "text": "$x = {{typo}}$")")).err,
              HasSubstr("unknown name 'typo'"));
}

TEST_F(Pages, NoFileThatLooksLikeAnExperimentIsPassedOverInSilence) {
  const std::string list = R"([{"id": "false", "that": 1, "below": 0}])";
  const std::string wrong = R"(/* A comment */ {"title": "", "claims": )" + list + "}";
  for (const auto& [name, text, status] : std::vector<std::tuple<std::string, std::string, int>>{
           {"x.jsonc", wrong, 1},
           {"x.JSON", wrong, 1},
           {"x.json5", wrong, 1},
           {"x.json5", "{title: 'T', claims: [{id: 'a', that: 1, below: 0},]}", 2},
           {"x.json", R"({"titel": "", "cliams": )" + list + "}", 2},
           {"x.json", '[' + wrong + ']', 2},
           {"x.json.txt", wrong, 2},
           {"x.jsn", wrong, 2},
           {"x", wrong, 2},
           {"x.yaml", "title: T\nclaims:\n  - id: a\n    that: 1\n", 2},
           {"x.json.bak", wrong, 0},
           {".x.json", wrong, 0}}) {
    const std::string path = scratch.write("in/" + name, text);
    const Outcome outcome = run(claim);
    EXPECT_EQ(outcome.status, status) << name;
    EXPECT_THAT(outcome.err, HasSubstr(path));
    std::filesystem::remove(path);
  }
  scratch.write("in/notes.md", "Write this:\n" + wrong);
  scratch.write("in/settings.jsonc", R"({"tabs": 2,})");
  scratch.write("in/insurance.yaml", "id: 3\nclaims: [1, 2]\n");
  const Outcome outcome = run(claim);
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, Not(HasSubstr("looks like")));
}

// The jackknife takes s^2 / n off a square, so two in three of these would lie below 0.
TEST_F(Pages, ShowNothingThatTheFormulaCannotGive) {
  const Outcome outcome = run(R"j("measures": {"m": "normal_rng(zeros_vector(30), 1)"},
    "claims": [{"id": "c", "that": "m^2", "below": 1}],
    "tables": {"t": {"square": "m^2", "size": "abs(m)"}, "signed": {"m": "m"}})j");
  const auto negative = ::testing::ContainsRegex("[,\n]-[0-9]");
  EXPECT_THAT(file("e/table-t.csv"), Not(negative));
  EXPECT_THAT(file("e/table-signed.csv"), negative);
  const auto cases = nlohmann::json::parse(outcome.out)["claims"][0]["cases"];
  ASSERT_EQ(cases.size(), 30);
  for (const auto& each : cases) {
    EXPECT_GE(each["low"].get<double>(), 0);
    EXPECT_GE(each["estimate"].get<double>(), 0);
    EXPECT_GT(each["high"].get<double>(), 0);
  }
}

TEST_F(Pages, TheTerminalSaysWhatIdentitiesRuleOut) {
  scratch.write("e.json", R"j({"title": "", "measures": {"z": "normal_rng(0, 1)"},
    "claims": [{"id": "a", "that": "z", "below": 6, "always": true}]})j");
  // 1 - 1e-4^(1 / 1024) is 0.00895.
  EXPECT_THAT(run_mixwell({"run", scratch.path("e.json"), "--only", "a"}).out,
              HasSubstr("1 identity held in every replicate, which rules out failing in more than 0.9%"));
}

TEST_F(Pages, TheTerminalGivesTheRemedyThatFits) {
  const auto advice = [&](const std::string& measure, const std::string& keys) {
    scratch.write("e.json", R"j({"title": "", "runs": {"g": {"start": {"x": 0}, "draws": 100,
      "sampler": {"kind": "steps", "updates": "x = normal_rng(0, 1)"}}}, "measures": {"m": ")j" +
                                measure + R"("}, "claims": [{"id": "a", )" + keys + "}]}");
    return run_mixwell({"run", scratch.path("e.json"), "--only", "a"}).out;
  };
  // A coverage is true at this length only, so more draws must not be the first advice.
  EXPECT_THAT(advice("abs(mean(g.x)) < 0.196", R"("that": "m", "equals": 0.95, "within": 0.05)"),
              ::testing::ContainsRegex("coverage.*\"estimator\".*more draws"));
  // A Pareto law of index 1, whose estimate lies above the claim, on the side of its tail.
  EXPECT_THAT(advice("1 / uniform_rng(0, 1)", R"("that": "m", "below": 4)"),
              HasSubstr("A few replicates lie so far out"));
  EXPECT_THAT(advice("mean(g.x)", R"j("that": "sd(m)", "equals": 0.1, "within": 0.02)j"),
              HasSubstr("a measure m is its average"));
  // The halves differ by 0.005, a twentieth of the tolerance.
  EXPECT_THAT(advice("mean(g.x[1] / 1000 + (1:100) / 10000)", R"("that": "m", "equals": 1, "within": 0.1)"),
              HasSubstr("even a slight drift counts"));
}

}  // namespace
}  // namespace mixwell
