#include "verification/cli/generated.h"

namespace mixwell::cli {
namespace {

std::string path_of(const Generated& experiment) { return "experiments/" + experiment.name + ".json"; }

}  // namespace

GeneratedRun run_generated(const std::vector<Generated>& experiments, const Invocation& call,
                           const Experiment::Options& options) {
  const auto directory = call.text("out");
  GeneratedRun run;
  Experiments compiled;
  std::optional<report::ProgressLine> compiling(std::in_place, call.err, experiments.size(), "compilations");
  for (const Generated& each : experiments) {
    const std::string file =
        directory ? (std::filesystem::path(*directory) / path_of(each)).string() : each.name + ".json";
    try {
      compiled.push_back(std::make_unique<Experiment>(
          read_definition(Field::parse(each.json, file), each.name, call.registry), call.registry, options));
    } catch (const std::exception& error) {
      run.errors[each.name] = error.what();
    }
    compiling->advance();
  }
  compiling.reset();
  report::ProgressLine progress(call.err, compiled.size(), "experiments");
  std::vector<std::optional<std::string>> errors(compiled.size());
  const auto on_error = [&](std::size_t i, std::string message) { errors[i] = std::move(message); };
  std::vector<ExperimentResult> results = run_all(std::move(compiled), progress.monitor(), on_error);
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (const auto& error = errors[i]) {
      run.errors[results[i].name] = *error;
    } else {
      run.results.push_back(std::move(results[i]));
    }
  }
  return run;
}

void save(const std::vector<Generated>& experiments, report::Folder& folder) {
  for (const Generated& each : experiments) folder.add(path_of(each), each.json + '\n');
}

}  // namespace mixwell::cli
