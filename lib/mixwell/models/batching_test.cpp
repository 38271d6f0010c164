// How a run honours what a kernel declares: its way with chains, and its own statistics.

#include "mixwell/formula/testing.h"
#include "mixwell/models/runs/recording.h"
#include "mixwell/samplers/methods/options.h"
#include "mixwell/samplers/population_testing.h"

namespace mixwell::models {
namespace {

template <Batching Declared>
Sampler difference_walk(SamplerScope& scope, const SamplerOptions& options = {.step = 1.0}) {
  const Tunable kind{.make = make_with_step<testing::DifferenceWalk<Declared>>,
                     .acceptance = [](std::size_t) { return 0.7; },
                     .gradient = Gradient::unused};
  return on_unconstrained(scope.model(), {0}, Gradient::unused, tuned(kind, options, 5));
}

/// Five iterations of warm-up and two draws.
struct ShortRun : testing::Bench {
  ShortRun(std::size_t chains, const std::function<Sampler(SamplerScope&)>& make,
           const std::string& second = "y")
      : compiled(
            {.lengths = {.chains = chains, .warmup = 5, .draws = 2},
             .model = {.parameters = {{"x", Formula("positive", "x")}, {second, Formula("real", second)}},
                       .log_density = {Formula("-x - " + second + "^2", "density")}}},
            scope, make) {}

  /// Of two replicates, one after the other, each indexed [draw][chain].
  std::vector<double> values_of(const std::string& name) {
    const Value array = compiled.stored(name);
    std::vector<double> values(2 * array->size);
    const std::array first{values.data()};
    const std::array second{values.data() + array->size};
    const std::array<Recording::Replicate, 2> replicates{{{{Seed(1)}, first}, {{Seed(2)}, second}}};
    Recording(compiled, {array}).run_replicates(replicates);
    return values;
  }

  Run compiled;
};

TEST(Batching, APopulationIsNeitherSplitNorJoinedWithAnotherReplicate) {
  const auto fixed = [](SamplerScope& scope) { return difference_walk<Batching::population>(scope); };
  const auto tuning = [](SamplerScope& scope) { return difference_walk<Batching::population>(scope, {}); };
  const auto in_a_sweep = [&](SamplerScope& scope) {
    return in_turn({assignment(scope, Formula("y ~ normal(0, sqrt(0.5))", "update")), fixed(scope)});
  };
  const auto independent = [](SamplerScope& scope) { return difference_walk<Batching::independent>(scope); };
  for (const std::size_t chains : {4, 1000}) {
    const auto all_of_them = ::testing::Each(static_cast<double>(chains));
    EXPECT_THAT(ShortRun(chains, fixed).values_of("peers"), all_of_them);
    EXPECT_THAT(ShortRun(chains, tuning).values_of("peers"), all_of_them);
    EXPECT_THAT(ShortRun(chains, in_a_sweep).values_of("peers"), all_of_them);
    EXPECT_THAT(ShortRun(chains, independent).values_of("peers"), ::testing::Not(all_of_them));
  }
}

TEST(Batching, APopulationCannotShareASweepWithAKernelOfOneChain) {
  const auto both = [](SamplerScope& scope) {
    return in_turn({difference_walk<Batching::population>(scope),
                    on_unconstrained(scope.model(), {1}, Gradient::used, tuned(nuts({}), {}, 5))});
  };
  EXPECT_THAT(testing::error_of([&] { const ShortRun run(8, both); }),
              ::testing::HasSubstr("as a population"));
}

TEST(Batching, AKernelsOwnStatisticsAreStoredAtEachDraw) {
  const auto tuning = [](SamplerScope& scope) { return difference_walk<Batching::population>(scope, {}); };
  ShortRun run(2, tuning);
  EXPECT_THAT(run.compiled.own_statistics(), ::testing::ElementsAre("peers", "steps_taken"));
  EXPECT_THAT(run.values_of("steps_taken"), ::testing::ElementsAre(6, 6, 7, 7, 6, 6, 7, 7));
  EXPECT_THAT(testing::error_of([&] { const ShortRun clash(2, tuning, "peers"); }),
              ::testing::HasSubstr("the run already has one"));
}

}  // namespace
}  // namespace mixwell::models
