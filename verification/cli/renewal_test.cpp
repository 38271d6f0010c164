// Running some experiments into a report that holds others.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <boost/algorithm/string/replace.hpp>

#include "verification/cli/testing.h"
#include "verification/report/text.h"

namespace mixwell {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;
using namespace testing;

class Renewal : public ::testing::Test {
 protected:
  Renewal() {
    write("Part 1/a", R"j("text": "## Claims\n\n![A view](view.png)\n\n## Setup\n\nFrom `x`",
      "sweep": {"v": [[1, 2.5], [3, 4]]}, "measures": {"z": "normal_rng(v, 1)"},
      "claims": [{"id": "x.as-written", "says": "It is *9*.", "that": "z", "equals": 9, "within": 1, "expect": "refuted", "source": ["lesson 2", "a_b |"]},
                 {"id": "open", "that": "0 / 0", "below": 1}],
      "figures": {"f": {"title": "A [b](c)", "line": "[1, 2]"}}, "tables": {"t": {"z": "z"}})j");
    write("Part 1/b", claim("x"));
    write("Part 2/c", claim("c"));
    write("top", claim("top"));
    run("course");
  }

  static std::string claim(const std::string& id) {
    return fmt::format(R"("claims": [{{"id": "{}", "that": 1, "above": 0, "source": "lesson 2"}}])", id);
  }

  void write(const std::string& name, const std::string& keys) {
    scratch.write("course/" + name + ".json",
                  fmt::format(R"({{"title": "On <{}>", {}}})", fs::path(name).filename().string(), keys));
  }

  Outcome run(const std::string& arguments, const std::string& folder = ".") {
    return run_shell(fmt::format("cd {} && {} run {}", folder, program, arguments), scratch);
  }

  Files report() { return files_in(scratch.path("reports")); }

  void expect_as_one_whole_run() {
    fs::remove_all(scratch.path("whole"));
    run("course --out whole");
    EXPECT_EQ(report(), files_in(scratch.path("whole")));
  }

  Scratch scratch;
  std::string program = report::shell_word(program_file().string());
};

TEST_F(Renewal, AnyPartGivesTheReportOfTheWhole) {
  for (const char* part :
       {"course/top.json", "'course/Part 1/b.json'", "./course/Part\\ 2/", "course/P*/*.json"}) {
    SCOPED_TRACE(part);
    EXPECT_THAT(run(part).out, HasSubstr("Pages of other experiments"));
    EXPECT_THAT(run(std::string(part) + " --check").out, HasSubstr("that was run is up to date"));
    expect_as_one_whole_run();
  }
  EXPECT_EQ(run(". --out ../../reports", "'course/Part 2'").status, 0);
  run("course --only c --out reports");
  expect_as_one_whole_run();
}

TEST_F(Renewal, AChangedOrNewExperimentTakesItsPlace) {
  write("Part 1/b", claim("x.part"));
  run("'course/Part 1/b.json'");
  expect_as_one_whole_run();
  write("Part 1/ab", claim("ab"));
  write("Part 3/d", claim("d"));
  EXPECT_EQ(run("'course/Part 1/ab.json' 'course/Part 3'").status, 0);
  expect_as_one_whole_run();
}

TEST_F(Renewal, APageGoesOnlyWithItsExperiment) {
  fs::remove(scratch.path("course/Part 1/a.json"));
  run("'course/Part 2'");
  EXPECT_TRUE(report().contains("part-1/a/f.svg"));
  EXPECT_THAT(run("'course/Part 1' --check").out, HasSubstr("stale      part-1/a.md"));
  run("'course/Part 1'");
  expect_as_one_whole_run();
  fs::rename(scratch.path("course/top.json"), scratch.path("course/Part 2/renamed.json"));
  run("'course/Part 2/renamed.json'");
  expect_as_one_whole_run();
}

TEST_F(Renewal, FilesOfOneNameKeepAPageEach) {
  scratch.write("other/top.json", R"({"title": "Other", )" + claim("top") + "}");
  run("other");
  run("course/top.json");
  EXPECT_THAT(report()["top.md"], HasSubstr("course/top.json"));
  EXPECT_THAT(report()["top-2.md"], HasSubstr("other/top.json"));
}

TEST_F(Renewal, RunsFromTwoFoldersKeepOneAnothersPages) {
  fs::remove_all(scratch.path("reports"));
  scratch.write("one/top.json", R"({"title": "First", )" + claim("first") + "}");
  scratch.write("one/more.json", R"({"title": "More", )" + claim("more") + "}");
  scratch.write("two/top.json", R"({"title": "Second", )" + claim("second") + "}");
  for (const char* folder : {"one", "two", "two", "one", "two"}) run(". --out ../reports", folder);
  EXPECT_THAT(report()["README.md"], HasSubstr("in 3 experiments"));
  EXPECT_THAT(report()["top.md"], HasSubstr("From `top.json`"));
  EXPECT_THAT(report()["top-2.md"], HasSubstr("From `../two/top.json`"));
  for (const char* folder : {"one", "two"}) EXPECT_EQ(run(". --out ../reports --check", folder).status, 0);
  fs::remove(scratch.path("one/more.json"));
  run(". --out ../reports", "two");
  EXPECT_TRUE(report().contains("more.md"));
  run(". --out ../reports", "one");
  EXPECT_FALSE(report().contains("more.md"));
}

TEST_F(Renewal, AReportWithNoOriginNotedLosesNoPageToAnotherFolder) {
  fs::remove_all(scratch.path("reports"));
  run(". --out ../../reports", "'course/Part 2'");
  scratch.write("reports/.mixwell-files", "README.md\nc.md\nresults.json\n");
  scratch.write("two/d.json", R"({"title": "D", )" + claim("d") + "}");
  for (int time = 0; time < 2; ++time) run(". --out ../reports", "two");
  EXPECT_THAT(report()["README.md"], HasSubstr("in 2 experiments"));
}

TEST_F(Renewal, AMovedReportIsStillRenewedInPlace) {
  fs::create_directory(scratch.path("docs"));
  fs::rename(scratch.path("reports"), scratch.path("docs/reports"));
  fs::remove(scratch.path("course/Part 1/b.json"));
  run("'course/Part 1' --out docs/reports");
  fs::rename(scratch.path("docs/reports"), scratch.path("reports"));
  run("course/top.json");
  expect_as_one_whole_run();
}

TEST_F(Renewal, CheckFailsOnAPageThatNothingCanRenew) {
  fs::remove(scratch.path("course/top.json"));
  const Outcome outcome = run("'course/Part 2' --check");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("top.md is of course/top.json, which was not found"));
  EXPECT_EQ(run("'course/Part 2'").status, 0);
  fs::remove(scratch.path("reports/top.md"));
  run("'course/Part 2'");
  EXPECT_EQ(run("'course/Part 2' --check").status, 0);
}

