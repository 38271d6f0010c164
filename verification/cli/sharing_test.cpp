// Resuming, and ranks: replicates that come from elsewhere must give the same report.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <csignal>
#include <thread>

#include "verification/cli/testing.h"
#include "verification/experiment/execute/saved_work.h"
#include "verification/kinds/registry.h"
#include "verification/report/text/text.h"

namespace mixwell {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;
using namespace testing;
using namespace std::chrono_literals;

std::string experiment(const std::string& sampler, const std::string& more = R"("sweep": {"s": [1]})") {
  return fmt::format(R"j({{"title": "Walk", {},
    "runs": {{"walk": {{"target": "model.json", "sampler": {}, "draws": 300}}}},
    "measures": {{"mean": "mean(walk.x)", "ends": "walk.x[1, [1, 300]]"}},
    "claims": [{{"id": "mean", "that": "mean", "equals": 0, "within": 5}}],
    "tables": {{"all": {{"mean": "mean", "ends": "ends"}}}}}})j",
                     more, sampler);
}

class Sharing : public ::testing::Test {
 protected:
  Sharing() {
    scratch.write(
        "model.json",
        R"j({"parameters": {"x": "real"}, "log_density": "x ~ normal(0, spread)", "data": "data.json"})j");
    scratch.write("data.json", R"({"spread": 1})");
    // A random walk that counts its replicates, and can be slow and die.
    registry.add("watched", [this](const SamplerRequest& request) {
      const Field keys = Field::parse(R"({"kind": "random_walk", "step": 2})", "");
      models::Sampler sampler = registry.build(keys, request.scope, request.lengths);
      sampler.make = [this, make = sampler.make](models::Batch& batch) {
        if (++made == 10 && doomed) std::this_thread::sleep_for(1100ms);
        if (made == 20 && doomed) std::raise(SIGKILL);
        return make(batch);
      };
      return sampler;
    });
  }

  Outcome run(const std::string& out, const std::string& seed = "1") {
    made = -1;  // compiling makes a kernel too
    return run_mixwell_with(registry,
                            {"run", file, "--threads", "1", "--seed", seed, "--out", scratch.path(out)});
  }

  Scratch scratch;
  Registry registry;
  int made = 0;
  bool doomed = false;
  std::string file = scratch.write("e.json", experiment(R"("watched")"));
  fs::path saved = scratch.path("out") / fs::path(SavedWork::file_name);
};

TEST_F(Sharing, AKilledRunResumesOnlyIfNothingHasChanged) {
  EXPECT_EXIT((doomed = true, run("out")), ::testing::KilledBySignal(SIGKILL), "");  // NOLINT
  const std::string work = read_file(saved).bytes;
  const auto replicates_made = [&](const std::string& bytes, const std::string& seed = "1") {
    EXPECT_EQ(run("whole", seed).status, 0);
    scratch.write(saved, bytes);
    EXPECT_EQ(run("out", seed).status, 0);
    EXPECT_EQ(files_in(scratch.path("out")), files_in(scratch.path("whole")));
    return made;
  };
  EXPECT_EQ(replicates_made(work), 32 - 19);
  EXPECT_EQ(replicates_made(work.substr(0, work.size() - 1)), 32 - 18);
  EXPECT_EQ(replicates_made(work, "2"), 32);
  scratch.write(saved, work);
  made = -1;
  run_mixwell_with(registry, {"run", file, "--threads", "1", "--fresh", "--out", scratch.path("out")});
  EXPECT_EQ(made, 32);
  scratch.write("data.json", R"({"spread": 2})");
  EXPECT_EQ(replicates_made(work), 32);
  scratch.write("data.json", R"({"spread": 1})");
  scratch.write("e.json", experiment(R"("watched")", R"("sweep": {"s": [2]})"));
  EXPECT_EQ(replicates_made(work), 32);
}

TEST_F(Sharing, NoDamageToSavedWorkGivesAWrongValue) {
  const std::vector<double> values{1.5, -2};
  const auto save = [&](std::uint64_t key) { SavedWork(saved.parent_path(), 0ms).add(key, values); };
  save(1);
  const std::size_t first = fs::file_size(saved);
  save(2);
  const std::string whole = read_file(saved).bytes;
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string flipped = whole;
    flipped[at] ^= 1;
    for (const std::string& damaged : {flipped, whole.substr(0, at)}) {
      scratch.write(saved, damaged);
      save(3);
      SavedWork work(saved.parent_path());
      EXPECT_EQ(work.find(1), at < first ? std::nullopt : std::optional(values)) << at;
      EXPECT_EQ(work.find(2), std::nullopt) << at;
      EXPECT_EQ(work.find(3), values) << at;
    }
  }
}

