// Every command, as a process, in surroundings that work against it.

#include <fcntl.h>
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/inotify.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "verification/cli/testing.h"
#include "verification/report/text/text.h"

namespace mixwell {
namespace {

namespace fs = std::filesystem;
using report::shell_word;
using ::testing::HasSubstr;
using namespace testing;

struct Usage {
  const char* name;
  const char* before_input;
  const char* input;
  const char* finding;  // part of what it prints
  bool writes = true;
};

std::ostream& operator<<(std::ostream& out, const Usage& usage) { return out << usage.name; }

constexpr std::array usages{
    Usage{"Run", "run", "e.json", "The claim passes"},
    Usage{"Diagnose", "diagnose", "draws.csv", "ess"},
    Usage{"Sample", "sample --draws 50 --warmup 50 --chains 2", "model.json", "Sampling took"},
    Usage{"TestSampler", R"(test-sampler '{"kind": "random_walk", "step": 2}' --tolerance 0.05 --target)",
          "model.json", "passes on 1 target"},
    Usage{"Compare", "compare --sampler random_walk --budget 100 --warmup 20 --target", "model.json", "Rank"},
    Usage{"Audit", "audit", "e.json", "The audit passes", false},
    Usage{"Chain", "chain", "matrix.csv", "0.666667", false}};

/// Has the kernel send the process `signal` at the first such change to `place`.
std::function<void()> signal_at(const std::string& place, std::uint32_t change, int signal) {
  return [=] {
    const int watch = inotify_init();
    inotify_add_watch(watch, place.c_str(), change | IN_ONESHOT);
    fcntl(watch, F_SETFL, O_ASYNC);
    fcntl(watch, F_SETOWN, getpid());
    fcntl(watch, F_SETSIG, signal);
  };
}

/// Goes before a command, so that permissions bind it even under root.
std::string without_rights() { return geteuid() == 0 ? "setpriv --bounding-set=-all --inh-caps=-all " : ""; }

class AnyCommand : public ::testing::TestWithParam<Usage> {
 protected:
  AnyCommand() { write_inputs(""); }

  void write_inputs(const std::string& prefix) {
    scratch.write(prefix + "e.json", R"j({"title": "T", "measures": {"z": "normal_rng(0, 1)"},
      "claims": [{"id": "z", "that": "z", "equals": 0, "within": 1.5}], "figures": {"f": {"line": "[0.5, 1.5]"}}})j");
    scratch.write(prefix + "model.json",
                  R"j({"parameters": {"x": "real"}, "log_density": "x ~ normal(0, 1.5)"})j");
    scratch.write(prefix + "model.reference.json", R"({"parameters": {"x": {"mean": 0, "sd": 1.5}}})");
    scratch.write(prefix + "matrix.csv", "0.8,0.2\n0.4,0.6\n");
    std::string draws = "a\n";
    for (int i = 0; i < 100; ++i) draws += fmt::format("{}.5\n", i * 37 % 101);
    scratch.write(prefix + "draws.csv", draws);
  }

  [[nodiscard]] static std::string command(const std::string& out = "out", const std::string& prefix = "") {
    return fmt::format("{} {} {} {}", shell_word(program_file().string()), GetParam().before_input,
                       shell_word(prefix + GetParam().input),
                       GetParam().writes ? "--out " + shell_word(out) : "");
  }

  Outcome shell(const std::string& line) { return run_shell(line, scratch); }

  Files report(const std::string& out = "out") {
    return fs::exists(scratch.path(out)) ? files_in(scratch.path(out)) : Files();
  }

  /// The report of an undisturbed run, which it takes away again.
  Files right_report() {
    const Outcome outcome = shell(command());
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    Files files = report();
    fs::remove_all(scratch.path("out"));
    return files;
  }

  Scratch scratch;
};

class AnyWriter : public AnyCommand {
 protected:
  /// Puts another report where the next will go.
  Files earlier_report() {
    scratch.write("out/.mixwell-files", "README.md\nold/figure.svg\n");
    scratch.write("out/README.md", "earlier");
    scratch.write("out/old/figure.svg", "earlier");
    scratch.write("out/notes.txt", "the user's");
    return report();
  }

  void expect_rerun_to_give(Files right) {
    right["notes.txt"] = "the user's";
    EXPECT_EQ(shell(command()).status, 0);
    EXPECT_TRUE(report() == right);
    fs::remove_all(scratch.path("out"));
  }

  /// The start of a command line whose Gnuplot passes the trial, and runs `action` when given the figures.
  std::string with_gnuplot_that(const std::string& action) {
    const std::string script = R"(#!/bin/sh
      PATH=${PATH#*:}; script=$(cat)
      case $script in *'plot NaN notitle'*) printf '%s\n' "$script" | gnuplot -d; exit;; esac
    )";
    fs::permissions(scratch.write("bin/gnuplot", script + action), fs::perms::owner_all);
    return "PATH=bin:$PATH exec ";
  }
};

