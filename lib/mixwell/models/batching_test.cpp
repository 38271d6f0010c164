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

/// A funnel, in whose neck paths diverge and overflow.
struct FunnelRun : testing::Bench {
  FunnelRun(const Method& method, const SamplerOptions& options, Lengths lengths)
      : compiled({.lengths = lengths,
                  .model = {.parameters = {{"s", Formula("positive", "s")}, {"x", Formula("real[3]", "x")}},
                            .log_density = {Formula("s ~ lognormal(0, 2)", "density"),
                                            Formula("x ~ normal(0, s * [1, 10, 100])", "density")}}},
                 scope, [&](SamplerScope& names) {
                   const Tunable kind = method(options);
                   return on_unconstrained(names.model(), {0, 1}, kind.gradient,
                                           tuned(kind, options, lengths.warmup));
                 }) {
    for (const std::string& name : compiled.names()) {
      if (!name.ends_with("seconds")) wanted.push_back(compiled.stored(name));
    }
    wanted.push_back(compiled.store(compiled.find("proposed.x")));
  }

  /// All that each replicate stores, when so many are run at once.
  std::vector<testing::Numbers> replicates(std::size_t count, std::size_t at_once) {
    std::vector<testing::Numbers> stored;
    std::vector<std::vector<double*>> arrays(count);
    std::vector<Recording::Replicate> all;
    for (std::size_t r = 0; r < count; ++r) {
      for (const Value array : wanted) arrays[r].push_back(stored.emplace_back(array->size).data());
      all.push_back({{Seed(r)}, arrays[r]});
    }
    const Recording recording(compiled, wanted);
    EXPECT_EQ(recording.together(at_once) > 1, at_once > 1);
    for (std::size_t r = 0; r < count; r += at_once)
      recording.run_replicates(std::span(all).subspan(r, at_once));
    return stored;
  }

  Run compiled;
  Values wanted;
};

TEST(Batching, ChainsThatTuneThemselvesAbreastGetTheDrawsAndTheBillsOfLoneOnes) {
  const std::vector<std::pair<Method, SamplerOptions>> samplers{
      {random_walk, {}},
      {random_walk, {.metric = MetricKind::diagonal}},
      {mala, {.metric = MetricKind::diagonal}},
      {mala, {.step = 0.3, .metric = MetricKind::diagonal}},
      {hmc, {.metric = MetricKind::diagonal}},
      {hmc, {.metric = MetricKind::diagonal, .adaptation = Adaptation::stan, .leapfrogs = 3.0}}};
  for (std::size_t i = 0; i < samplers.size(); ++i) {
    for (const Lengths& lengths :
         {Lengths{.chains = 1, .warmup = 160, .draws = 100}, Lengths{.chains = 1, .warmup = 5, .draws = 20},
          Lengths{.chains = 3, .warmup = 40, .draws = 20}}) {
      FunnelRun run(samplers[i].first, samplers[i].second, lengths);
      EXPECT_EQ(run.compiled.batches(), 1);
      const auto alone = run.replicates(8, 1);
      const auto abreast = run.replicates(8, 8);
      for (std::size_t k = 0; k < alone.size(); ++k)
        ASSERT_THAT(abreast[k], testing::Near(alone[k], 0)) << "sampler " << i << ", array " << k;
    }
  }
}

TEST(Batching, ChainsThatLearnMoreThanADiagonalMetricStayApart) {
  EXPECT_EQ(FunnelRun(hmc, {}, {.chains = 3, .warmup = 5}).compiled.batches(), 3);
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
