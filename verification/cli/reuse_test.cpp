// Running again into the same report: what is reused must give what a fresh run gives.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <random>

#include "mixwell/simd/dispatch.h"
#include "verification/cli/testing.h"
#include "verification/kinds/registry.h"
#include "verification/report/text/text.h"

namespace mixwell {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;
using ::testing::Not;
using namespace testing;

class Reusing : public ::testing::Test {
 protected:
  Reusing() {
    write_model(1);
    write_step(2);
    scratch.write("course/walk.json",
                  R"j({"title": "A walk of mean {{centre}}", "text": "![A view](view.png)",
      "sweep": {"s": [1, 2]},
      "runs": {"w": {"target": "../model.json", "draws": 30, "warmup": 30,
                     "sampler": {"kind": "tempering", "kernel": "../step.json"}}},
      "measures": {"m": "mean(w.x)"}, "values": {"centre": {"that": "m", "at": {"s": 1}}},
      "claims": [{"id": "walk", "that": "m", "equals": 0, "within": 50, "source": "week 1", "quote": "The mean is 0"}],
      "figures": {"f": {"line": "m"}}, "tables": {"t": {"m": "m"}}})j");
    write_sum(2);
    scratch.write("course/wrong.json",
                  R"j({"title": "Wrong", "measures": {"z": "normal_rng(0, 1)"},
      "claims": [{"id": "wrong", "that": "z", "above": 5}, {"id": "open", "that": "0 / 0", "below": 1}]})j");
    EXPECT_EQ(reused(), 0);
  }

  void write_model(int spread) {
    scratch.write(
        "model.json",
        R"j({"parameters": {"x": "real"}, "log_density": "x ~ normal(0, spread)", "data": "data.json"})j");
    scratch.write("data.json", fmt::format(R"({{"spread": {}}})", spread));
  }
  void write_step(int step) {
    scratch.write("step.json", fmt::format(R"({{"kind": "random_walk", "step": {}}})", step));
  }
  void write_sum(int sum) {
    scratch.write("course/sum.json",
                  fmt::format(R"({{"title": "Sum", "figures": {{"f": {{"line": "[1, {0}]"}}}},
      "claims": [{{"id": "sum", "that": "1 + 1", "equals": {0}, "within": 0.1}}]}})",
                              sum));
  }

  Outcome shell(const std::string& command) {
    return run_shell(
        fmt::format("export XDG_CACHE_HOME=\"$PWD/cache\"; PATH={}:$PATH; {}", programs_folder, command),
        scratch);
  }

  /// How many experiments a run reuses. It must print and write all that a fresh run into a copy does.
  int reused(const std::string& arguments = "course", const std::string& before = "") {
    const auto run = [&](const char* more) {
      Outcome outcome = shell(
          fmt::format("{} mixwell run {} --junit junit.xml --json --threads 1 {}", before, arguments, more));
      EXPECT_NE(outcome.status, 2) << outcome.err;
      return std::tuple(outcome, files_in(scratch.path("reports")),
                        read_file(scratch.path("junit.xml")).bytes);
    };
    shell("mkdir -p reports cache; cp -a reports earlier; mv cache aside");
    const auto [fresh, fresh_files, fresh_junit] = run("--fresh");
    shell("rm -r reports cache; mv earlier reports; mv aside cache");
    auto [again, files, junit] = run("");
    EXPECT_EQ(again.status, fresh.status);
    EXPECT_EQ(again.out, fresh.out);
    EXPECT_TRUE(files == fresh_files);
    EXPECT_EQ(junit, fresh_junit);
    int count = 0;
    constexpr std::string_view opening = "Reused: ";
    if (const std::size_t at = again.err.find(opening); at != std::string::npos) {
      count = std::stoi(again.err.substr(at + opening.size()));
      again.err.erase(at, again.err.find('\n', at) + 1 - at);
    }
    EXPECT_EQ(without_progress(again.err), without_progress(fresh.err));
    return count;
  }

  /// Puts a Gnuplot on the PATH that notes its scripts in the file `drawn`.
  std::string with_noting_gnuplot() {
    scratch.write("bin/gnuplot", "#!/bin/sh\nPATH=${PATH#*:}; tee -a drawn | gnuplot -d\n");
    fs::permissions(scratch.path("bin/gnuplot"), fs::perms::owner_all);
    return "PATH=\"$PWD/bin:$PATH\" ";
  }

  Scratch scratch;
  std::string programs_folder = report::shell_word(program_file().parent_path().string());
};