const auto name_of = [](const auto& test) { return test.param.name; };
INSTANTIATE_TEST_SUITE_P(Mishaps, AnyCommand, ::testing::ValuesIn(usages), name_of);
INSTANTIATE_TEST_SUITE_P(Mishaps, AnyWriter, ::testing::ValuesIn(usages.begin(), usages.end() - 2), name_of);

TEST_P(AnyCommand, SaysWhenItsOutputIsLost) {
  const Files right = right_report();
  for (const char* redirection : {" >/dev/full", " >&-", " --json >&- <&-"}) {
    const Outcome outcome = shell(command() + redirection);
    EXPECT_EQ(outcome.status, 2) << redirection;
    EXPECT_THAT(outcome.err, HasSubstr("cannot write to standard output"));
    EXPECT_TRUE(report() == right);
  }
}

TEST_P(AnyCommand, FinishesWhenNobodyListens) {
  const Files right = right_report();
  const std::string unread_pipe = "rm -f pipe; mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; ";
  for (const char* redirection : {" >&4", " --json >&4 2>&4", " --json 2>&-", " --json 2>/dev/full"}) {
    fs::remove_all(scratch.path("out"));
    const Outcome outcome = shell(unread_pipe + command() + redirection);
    EXPECT_EQ(outcome.status, 0) << redirection;
    EXPECT_THAT(outcome.err, ::testing::Not(HasSubstr("cannot")));
    EXPECT_TRUE(report() == right);
  }
}

TEST_P(AnyCommand, GivesTheSameInAnyLocale) {
  const Files right = right_report();
  const auto expect_same = [&](const std::string& variables) {
    const Outcome outcome = shell(variables + " " + command());
    EXPECT_THAT(outcome.out, HasSubstr(GetParam().finding)) << outcome.err;
    EXPECT_TRUE(report() == right) << variables;
  };
  expect_same("LANG=C LC_ALL=C");
  expect_same("LC_ALL=none GNUTERM=none TMPDIR=none");
  const std::string german = "LOCPATH=\"$PWD\" LC_ALL=de_DE";
  if (shell("localedef -i de_DE -f ISO-8859-1 ./de_DE; " + german + " env printf %.1f 1").out != "1,0")
    GTEST_SKIP() << "localedef cannot make de_DE; install the package locales";
  expect_same(german);
}

TEST_P(AnyCommand, TakesAnyPath) {
  // The second is Latin-1.
  for (const std::string odd : {"-é \"d'o\" $x `y` ", "\xE9 a:b=c,d "}) {
    const std::string folder = scratch.path(odd);
    write_inputs(odd + "/" + odd);
    const Outcome outcome = shell(
        fmt::format("cd {0} && TMPDIR={0} {1} --json", shell_word(folder), command(odd + "out", "./" + odd)));
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_TRUE(nlohmann::json::accept(outcome.out));
    EXPECT_EQ(fs::exists(fs::path(folder) / (odd + "out") / "README.md"), GetParam().writes);
    EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), GetParam().writes ? 6 : 5);
  }
}

TEST_P(AnyWriter, CanBeKilledWhileGnuplotRuns) {
  const Files right = right_report();
  for (const int signal : {SIGINT, SIGTERM, SIGKILL}) {
    const Files earlier = earlier_report();
    EXPECT_EQ(shell(with_gnuplot_that(fmt::format("kill -{} $PPID", signal)) + command()).status,
              128 + signal);
    Files left = report();
    left.erase(".mixwell-saved");  // if the machine is slow
    EXPECT_TRUE(left == earlier);
    expect_rerun_to_give(right);
  }
}

TEST_P(AnyWriter, CanBeKilledWhileItWrites) {
  const Files right = right_report();
  const std::array<std::pair<const char*, std::uint32_t>, 4> moments{
      {{"out", IN_CREATE}, {"out", IN_MOVED_TO}, {"out/README.md", IN_ATTRIB}, {"out/old", IN_DELETE}}};
  for (const int signal : {SIGINT, SIGTERM, SIGKILL}) {
    for (const auto& [place, event] : moments) {
      const Files earlier = earlier_report();
      EXPECT_EQ(run_shell("exec " + command(), scratch, signal_at(scratch.path(place), event, signal)).status,
                128 + signal)
          << place;
      Files left = report();
      left.erase(".mixwell-saved");
      const bool unchanged = left == earlier;
      left.erase("notes.txt");
      EXPECT_TRUE(signal == SIGKILL || unchanged || left == right) << place;
      expect_rerun_to_give(right);
    }
  }
}

