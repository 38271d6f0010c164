#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <cmath>
#include <pugixml.hpp>
#include <sstream>

#include "verification/report/pages/causes.h"
#include "verification/report/pages/junit.h"
#include "verification/report/pages/results_json.h"
#include "verification/report/pages/run_report.h"
#include "verification/report/pages/summary.h"
#include "verification/report/text/markdown.h"
#include "verification/report/text/numbers.h"
#include "verification/report/text/progress.h"
#include "verification/report/text/text.h"

namespace mixwell::report {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using enum Verdict;

Case exact(double value, double expected, double within) {
  return {.estimate = {value, value, value},
          .expected = expected,
          .within = within,
          .verdict = std::abs(value - expected) <= within ? confirmed : refuted};
}

/// An experiment that passes, with an erratum, and one that fails in both ways.
std::vector<ExperimentResult> examples() {
  const Case wrong{{{"s", "2.4"}}, {1, 2}, {0.44231, 0.44112, 0.44357, 128}, 0.45, 0.002, {}, {}, refuted};
  const Case open{{}, {}, {NAN, -HUGE_VAL, HUGE_VAL, 1024}, {}, {}, 3, {}, inconclusive, Cause::range};
  return {{.name = "lesson/good",
           .file = "good.json",
           .title = "Good",
           .text = {{"Half is ", {{0.5, 0.5, 0.5}}}, {"."}},
           .claims = {{"a/true", "It holds.", "x = 1", confirmed, confirmed, {exact(1, 1, 0)}},
                      {"a/false", "It is 2.", "x = 2", refuted, refuted, {exact(1, 2, 0.5)}}},
           .figures = {{.name = "../plot"}}},
          {.name = "lesson/Bad one",
           .file = "bad one.json",
           .title = "Bad | <b>",
           .seed = 7,
           .claims = {{"b/wrong", "", "rate = 0.45", confirmed, refuted, {wrong}},
                      {"b/<\x01>", "", "y > 3", confirmed, inconclusive, {open}}}}};
}

TEST(Text, IsMadeSafeForItsPlace) {
  EXPECT_EQ(printable("a\tλ\x1B[0m\xC3z"), "a λ\uFFFD[0m\uFFFDz");
  EXPECT_EQ(shortened("αβγδ", 3), "αβ…");
  EXPECT_EQ(shell_word("a/b.json"), "a/b.json");
  EXPECT_EQ(shell_word("it's $x"), R"('it'\''s $x')");
  EXPECT_EQ(markdown::escape("1. *a* [b](c) <i> $x$ ess_bulk _y_\n# z"),
            R"(1\. \*a\* \[b\](c) \<i\> \$x\$ ess_bulk \_y\_ \# z)");
  EXPECT_EQ(markdown::code("a`b"), "`` a`b ``");
  EXPECT_EQ(markdown::fenced("```"), "````\n```\n````\n\n");
  EXPECT_EQ(markdown::table({{"h"}}, {{markdown::code("a || b")}}), "| h |\n| :-- |\n| `a \\|\\| b` |\n\n");
}

TEST(Text, SortsAsATableOfContents) {
  std::vector<std::string> parts{"lesson appendix", "lesson 10", "lesson introspection", "lesson intro",
                                 "Lesson 2"};
  std::ranges::sort(parts, naturally_before);
  EXPECT_THAT(
      parts, ElementsAre("lesson intro", "Lesson 2", "lesson 10", "lesson appendix", "lesson introspection"));
}

TEST(Numbers, HaveTheDigitsThatTheirIntervalsSupport) {
  const Estimate estimate{0.442312, 0.441187, 0.443521, 64};
  EXPECT_THAT(numbers({estimate, {12345.6, 12000, 12700, 64}}), ElementsAre("0.4423", "12346"));
  EXPECT_EQ(interval(estimate), "[0.4411, 0.4436]");
  EXPECT_EQ(interval({1, 0.5, HUGE_VAL, 32}), "[0.50, ∞]");
  EXPECT_EQ(rounded(-0.0001, 0.1), "0.00");
  EXPECT_EQ(rounded(1.23456e-7, 3e-9), "1.235e-7");
}

TEST(Numbers, TellRoundingNoiseFromSmallValues) {
  EXPECT_THAT(numbers({{0.1 + 0.2}, {0.1 + 0.2 - 0.3}, {1e-17}}), ElementsAre("0.3", "≈0", "1e-17"));
  EXPECT_THAT(numbers({{1}, {0x1p-40}, {0x1p-60}}), ElementsAre("1", "9.09495e-13", "8.67362e-19"));
  EXPECT_EQ(describe(exact(0x1p-55, 0, 1e-12)).estimate, "≈0");
  EXPECT_EQ(describe(exact(0x1p-55, 0, 1e-20)).estimate, "2.77556e-17");
}

TEST(Numbers, ShowWhyAnExactCaseFailed) {
  EXPECT_TRUE(rc::check([] {
    const double expected = *rc::gen::inRange(1, 1'000'000) / 7000.0;
    const double within = std::pow(10.0, -*rc::gen::inRange(1, 12));
    const CaseText text =
        describe(exact(expected + within * *rc::gen::inRange(11, 99) / 10, expected, within));
    RC_ASSERT(std::stod(text.estimate) - std::stod(text.expectation) > within);
  }));
}

TEST(Summary, ShowsFailuresWithTheirEvidenceAndThenTheTally) {
  EXPECT_EQ(summary_of(examples()),
            "bad one.json: b/wrong: refuted\n"
            "  rate = 0.45\n"
            "  at s = 2.4, element [1,2]: estimate 0.4423, interval [0.4411, 0.4436], expected 0.45 ± 0.002 "
            "(128 replicates)\n\n"
            "bad one.json: b/<\uFFFD>: inconclusive\n"
            "  y > 3\n"
            "  estimate NaN, interval [-∞, ∞], expected above 3 (1024 replicates)\n"
            "  " +
                std::string(remedy(Cause::range)) +
                "\n\n"
                "2 of 4 claims fail in 2 experiments: 1 confirmed, 1 refuted as expected, 1 refuted, 1 "
                "inconclusive.\n");
}

TEST(Json, HasNullForWhatDoesNotExistOrIsNotFinite) {
  EXPECT_EQ(json_of({examples()[1]}), R"({"passed":false,"claims":[
  {"id":"b/wrong","verdict":"refuted","expect":"confirmed","file":"bad one.json","seed":7,"stale":false,"weakness":null,"says":"","checked":"rate = 0.45","sources":[],"cases":[
    {"at":{"s":2.4},"element":[1,2],"estimate":0.44231,"low":0.44112,"high":0.44357,"expected":0.45,"within":0.002,"above":null,"below":null,"replicates":128,"verdict":"refuted"}
  ]},
  {"id":"b/<\u0001>","verdict":"inconclusive","expect":"confirmed","file":"bad one.json","seed":7,"stale":false,"weakness":null,"says":"","checked":"y > 3","sources":[],"cases":[
    {"at":{},"element":null,"estimate":null,"low":null,"high":null,"expected":null,"within":null,"above":3.0,"below":null,"replicates":1024,"verdict":"inconclusive","cause":"missing-range","remedy":)" +
                                          json_string(remedy(Cause::range)) + R"(}
  ]}
]}
)");
}

