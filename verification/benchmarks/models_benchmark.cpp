// The library at work on the file that MIXWELL_BENCHMARK_FILE names. Reading and compiling are not timed.

#include <benchmark/benchmark.h>

#include <cmath>
#include <cstdlib>

#include "mixwell/models/library.h"
#include "mixwell/models/runs/recording.h"
#include "verification/experiment/define/names.h"
#include "verification/formats/models/model_file.h"

namespace mixwell {
namespace {

const char* const file = std::getenv("MIXWELL_BENCHMARK_FILE");  // NOLINT(concurrency-mt-unsafe)

bool lacks_file(benchmark::State& state) {
  if (file == nullptr) state.SkipWithError("set MIXWELL_BENCHMARK_FILE");
  return file == nullptr;
}

/// The first run of an experiment, with the draws of x stored.
void chains(benchmark::State& state) {
  if (lacks_file(state)) return;
  const Registry registry;
  const Definition definition = read_definition(Field::read(file), "", registry);
  Names names(definition, registry);
  models::Run& run = *names.runs_at(Point(definition.sweep.size())).at(0);
  const Value stored = run.stored("x");
  const models::Recording recording(run, {stored});
  simd::Buffer draws(stored->size);
  const std::array arrays{draws.data()};
  for ([[maybe_unused]] auto _ : state)
    recording.run_replicates(std::array{models::Recording::Replicate{{Seed(1)}, arrays}});
}
BENCHMARK(chains);

/// A model's log density and gradient, where unconstrained coordinate i, from 0, is sin(i) / 2.
void gradient(benchmark::State& state) {
  if (lacks_file(state)) return;
  formula::Graph graph;
  formula::Scope constants(graph, models::library_functions());
  const models::Model model(read_model_file(file, {}), constants);
  const auto density = model.density(model.parameter_indices());
  const models::CompiledTarget compiled(density.log_density, density.free, {}, models::Gradient::used);
  const auto target = compiled.instantiate(1, nullptr);
  simd::Buffer position(compiled.dimension());
  for (std::size_t i = 0; i < position.size(); ++i) position[i] = std::sin(static_cast<double>(i)) / 2;
  simd::Buffer slope(position.size());
  double value = 0;
  for ([[maybe_unused]] auto _ : state) target->gradient(position.data(), &value, slope.data());
  state.counters["value"] = value;
}
BENCHMARK(gradient);

}  // namespace
}  // namespace mixwell