TEST_P(AnyWriter, LosesNoWorkWhenGnuplotFails) {
  Files expected = right_report();
  const Files earlier = earlier_report();
  if (GetParam().name == std::string("Sample")) {  // it cannot resume, so it writes all but the figures
    std::erase_if(expected, [](const auto& file) { return file.first.ends_with(".svg"); });
    expected["notes.txt"] = "the user's";
    ASSERT_TRUE(expected.contains("draws/chain-2.csv"));
  } else {
    expected = earlier;
  }
  const std::map<std::string, std::string> faults{{"kill -KILL $$", "Killed"},
                                                  {"echo no font >&2; exit 3", "exit status 3: no font"},
                                                  {"echo '<svg'", "unfinished"}};
  for (const auto& [action, message] : faults) {
    const Outcome outcome = shell(with_gnuplot_that(action) + command());
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(message));
    EXPECT_THAT(outcome.out, HasSubstr(GetParam().finding));
  }
  const Outcome missing = shell("PATH=none " + command());
  EXPECT_EQ(missing.status, 2);
  EXPECT_THAT(missing.err, HasSubstr("apt-get install gnuplot-nox"));
  fs::remove(scratch.path("out/.mixwell-saved"));
  Files left = report();
  if (expected != earlier) left[".mixwell-files"] = expected[".mixwell-files"];
  EXPECT_TRUE(left == expected);
}

TEST_P(AnyWriter, LeavesNothingOnAFullDisk) {
  fs::create_directory(scratch.path("small"));
  const auto on_small_disk = [&](const std::string& line) {
    return shell("unshare -rm sh -c " + shell_word("mount -t tmpfs -o size=4k none small && " + line));
  };
  if (on_small_disk("true").status != 0) GTEST_SKIP() << "this user cannot mount a file system";
  const Outcome outcome =
      on_small_disk("cat /dev/zero 2>&- >small/full; " + command("small/a/b") + "; echo $? $(ls -A small)");
  EXPECT_THAT(outcome.err, HasSubstr("No space left on device"));
  EXPECT_THAT(outcome.out,
              ::testing::AllOf(HasSubstr(GetParam().finding), ::testing::EndsWith("\n2 full\n")));
}

TEST_P(AnyWriter, RefusesAReadOnlyFolder) {
  if (shell(without_rights() + "true").status != 0) GTEST_SKIP() << "root cannot give up its rights here";
  const Files earlier = earlier_report();
  for (const char* folder : {"out", "out/old"}) {
    const Outcome outcome = shell(fmt::format("chmod a-w {0}; {1}{2}; status=$?; chmod u+w {0}; exit $status",
                                              folder, without_rights(), command()));
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(fmt::format("cannot write in '{}': Permission denied", folder)));
    fs::remove(scratch.path("out/.mixwell-saved"));
    EXPECT_TRUE(report() == earlier);
  }
}

TEST_P(AnyWriter, TakesTurnsWithAnother) {
  const Files right = right_report();
  EXPECT_EQ(shell(fmt::format("{0} & {0} && wait $!", command())).status, 0);
  EXPECT_TRUE(report() == right);
}

TEST(Mishaps, LeaveTheJunitFileWhole) {
  const Scratch scratch;
  scratch.write("e.json", R"({"title": "T", "claims": [{"id": "a", "that": 1, "above": 0}]})");
  const std::string file = scratch.write("ci/junit.xml", "earlier");
  const std::string command =
      shell_word(program_file().string()) + " run e.json --only a --junit ci/junit.xml";
  EXPECT_EQ(run_shell("exec " + command, scratch, signal_at(scratch.path("ci"), IN_CREATE, SIGKILL)).status,
            128 + SIGKILL);
  // The thread sanitizer would write to TMPDIR, and be killed, before main.
  EXPECT_EQ(run_shell("ulimit -f 0; TMPDIR=absent " + command, scratch).status, 2);
  EXPECT_EQ(files_in(scratch.path("ci")), (Files{{"junit.xml", "earlier"}}));
  if (run_shell(without_rights() + "true", scratch).status != 0)
    GTEST_SKIP() << "root cannot give up its rights here";
  fs::permissions(file, fs::perms::owner_read);
  EXPECT_THAT(run_shell(without_rights() + command, scratch).err, HasSubstr("Permission denied"));
}

TEST(Mishaps, APathIsNotTakenForAnOptionNorAnOptionForAPath) {
  const Scratch scratch;
  scratch.write("-e.json", "{}");
  const std::string program = shell_word(program_file().string());
  EXPECT_THAT(run_shell(program + " run -e.json", scratch).err, HasSubstr("put ./ in front"));
  EXPECT_THAT(run_shell(program + " run ./-e.json --out --json", scratch).err,
              HasSubstr("--out needs DIR, but '--json' follows it"));
}

}  // namespace
}  // namespace mixwell
