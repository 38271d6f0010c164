// A sampler's file, of the kind `steps` or any other. It is compiled, and run for a few iterations.

#include "mixwell/models/library.h"
#include "mixwell/models/runs/recording.h"
#include "verification/formats/models/model_file.h"
#include "verification/fuzz/json_input.h"
#include "verification/kinds/registry.h"
#include "verification/testing.h"

void mixwell::fuzz::try_input(const std::string& bytes) {
  if (may_name_other_folder(bytes) || has_middling_number(bytes)) return;
  static const testing::Scratch empty;
  static const Registry registry;
  static const models::ModelDefinition model = read_model(Field::parse(R"j({
      "parameters": {"a": "positive", "x": "real[2]"}, "log_density": ["a ~ gamma(3, 1)", "x ~ normal(0, a)"]})j",
                                                                       "model"));
  const Field sampler = registry.resolve(Field::parse(bytes, empty.path("input.json")));
  const std::size_t warmup = bytes.find("tempering") == std::string::npos ? 3 : 24;  // it refuses less
  const models::Lengths lengths{
      .chains = bytes.size() % 4 == 0 ? 1U : 7U, .warmup = warmup, .draws = 3, .restart = bytes.size() % 3};
  formula::Graph graph;
  formula::Scope scope(graph, models::library_functions());
  models::Run run({"run", lengths, model}, scope,
                  [&](models::SamplerScope& names) { return registry.build(sampler, names, lengths); });
  formula::Values wanted;
  std::vector<std::vector<double>> values;
  std::vector<double*> arrays;
  for (const std::string& name : std::vector(run.names())) {
    wanted.push_back(run.stored(name));
    arrays.push_back(values.emplace_back(wanted.back()->size).data());
  }
  models::Recording(run, wanted).run_replicates(std::array{models::Recording::Replicate{{Seed(1)}, arrays}});
}