TEST_F(Reusing, OnlyWhatChangedIsRunAgain) {
  EXPECT_EQ(reused(), 3);
  write_sum(3);
  EXPECT_EQ(reused(), 2);
  write_model(2);
  EXPECT_EQ(reused(), 2);
  write_step(3);  // only compiling reads this one
  EXPECT_EQ(reused(), 2);
  shell("cp -p step.json old; sed -i s/3/4/ step.json; touch -r old step.json");
  EXPECT_EQ(reused(), 2);
  scratch.write("course/view.png", "new");
  EXPECT_EQ(reused("course/walk.json"), 1);
  scratch.write("notes.md", "The mean is <!-- mixwell: centre -->0<!-- /mixwell -->.\n");
  EXPECT_THAT(shell("mixwell run course --notes notes.md").err, HasSubstr("Reused: 3 of 3"));
  scratch.write("notes.md", "The mean is 1.\n");
  EXPECT_EQ(reused("course --notes notes.md --also csv,latex,html"), 3);
  fs::remove(scratch.path("step.json"));
  EXPECT_THAT(shell("mixwell run course").err, HasSubstr("step.json: cannot open it"));
}

TEST_F(Reusing, AnotherSeedProgramOrArithmeticReusesNothing) {
  EXPECT_EQ(reused("course --seed 2"), 0);
  EXPECT_EQ(reused("course --seed 2"), 3);
  EXPECT_EQ(reused("course --seed 2", "MIXWELL_SIMD=" + simd::instruction_sets().back()), 0);
  EXPECT_EQ(reused(), 0);
  const Files report = files_in(scratch.path("reports"));
  EXPECT_EQ(reused("course", "[ -e mixwell ] || cp \"$(command -v mixwell)\" .; PATH=.:$PATH"), 0);
  EXPECT_TRUE(files_in(scratch.path("reports")) == report);
}

TEST_F(Reusing, SomeClaimsAreNeverTakenForAll) {
  EXPECT_EQ(reused("course --only open --out reports --seed 2"), 0);
  EXPECT_EQ(reused("course --seed 2"), 0);
}

TEST_F(Reusing, ACheckOrAFreshRunOrANewReportTrustsNothing) {
  for (const char* command :
       {"mixwell run course --check", "mixwell run course --fresh", "rm -r reports; mixwell run course",
        "XDG_CACHE_HOME= HOME= mixwell run course", "XDG_CACHE_HOME=\"$PWD/data.json\" mixwell run course"}) {
    const Outcome outcome = shell(command);
    EXPECT_EQ(outcome.status, 1) << outcome.err;
    EXPECT_THAT(outcome.err, Not(HasSubstr("Reused"))) << command;
  }
}

TEST_F(Reusing, AnyEditedOrDeletedOutputIsRenewed) {
  const Files report = files_in(scratch.path("reports"));
  for (const auto& [path, bytes] : report) {
    if (path == ".mixwell-files") continue;
    scratch.write("reports/" + path, bytes.substr(0, bytes.size() / 2));
    EXPECT_THAT(shell("mixwell run course").err, HasSubstr("Reused: 3 of 3")) << path;
    EXPECT_TRUE(files_in(scratch.path("reports")) == report) << path;
  }
  shell("rm -r reports/*; mixwell run course");
  EXPECT_TRUE(files_in(scratch.path("reports")) == report);
}

TEST_F(Reusing, ADamagedCacheIsNotUsed) {
  std::mt19937 random(1);  // NOLINT(*-msc51-cpp)
  for (const bool cut : {true, false}) {
    for (const auto& entry : fs::recursive_directory_iterator(scratch.path("cache"))) {
      if (entry.is_symlink() || !entry.is_regular_file()) continue;
      std::string bytes = read_file(entry.path()).bytes;
      const std::size_t at = random() % bytes.size();
      bytes[at] ^= 1;
      scratch.write(entry.path(), cut ? bytes.substr(0, at) : bytes);
    }
    EXPECT_EQ(reused(), 0);
  }
}

TEST_F(Reusing, OnlyFiguresThatChangedAreDrawnUnlessGnuplotHas) {
  const std::string run =
      with_noting_gnuplot() + "mixwell run course >/dev/null; grep -c 'set terminal svg' drawn; : >drawn";
  EXPECT_EQ(shell(run).out, "2\n");
  EXPECT_EQ(shell(run).out, "0\n");
  write_sum(3);
  EXPECT_EQ(shell(run).out, "1\n");
}

TEST_F(Reusing, WhatRestsOnAClockIsAlwaysRun) {
  scratch.write("course/timed.json", R"j({"title": "Timed",
    "runs": {"w": {"target": "../model.json", "draws": 5, "warmup": 0, "sampler": "../step.json"}},
    "measures": {"t": "mean(w.seconds)"}, "claims": [{"id": "timed", "that": "t", "below": 100}]})j");
  shell("mixwell run course");
  EXPECT_THAT(shell("mixwell run course").err, HasSubstr("Reused: 3 of 4"));
}

