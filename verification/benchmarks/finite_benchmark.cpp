#include <benchmark/benchmark.h>

#include <vector>

#include "mixwell/finite/simulation.h"
#include "mixwell/finite/spectrum.h"
#include "mixwell/finite/stationary.h"

namespace mixwell::finite {
namespace {

Matrix dense_chain(Index states) {
  Matrix chain = scattered(states * states).reshaped(states, states);
  const Vector sums = chain.rowwise().sum();
  chain.array().colwise() /= sums.array();
  return chain;
}

void dense_stationary(benchmark::State& state) {
  const Matrix chain = dense_chain(state.range(0));
  while (state.KeepRunning()) benchmark::DoNotOptimize(stationary(chain));
}
BENCHMARK(dense_stationary)->Arg(5)->Arg(200)->Arg(2000)->Unit(benchmark::kMicrosecond);

void dense_second_modulus(benchmark::State& state) {
  const Matrix chain = dense_chain(state.range(0));
  while (state.KeepRunning()) benchmark::DoNotOptimize(second_eigenvalue_modulus(chain));
}
BENCHMARK(dense_second_modulus)->Arg(100)->Arg(2000)->Unit(benchmark::kMillisecond);

void million_steps(benchmark::State& state) {
  const Simulator simulator(dense_chain(state.range(0)));
  const Vector uniforms = scattered(1'000'000);
  std::vector<int> path(uniforms.size());
  while (state.KeepRunning()) simulator.run(0, {uniforms.data(), path.size()}, path);
}
BENCHMARK(million_steps)->Arg(5)->Arg(100)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace mixwell::finite
