#include "verification/sampling/posterior.h"

#include <fmt/format.h>

#include <numeric>

#include "mixwell/formula/compiler/compiler.h"
#include "mixwell/models/library.h"
#include "mixwell/models/recording.h"
#include "mixwell/samplers/nuts.h"
#include "verification/experiment/experiment.h"
#include "verification/formats/draws/stan_csv.h"
#include "verification/parallel.h"

namespace mixwell {
namespace {

using formula::Shape;
using formula::Value;

/// The sampler's statistics under CmdStan's names, in its order.
constexpr std::array<std::pair<const char*, const char*>, 6> stan_statistics{{
    {"accept_stat__", "accept_prob"},
    {"stepsize__", "step"},
    {"treedepth__", "depth"},
    {"n_leapfrog__", "leapfrogs"},
    {"divergent__", "divergent"},
    {"energy__", "energy"},
}};

/// Something that the run stores, and the list that gets a column for each of its elements.
struct Wanted {
  std::string name;
  Value array;  // [chain, draw, ...], or [chain, ...] if it is final
  std::vector<Variable>* columns;
  bool final = false;
};

std::vector<std::string> reported_names(const models::Model& model) {
  if (const auto& external = model.definition().external) return external->names;
  std::vector<std::string> names;
  for (const models::StateVariable& variable : model.variables()) names.push_back(variable.name);
  for (const auto& [name, formula] : model.definition().record) {
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return names;
}

/// `columns` is the count of numbers that are kept of each draw.
void check_memory(std::size_t columns, const PosteriorRequest& request) {
  // A column has a name and a summary, and each running chain has some hundred arrays as wide as the state.
  constexpr double bytes_a_column = 4000;
  constexpr double working_columns = 32;  // of the diagnostics
  const models::Lengths& lengths = request.run.lengths;
  const double length = static_cast<double>(lengths.chains) * static_cast<double>(lengths.draws);
  const double bytes =
      static_cast<double>(columns) * (length * (sizeof(double) + request.extra_bytes) + bytes_a_column) +
      working_columns * length * sizeof(double);
  if (bytes <= usable_memory()) return;
  constexpr double gigabyte = 1e9;
  throw formula::FormulaError(
      fmt::format("{}: the run is too large: its draws need {:.3g} GB of memory, but {:.3g} GB can be had; "
                  "ask for fewer draws or chains, or record less",
                  request.run.place, bytes / gigabyte, usable_memory() / gigabyte));
}

/// Makes the columns, and returns where each begins.
std::vector<double*> add_columns(const Wanted& wanted) {
  const Shape& whole = wanted.array->shape;
  const Shape shape(whole.begin() + (wanted.final ? 1 : 2), whole.end());
  const std::size_t count = formula::size_of(shape);
  std::vector<double*> starts;
  for (std::size_t i = 0; i < count; ++i) {
    std::string name =
        shape.empty() ? bracketed_name(wanted.name)
                      : fmt::format("{}[{}]", wanted.name, fmt::join(formula::indices_of(shape, i), ","));
    wanted.columns->push_back({std::move(name), std::vector<double>(wanted.array->size / count)});
    starts.push_back(wanted.columns->back().values.data());
  }
  return starts;
}

void run_chains(const models::Run& run, const std::vector<Wanted>& wanted, Seed seed,
                const models::OnIterations& on_iterations) {
  formula::Values arrays;
  std::vector<std::vector<double*>> starts;
  for (const Wanted& each : wanted) {
    arrays.push_back(each.array);
    starts.push_back(add_columns(each));
  }
  const models::Recording recording(run, arrays);
  const auto run_chain = [&](std::size_t chain) {
    auto places = starts;
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      for (double*& place : places[i]) place += chain * (wanted[i].final ? 1 : run.lengths().draws);
    }
    recording.run_chain(chain, seed, places, on_iterations);
  };
  const auto& external = run.model().definition().external;
  if (!external || external->concurrent) return for_each_index(run.lengths().chains, run_chain);
  for (std::size_t chain = 0; chain < run.lengths().chains; ++chain) run_chain(chain);
}

/// Gives the diagnosis what the sampler recorded, and both it and the files the settings.
void describe(Posterior& posterior, const PosteriorRequest& request, formula::Scope& constants) {
  Draws& draws = posterior.draws;
  for (const auto& [name, values] : posterior.record.statistics) {
    if (name == "divergent__") draws.divergent = values;
    if (name == "treedepth__") draws.tree_depth = values;
    if (name == "energy__") draws.energy = values;
  }
  const auto add = [&](const char* label, const char* key, const auto& value) {
    draws.settings.emplace_back(label, fmt::to_string(value));
    posterior.record.settings.emplace_back(key, fmt::to_string(value));
  };
  const std::string kind = request.sampler["kind"].text();
  draws.settings.emplace_back("sampler", kind);
  posterior.record.settings.emplace_back("algorithm", kind == "nuts" ? "hmc" : kind);
  if (kind == "nuts" || kind == "hmc")
    posterior.record.settings.emplace_back("engine", kind == "hmc" ? "static" : kind);
  add("warm-up", "num_warmup", request.run.lengths.warmup);
  add("seed", "seed", request.seed);
  if (draws.tree_depth.empty()) return;
  const auto given = request.sampler.find_formula("max_depth");
  draws.max_depths.assign(draws.chains, given ? compile_count(*given, constants, 1) : Nuts::usual_depth);
  add("maximum tree depth", "max_depth", draws.max_depths.front());
}

}  // namespace

Posterior sample_posterior(const PosteriorRequest& request, const Registry& registry) {
  refuse_misspelt_starts(request.run, request.sampler);
  const models::Lengths& lengths = request.run.lengths;
  formula::Graph graph;
  formula::Scope constants(graph, models::library_functions());
  models::Run run(request.run, constants, [&](models::SamplerScope& scope) {
    check_memory(scope.model().state_size(), request);  // before a sampler takes any
    models::Sampler sampler = registry.build(request.sampler, scope, lengths);
    sampler.one_chain_only = true;
    return sampler;
  });

  Posterior posterior{.draws = {.chains = lengths.chains, .length = lengths.draws, .notes = graph.remarks()}};
  std::vector<Variable> gradients;
  std::vector<Variable> metric;
  std::vector<Wanted> wanted;
  std::size_t count = 0;
  const auto want = [&](const std::string& name, Value value, std::vector<Variable>& columns, bool final) {
    if (!value) return;
    check_memory(count += final ? 0 : value->size, request);
    wanted.push_back(
        {name, at_place(request.run.place, [&] { return run.store(value, final); }), &columns, final});
  };
  want("lp__", run.model().log_density_with_jacobians(), posterior.draws.variables, false);
  for (const std::string& name : reported_names(run.model()))
    want(name, run.find(name), posterior.draws.variables, false);
  for (const auto& [column, name] : stan_statistics)
    want(column, run.statistic(name), posterior.record.statistics, false);
  want("", run.statistic("gradients"), gradients, false);
  want("", run.statistic("warmup_gradients"), gradients, true);
  if (const Value whole = run.statistic("inverse_metric"))
    want("", whole->shape.size() == 2 ? formula::call("diagonal", {whole}) : whole, metric, true);
  run_chains(run, wanted, Seed(request.seed), request.on_iterations);

  for (const Variable& counts : gradients)
    posterior.gradients += std::accumulate(counts.values.begin(), counts.values.end(), 0.0);
  posterior.record.inverse_metrics.resize(metric.empty() ? 0 : lengths.chains);
  for (const Variable& element : metric) {
    for (std::size_t chain = 0; chain < lengths.chains; ++chain)
      posterior.record.inverse_metrics[chain].push_back(element.values[chain]);
  }
  describe(posterior, request, *run.model().scope_at({}, constants));
  return posterior;
}

}  // namespace mixwell