TEST(Junit, FailsExactlyTheClaimsThatDidNotPass) {
  pugi::xml_document document;
  ASSERT_TRUE(document.load_string(junit_of(examples()).c_str()));
  EXPECT_EQ(document.child("testsuites").attribute("tests").as_int(), 4);
  EXPECT_EQ(document.child("testsuites").attribute("failures").as_int(), 2);
  std::vector<std::string> failed;
  for (const auto& test : document.select_nodes("//testcase[failure]")) {
    failed.emplace_back(test.node().attribute("name").value());
  }
  EXPECT_THAT(failed, ElementsAre("b/wrong", "b/<\uFFFD>"));
}

TEST(Report, LinksItsPagesAndPutsFailuresFirst) {
  const auto files = report_of(examples()).texts();
  const std::string& index = files.at("README.md");
  EXPECT_LT(index.find("[b/wrong](lesson/bad-one.md#claim-b-wrong)"), index.find("### lesson"));
  EXPECT_THAT(index, HasSubstr(R"([Bad \| \<b\>](lesson/bad-one.md))"));
  EXPECT_THAT(
      index,
      HasSubstr(R"([<img src="lesson/good/plot.svg" width="250" alt=""><br>../plot](lesson/good.md))"));
  EXPECT_THAT(index, Not(HasSubstr("by source")));
  for (const char* part : {"id=\"claim-a-false\"", "Half is 0.5.", "(good/plot.svg)", "(../README.md)"}) {
    EXPECT_THAT(files.at("lesson/good.md"), HasSubstr(part));
  }
  EXPECT_TRUE(files.contains("lesson/good/plot.gp"));
  EXPECT_THAT(files.at("lesson/bad-one.md"), HasSubstr("mixwell run 'bad one.json' --seed 7 --out replay"));
  EXPECT_THAT(files.at("results.json"), HasSubstr(claims_json(examples())));
}