TEST_F(Sharing, AShortRunWritesNothingAndASecondRunLeavesTheFirstsWork) {
  SavedWork(saved.parent_path(), 1h).add(1, std::vector{1.0});
  EXPECT_FALSE(fs::exists(saved.parent_path()));
  SavedWork first(saved.parent_path(), 0ms);
  first.add(1, std::vector{1.0});
  SavedWork(saved.parent_path(), 0ms).finish();
  EXPECT_TRUE(fs::exists(saved));
  first.finish();
  EXPECT_FALSE(fs::exists(saved));
}

TEST_F(Sharing, ARunThatStartsWhileAKilledOneHoldsTheFileStillSavesItsWork) {
  auto dying = std::make_unique<SavedWork>(saved.parent_path(), 0ms);
  dying->add(1, std::vector{1.0});
  fs::resize_file(saved, fs::file_size(saved) - 1);
  auto next = std::make_unique<SavedWork>(saved.parent_path(), 0ms);
  dying.reset();
  next->add(2, std::vector{2.0});
  next.reset();
  EXPECT_EQ(SavedWork(saved.parent_path()).find(2), std::vector{2.0});
}

TEST_F(Sharing, ARunOfPartOfTheReportLeavesTheWorkOfTheRest) {
  SavedWork(saved.parent_path(), 0ms).add(1, std::vector{1.0});
  SavedWork(saved.parent_path(), 0ms).finish(false);
  SavedWork rest(saved.parent_path());
  EXPECT_EQ(rest.find(1), std::vector{1.0});
  rest.finish(false);
  EXPECT_FALSE(fs::exists(saved));
}

#ifdef MIXWELL_MPIRUN

class OnRanks : public Sharing {
 protected:
  Outcome shell(const std::string& command) { return run_shell(command, scratch); }

  /// Expects of `ranks` all that one process prints and writes.
  Outcome expect_alike(int ranks, const std::string& arguments) {
    fs::create_directory(scratch.path("out"));
    const Outcome alone = shell(program + arguments);
    const auto report = files_in(scratch.path("out"));
    fs::remove_all(scratch.path("out"));
    fs::create_directory(scratch.path("out"));
    Outcome spread = shell(fmt::format("{} -n {} {}{}", mpirun, ranks, program, arguments));
    EXPECT_EQ(spread.status, alone.status) << spread.err;
    EXPECT_EQ(spread.out, alone.out);
    EXPECT_EQ(files_in(scratch.path("out")), report);
    if (alone.status == 2) {
      EXPECT_THAT(spread.err, HasSubstr(alone.err));
    }
    return spread;
  }

  // Shared memory alone, and a time limit so that a deadlock fails the test. Open MPI leaks, in plug-ins
  // that it unloads before the sanitizer could tell them from mixwell.
  std::string mpirun = report::shell_word(MIXWELL_MPIRUN) +
                       " --allow-run-as-root --oversubscribe --timeout 200 --mca pml ob1 --mca btl self,vader"
                       " --mca oob_tcp_if_include lo -x ASAN_OPTIONS=detect_leaks=0";
  std::string program = report::shell_word(program_file().string());
  std::string stepped = R"({"kind": "random_walk", "step": "s"})";
};

TEST_F(OnRanks, RunAndCompareGiveTheBytesOfOneProcess) {
  scratch.write("e.json", experiment(stepped, R"("sweep": {"s": "1:40"})"));
  EXPECT_EQ(expect_alike(3, " run e.json --out out --json").status, 0);
  EXPECT_EQ(expect_alike(2, " compare --target banana two-modes --budget 500 --warmup 50 --out out").status,
            0);
}

