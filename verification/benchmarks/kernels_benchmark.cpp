#include <benchmark/benchmark.h>

#include "mixwell/models/library.h"
#include "mixwell/models/recording.h"
#include "mixwell/samplers/hmc.h"
#include "mixwell/samplers/metropolis.h"

namespace mixwell::models {
namespace {

void variates(benchmark::State& state, Variate variate) {
  Stream stream(Seed(1));
  simd::Buffer values(1024);
  for ([[maybe_unused]] auto _ : state) stream.fill(variate, values);
  state.SetItemsProcessed(state.iterations() * std::ssize(values));
}
BENCHMARK_CAPTURE(variates, uniform, Variate::uniform);
BENCHMARK_CAPTURE(variates, exponential, Variate::exponential);
BENCHMARK_CAPTURE(variates, normal, Variate::normal);

/// Counts `work` items for each iteration of each chain, with the draws of x stored.
void sample(benchmark::State& state, const std::string& type, std::int64_t work,
            const std::function<Sampler(SamplerScope&)>& sampler) {
  formula::Graph graph;
  Scope constants(graph, library_functions());
  const Lengths lengths{.chains = static_cast<std::size_t>(state.range(0)), .draws = 2000};
  Run run({.lengths = lengths, .model = {{{"x", Formula(type, "")}}, {}, {Formula("-x^2 / 2", "")}}},
          constants, sampler);
  const Value stored = run.stored("x");
  const Recording recording(run, {stored});
  simd::Buffer draws(stored->size);
  for ([[maybe_unused]] auto _ : state) {
    for (std::size_t batch = 0; batch < run.batches(); ++batch)
      recording.run_batch(batch, Seed(1), std::array{draws.data()});
  }
  state.SetItemsProcessed(state.iterations() * state.range(0) * static_cast<std::int64_t>(lengths.draws) *
                          work);
}

void random_walk(benchmark::State& state) {
  sample(state, "real", 1, [](SamplerScope& scope) {
    return on_unconstrained(
        scope.model(), {0}, Gradient::unused, [](Target& target, double* position, Batch& batch) {
          return std::make_unique<RandomWalk>(target, position, Setting(batch.chains, 2.4));
        });
  });
}
BENCHMARK(random_walk)->ArgName("chains")->Arg(1)->Arg(7)->Arg(256);

void gibbs(benchmark::State& state) {
  sample(state, "real[2]", 1, [](SamplerScope& scope) {
    return in_turn({assignment(scope, Formula("x[1] ~ normal(0.9 * x[2], sqrt(0.19))", "")),
                    assignment(scope, Formula("x[2] ~ normal(0.9 * x[1], sqrt(0.19))", ""))});
  });
}
BENCHMARK(gibbs)->ArgName("chains")->Arg(1)->Arg(7)->Arg(256);

void hmc_leapfrogs(benchmark::State& state) {
  constexpr int leapfrogs = 32;
  sample(state, fmt::format("real[{}]", state.range(1)), leapfrogs, [](SamplerScope& scope) {
    return on_unconstrained(scope.model(), {0}, Gradient::used,
                            [](Target& target, double* position, Batch& batch) {
                              return std::make_unique<Hmc>(target, position, Setting(batch.chains, 0.15),
                                                           Setting(batch.chains, leapfrogs));
                            });
  });
}
BENCHMARK(hmc_leapfrogs)->ArgNames({"chains", "d"})->Args({256, 2})->Args({1, 1024})->Args({1, 10'240});

}  // namespace
}  // namespace mixwell::models