TEST(Report, FollowsTheOrderOfFoldersAndSources) {
  const auto experiment = [](const std::string& name, const std::string& source) {
    return ExperimentResult{.name = name,
                            .claims = {{.id = name, .verdict = confirmed, .sources = {source}}}};
  };
  const auto files = report_of({experiment("10/c", "Lesson 2"), experiment("2/b10", "lesson 10"),
                                experiment("2/b9", "basics: <i>")})
                         .texts();
  const std::string& index = files.at("README.md");
  std::size_t at = 0;
  for (const char* part :
       {"### 2", "(2/b9.md)", "(2/b10.md)", "### 10", "(10/c.md)", "✓ basics: &#60;i>: 1 confirmed", "[2/b9]",
        "✓ Lesson 2: 1 confirmed", "[10/c](10/c.md#claim-10-c)", "✓ lesson 10: 1 confirmed"}) {
    ASSERT_NE(at = index.find(part, at), std::string::npos) << part;
  }
  EXPECT_THAT(files.at("2/b10.md"),
              HasSubstr("[← 2/b9](../2/b9.md) · [All experiments](../README.md) · [10/c →](../10/c.md)"));
  EXPECT_THAT(files.at("2/b10.md"), HasSubstr("Source: lesson 10"));
  EXPECT_FALSE(files.contains("errata.md"));
}

TEST(Report, ShowsTheAuthorsPicturesOnTheIndex) {
  const std::string index =
      report_of({{.name = "a/b", .text = {{"![A *view*](../../view.png)\n```\n![code](no.png)\n```\n"}}}})
          .texts()
          .at("README.md");
  EXPECT_THAT(index, HasSubstr(R"([<img src="../view.png" width="500" alt=""><br>A *view*](a/b.md))"));
  EXPECT_THAT(index, Not(HasSubstr("no.png")));
}

TEST(Report, SetsEachErratumBesideItsCorrection) {
  const auto files =
      report_of({{.name = "errata",
                  .claims = {{"x.as-written", "It is 2.", "", refuted, refuted, {exact(1, 2, 0.5)}},
                             {"x.other", "Unrelated.", "", confirmed, confirmed, {exact(1, 1, 0)}},
                             {"x", "It is 1.", "", confirmed, confirmed, {exact(1, 1, 0.5)}}}}})
          .texts();
  EXPECT_THAT(
      files.at("errata.md"),
      ::testing::EndsWith("- **Refuted:** It is 2.\n"
                          "  - ✓ [x.as-written](errata-2.md#claim-x-as-written) is refuted as expected; "
                          "computed 1, expected 2 ± 0.5\n"
                          "- **What holds:** It is 1.\n"
                          "  - ✓ [x](errata-2.md#claim-x) is confirmed; computed 1, expected 1 ± 0.5\n"));
}