TEST_F(Renewal, ReadsAReportWithOtherLineEnds) {
  for (const auto& [path, bytes] : report()) {
    if (path.find("/a/") == std::string::npos)
      scratch.write("reports/" + path, boost::replace_all_copy(bytes, "\n", "\r\n"));
  }
  run("course/top.json");
  expect_as_one_whole_run();
}

TEST_F(Renewal, LostResultsStopAPartAndAreMendedByTheWhole) {
  scratch.write("reports/results.json", "<<<<<<< HEAD\n");
  const Files before = report();
  const Outcome outcome = run("course/top.json");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("has lost the results of course/Part 1/a.json"));
  EXPECT_EQ(report(), before);
  run("course");
  expect_as_one_whole_run();
}

TEST_F(Renewal, RunsAtOnceEachAddTheirPart) {
  fs::remove_all(scratch.path("reports"));
  run_shell(
      fmt::format("for file in course/*.json course/*/*.json; do {} run \"$file\" & done; wait", program),
      scratch);
  EXPECT_THAT(report()["README.md"], HasSubstr("1 of 5 claims fails** in 4 experiments"));
}

// Reports that users have stored are read back, so these bytes must stay readable.
TEST_F(Renewal, KeepsAPageOfTheFirstRelease) {
  fs::remove_all(scratch.path("reports"));
  scratch.write("reports/.mixwell-files",
                "# The files that mixwell wrote here.\nold.md\nold/f.svg\nresults.json\n");
  scratch.write("reports/old/f.svg", "<svg/>");
  scratch.write("reports/old.md", R"md(# Old

[All experiments](README.md)

✓ **The claim passes:** 1 confirmed.

![A line](old/f.svg)

<sub>[Data](old/f.dat) · [Gnuplot script](old/f.gp)</sub>

## Claims

### <a id="claim-one"></a>✓ one

Source: lesson 1

Verdict: **confirmed**. Checked: `1 > 0`

| Computed | Expected | Verdict |
| --: | :-- | :-- |
| 1 | above 0 | confirmed |

## Setup

From `old.json`, with seed 1. To replay it:

```sh
mixwell run old.json --seed 1 --out replay
```

[All experiments](README.md)
)md");
  scratch.write("reports/results.json", R"json({"passed":true,"claims":[
  {"id":"one","verdict":"confirmed","expect":"confirmed","file":"old.json","seed":1,"cases":[
    {"at":{},"element":null,"estimate":1.0,"low":1.0,"high":1.0,"expected":null,"within":null,"above":0.0,"below":null,"replicates":0,"verdict":"confirmed"}
  ]}
]}
)json");
  EXPECT_EQ(run("course/top.json").status, 0);
  for (const char* entry : {"| ✓ | [Old](old.md) | 1 confirmed |", "| lesson 1 | [one](old.md#claim-one) |",
                            R"(<img src="old/f.svg" width="250" alt=""><br>A line)"}) {
    EXPECT_THAT(report()["README.md"], HasSubstr(entry));
  }
  EXPECT_THAT(report()["results.json"], HasSubstr(R"("file":"old.json","seed":1,"cases":[)"));
  EXPECT_TRUE(report().contains("old/f.svg"));
}

}  // namespace
}  // namespace mixwell
