#include <benchmark/benchmark.h>
#include <tbb/task_arena.h>

#include <random>

#include "verification/report/diagnosis.h"

namespace mixwell {
namespace {

/// Four AR(1) chains for each variable.
Draws autoregression(std::size_t length, std::size_t variables, double coefficient) {
  Draws draws{.chains = 4, .length = length};
  std::mt19937_64 bits(1);
  std::normal_distribution<double> noise;
  for (std::size_t v = 0; v < variables; ++v) {
    std::vector<double> values(draws.chains * length);
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = noise(bits) + (i % length == 0 ? 0 : coefficient * values[i - 1]);
    }
    draws.variables.push_back({std::to_string(v), std::move(values)});
  }
  return draws;
}

/// The whole summary on one thread. Arguments: draws a chain, variables, and the coefficient in 1/10000.
void summary(benchmark::State& state) {
  const Draws draws =
      autoregression(state.range(0), state.range(1), static_cast<double>(state.range(2)) / 1e4);
  tbb::task_arena one_thread(1);
  for ([[maybe_unused]] auto round : state) {
    one_thread.execute([&] { benchmark::DoNotOptimize(report::diagnose(draws)); });
  }
}

BENCHMARK(summary)
    ->Args({1000, 1000, 5000})
    ->Args({250'000, 4, 5000})
    ->Args({1000, 1000, 9999})
    ->Args({250'000, 4, 9999})
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace mixwell