TEST(Report, WritesTablesWhoseHeadingsStayText) {
  const Table table{"t",
                    {"=1,\"2\"", R"(\input{x} 5% ρ_1)"},
                    {{{-2, -2, -2}, {0.5, 0.25, 0.75, 32}}, {{NAN, NAN, NAN}, {0.5, 0.25, HUGE_VAL, 32}}}};
  const auto files = report_of({{.name = "e", .tables = {table}}}, {.latex = true, .csv = true}).texts();
  EXPECT_EQ(files.at("e/table-t.csv"),
            R"("'=1,""2""","\input{x} 5% ρ_1","\input{x} 5% ρ_1 low","\input{x} 5% ρ_1 high"
-2,0.5,0.25,0.75
,0.5,0.25,inf
)");
  EXPECT_THAT(files.at("e/table-t.tex"), HasSubstr(R"( & \textbackslash{}input\{x\} 5\% $\rho$\_1 \\)"));
  EXPECT_THAT(files.at("e/table-t.tex"), HasSubstr(R"($-$2 & 0.50 {[}0.25, 0.75] \\)"));
  EXPECT_THAT(files.at("e/table-t.tex"), HasSubstr(R"(Brackets hold 95\% intervals)"));
}

TEST(Report, ShowsTheWorstOfManyCasesOnAShortPage) {
  ClaimResult claim{.id = "many", .verdict = refuted};
  for (std::size_t i = 1; i <= 10'000; ++i) {
    claim.cases.push_back(exact(i == 7777 ? 5 : 1, 1, 0.1));
    claim.cases.back().element = {i};
  }
  const std::string page = report_of({{.name = "many", .claims = {claim}}}).texts().at("many.md");
  EXPECT_THAT(page, HasSubstr("10000 cases (1 refuted, 9999 confirmed)"));
  EXPECT_EQ(page.find("element"), page.find("element \\[7777\\]"));
  EXPECT_LT(page.size(), 10'000);
}

TEST(Progress, IsSilentAboutShortWork) {
  std::ostringstream err;
  ProgressLine(err, 1, "steps", std::chrono::hours(1)).advance();
  EXPECT_EQ(err.str(), "");
}

/// What a ProgressLine with no delay first writes.
std::string first_progress(auto... arguments) {
  struct Log : std::stringbuf {
    std::atomic<bool> flushed = false;
    int sync() override {
      flushed = true;
      return 0;
    }
  } log;
  std::ostream err(&log);
  {
    const ProgressLine progress(err, arguments..., std::chrono::milliseconds(0));
    while (!log.flushed) std::this_thread::yield();
  }
  return log.str();
}

TEST(Progress, WritesPlainLinesToALog) {
  EXPECT_THAT(first_progress(3, "steps"), HasSubstr(" s: 0 of 3 steps done\n"));
  EXPECT_THAT(first_progress(3, "steps"), Not(HasSubstr("\r")));
  EXPECT_THAT(first_progress("reading"), HasSubstr(" s: reading\n"));
}

TEST(EarlierResults, AreDamagedIfACountIsNoneOrTheyAreNestedWithoutEnd) {
  const auto read_with = [](const std::string& key, const std::string& value) {
    std::string text = report_of(examples()).texts().at("results.json");
    text.insert(text.find('"' + key + "\":") + key.size() + 3, value + ",\"before\":");
    return read_results(text, Cases::read).pages;
  };
  EXPECT_EQ(read_with("seed", "18446744073709551615").at(0).experiment.seed, UINT64_MAX);
  EXPECT_EQ(read_with("seed", "7.0").at(0).experiment.seed, 7);
  for (const std::string count : {"1e300", "-1e300", "18446744073709551616", "-1", "true"}) {
    EXPECT_TRUE(read_with("seed", count).empty()) << count;
    EXPECT_TRUE(read_with("replicates", count).empty()) << count;
    EXPECT_TRUE(read_with("element", '[' + count + ']').empty()) << count;
  }
  const std::string nested = std::string(100'000, '[') + std::string(100'000, ']');
  EXPECT_TRUE(read_with("at", "{\"s\":" + nested + '}').empty());
}

}  // namespace
}  // namespace mixwell::report