TEST_F(OnRanks, ThereMayBeMoreOfThemThanWork) {
  scratch.write(
      "e.json",
      R"({"title": "One replicate", "runs": {"a": {"sampler": {"kind": "steps", "updates": "x = x + 1"}, "start": {"x": 0}}},
    "measures": {"last": "a.x[1, 1000]"}, "claims": [{"id": "wrong", "that": "last", "above": 1000}]})");
  EXPECT_EQ(expect_alike(4, " run e.json --out out").status, 1);
}

TEST_F(OnRanks, AnErrorInAReplicateEndsTheJobWithTheSameMessage) {
  scratch.write("e.json",
                experiment(R"j({"kind": "random_walk", "step": "s < 30 ? 1 : uniform_rng(-0.001, 1)"})j",
                           R"("sweep": {"s": "1:40"})"));
  EXPECT_THAT(expect_alike(3, " run e.json --out out").err, HasSubstr("(at s = 30)"));
}

TEST_F(OnRanks, AnErrorOnOneOfThemEndsTheJob) {
  scratch.write("e.json", experiment(stepped, R"("sweep": {"s": "1:1000"})"));
  scratch.write("elsewhere/model.json", read_file(scratch.path("model.json")).bytes);
  scratch.write("elsewhere/data.json", R"({"spread": 2})");
  fs::copy_file(program_file(), scratch.path("other"));
  std::ofstream(scratch.path("other"), std::ios::app) << '\n';
  const std::map<std::string, std::string> second_ranks{
      {"rank 1: MIXWELL_SIMD", "env MIXWELL_SIMD=none " + program},
      {"rank 1: its program", "./other"},
      {"rank 1: e.json: the files", "-wdir elsewhere " + program}};
  for (const auto& [message, second] : second_ranks) {
    const Outcome outcome =
        shell(fmt::format("{} -n 1 {} run e.json --only '*' : -n 1 {} run", mpirun, program, second));
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

TEST_F(OnRanks, AScriptMayCallTheProgramSeveralTimes) {
  scratch.write("e.json", experiment(stepped, R"("sweep": {"s": [1, 2]})"));
  const std::string run = program + " run e.json --only '*' --json";
  const std::string once = shell(run).out;
  scratch.write("script", fmt::format("set -e; {0} --version >&2; {0} run -h >&2; {1}; {1}", program, run));
  for (const int ranks : {1, 2}) {
    const Outcome outcome = shell(fmt::format("{} -n {} sh script", mpirun, ranks));
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(outcome.out, once + once);
    EXPECT_EQ(outcome.err.find("rank 0 alone") != std::string::npos, ranks == 2);
  }
}

// MPICH's mpiexec and srun --mpi=pmi2 set these variables.
TEST_F(OnRanks, CopiesUnderAnotherLauncherAreRefused) {
  scratch.write("e.json", experiment(stepped, R"("sweep": {"s": [1, 2]})"));
  const std::string run = program + " run e.json --out out";
  const Outcome first = shell("PMI_SIZE=2 PMI_RANK=0 " + run);
  EXPECT_EQ(first.status, 2);
  EXPECT_THAT(first.err, HasSubstr("srun --mpi=pmix"));
  EXPECT_EQ(shell("PMI_SIZE=2 PMI_RANK=1 " + run).out, "");
  const Outcome by_port = shell("MPI_LOCALNRANKS=2 PMI_ID=0 " + run);  // mpiexec -pmi-port
  EXPECT_EQ(without_progress(by_port.err), without_progress(first.err));
  EXPECT_EQ(shell("MPI_LOCALNRANKS=1 PMI_ID=1 " + run).out, "");
  const std::string srun = "export SLURM_STEP_NUM_TASKS=2 SLURM_TASK_PID=$$; ";
  const Outcome task = shell(srun + "exec " + run);
  EXPECT_EQ(task.status, 2);
  EXPECT_THAT(task.err, HasSubstr("srun --mpi=pmix"));
  EXPECT_FALSE(fs::exists(scratch.path("out")));
  const Outcome in_script = shell(srun + run + "; exit $?");
  EXPECT_EQ(in_script.status, 0);
  EXPECT_THAT(in_script.err, HasSubstr("each does its whole job alone"));
  EXPECT_EQ(shell("PMI_SIZE=1 PMI_RANK=0 " + run).status, 0);
}

#else

TEST(OnRanks, NeedMpi) { GTEST_SKIP() << "this build has no MPI"; }

#endif

}  // namespace
}  // namespace mixwell
