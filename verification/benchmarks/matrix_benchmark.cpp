#include <benchmark/benchmark.h>

#include <vector>

#include "mixwell/simd/matrix.h"

namespace {

void multiply_add(benchmark::State& state) {
  const auto rows = static_cast<std::size_t>(state.range(0));
  const auto depth = static_cast<std::size_t>(state.range(1));
  const auto columns = static_cast<std::size_t>(state.range(2));
  const std::vector<double> a(rows * depth, 0.5);
  const std::vector<double> b(depth * columns, 0.25);
  std::vector<double> c(rows * columns);
  while (state.KeepRunning()) {
    mixwell::simd::multiply_add({c.data(), rows, columns, rows}, {a.data(), rows, depth, rows},
                                {b.data(), depth, columns, depth});
  }
  state.counters["flops"] = {2.0 * static_cast<double>(a.size() * columns),
                             benchmark::Counter::kIsIterationInvariantRate};
}
BENCHMARK(multiply_add)
    ->Args({2, 2, 1})
    ->Args({10, 10, 1})
    ->Args({200, 5, 1})
    ->Args({1000, 25, 1})
    ->Args({2000, 2000, 1})
    ->Args({1, 1000, 25})
    ->Args({256, 2, 2})
    ->Args({1000, 1000, 1000});

}  // namespace