TEST_F(Reusing, EveryKindOfFigureAndTableComesBackWhole) {
  fs::copy(fs::path(MIXWELL_SOURCE_DIR) / "examples/course/experiments", scratch.path("course/more"),
           fs::copy_options::recursive);
  scratch.write("course/kinds.json", R"j({"title": "Kinds", "let": {"P": [[0.5, 0.5], [0.25, 0.75]]},
    "figures": {"h": {"heatmap": "P"}, "g": {"graph": "P"},
                "p": {"panels": [{"bars": "[1, 2]"}, {"steps": "[1, 2]", "log_y": true}]}},
    "measures": {"u": "uniform_rng(0, 1)"},
    "claims": [{"id": "kinds", "that": "u", "below": 2, "always": true, "trials": 32}]})j");
  EXPECT_EQ(reused(), 3);
  EXPECT_EQ(reused("course --also latex,csv"), 6);
}

TEST_F(Reusing, TheCacheHoldsNothingOfExperimentsOrReportsThatAreGone) {
  const auto entries = [&] { return shell("find cache -type f | wc -l").out; };
  EXPECT_EQ(entries(), "4\n");  // one is for the figures
  shell("rm course/wrong.json; mixwell run course");
  EXPECT_EQ(entries(), "3\n");
  shell("rm -r reports; mixwell run course/sum.json --out other");
  EXPECT_EQ(entries(), "2\n");
}

TEST_F(Reusing, AProgramsOwnSamplerIsAlwaysRun) {
  scratch.write("step.json", R"({"kind": "own"})");
  std::string step = "1";
  Registry registry;
  registry.add("own", [&](const SamplerRequest& request) {
    const Field keys = Field::parse(R"({"kind": "random_walk", "step": )" + step + '}', "");
    return request.registry.build(keys, request.scope, request.lengths);
  });
  const auto run = [&] {
    return run_mixwell_with(registry,
                            {"run", scratch.path("course"), "--out", scratch.path("own"), "--json"});
  };
  const Outcome first = run();
  step = "2";
  const Outcome second = run();
  EXPECT_THAT(second.err, HasSubstr("Reused: 2 of 3"));
  EXPECT_NE(second.out, first.out);
}

TEST_F(Reusing, WatchingFollowsEachKindOfChangeUntilCtrlC) {
  scratch.write("notes.md", "The mean is 0, or <!-- mixwell: centre -->?<!-- /mixwell -->.\n");
  scratch.write("new", R"({"title": "New", "claims": [{"id": "new", "that": 1, "above": 0}]})");
  // Each step waits for the end of the run that the one before it caused.
  scratch.write("edits", R"sh(runs=0
    after() {
      runs=$((runs + 1)); tries=0
      until [ "$(grep -c ^Watching log)" -ge $runs ] || [ $((tries += 1)) -gt 400 ]; do sleep 0.05; done
      eval "$1"
    }
    after 'touch course/.walk.json.swp course/walk.json~; sleep 0.5; sed -i s/1/2/ data.json'
    after 'cp step.json good; echo { >bad; mv bad step.json'
    after 'rm step.json'
    after 'mv good step.json'
    after 'mkdir course/more; : >course/more/new.jsonc'
    after 'cat new >>course/more/new.jsonc'
    after 'echo More. >>notes.md'
    after 'rm course/wrong.json'
    after "sleep 0.5; kill -INT $1")sh");
  const Outcome outcome =
      shell(": >log; sh edits $$ & exec mixwell run course --notes notes.md --watch >>log 2>&1");
  EXPECT_EQ(outcome.status, 128 + SIGINT);
  EXPECT_EQ(shell("grep -oE '^[^ ]* has changed|^Reused: . of .|^mixwell:' log | tr '\\n' '|'").out,
            "Reused: 3 of 3|data.json has changed|Reused: 2 of 3|step.json has changed|mixwell:|"
            "step.json has changed|mixwell:|step.json has changed|Reused: 3 of 3|"
            "course/more/new.jsonc has changed|Reused: 3 of 3|"
            "course/more/new.jsonc has changed|Reused: 3 of 4|notes.md has changed|Reused: 4 of 4|"
            "course/wrong.json has changed|Reused: 3 of 3|");
  EXPECT_EQ(shell("mixwell run course --notes notes.md --check").status, 0);
}

TEST_F(Reusing, ASignalToTheWatcherEndsItsRunToo) {
  scratch.write("bin/gnuplot",
                "#!/bin/sh\necho $PPID >run; kill $WATCHER; while kill -0 $PPID; do sleep 0.05; done\n");
  fs::permissions(scratch.path("bin/gnuplot"), fs::perms::owner_all);
  const Files report = files_in(scratch.path("reports"));
  EXPECT_EQ(shell("export WATCHER=$$ PATH=\"$PWD/bin:$PATH\"; exec mixwell run course --watch").status,
            128 + SIGTERM);
  EXPECT_NE(shell("kill -0 $(cat run)").status, 0);
  EXPECT_TRUE(files_in(scratch.path("reports")) == report);
}

}  // namespace
}  // namespace mixwell
