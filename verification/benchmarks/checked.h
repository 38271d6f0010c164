#pragma once

// Cases that checked.py runs on a file of its own making, and whose answers it compares with the peers'.

#include <benchmark/benchmark.h>

#include <cstdlib>
#include <optional>
#include <string>

namespace mixwell::benchmarks {

[[nodiscard]] double sum_of_squares(const auto& values) {
  double sum = 0;
  for (const double value : values) sum += value * value;
  return sum;
}

/// Registers a case that times `work(load(path))`, without the loading. `squares` digests its answer.
void add_checked(const std::string& name, auto load, auto work, auto squares) {
  const char* path = std::getenv("MIXWELL_BENCHMARK_FILE");
  if (path == nullptr) return;
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the registry owns it
  benchmark::RegisterBenchmark(name.c_str(), [=](benchmark::State& state) {
    const auto input = load(path);
    std::optional<decltype(work(input))> answer;
    while (state.KeepRunning()) {
      answer.reset();
      answer = work(input);
    }
    if (answer) state.counters["squares"] = squares(*answer);
  });
}

}  // namespace mixwell::benchmarks
