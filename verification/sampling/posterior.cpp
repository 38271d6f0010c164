#include "verification/sampling/posterior.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <ctime>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <numeric>
#include <span>

#include "mixwell/formula/compiler/compiler.h"
#include "mixwell/models/library.h"
#include "mixwell/models/runs/recording.h"
#include "mixwell/samplers/nuts.h"
#include "mixwell/words.h"
#include "verification/experiment/experiment.h"
#include "verification/formats/draws/columns/stan_csv.h"
#include "verification/parallel.h"
#include "verification/resources.h"

namespace mixwell::sampling {
namespace {

using formula::Shape;
using formula::Value;

/// Something that the run stores, and the list that gets a column for each of its elements.
struct Wanted {
  std::string name;
  Value array;  // [chain, draw, ...], or [chain, ...] if it is final
  std::vector<Variable>* columns;
  bool final = false;
};

std::vector<std::string> reported_names(const models::Model& model) {
  const auto& external = model.definition().external;
  if (external && !external->names.empty()) return external->names;
  std::vector<std::string> names;
  for (const models::StateVariable& variable : model.variables()) names.push_back(variable.name);
  for (const auto& [name, formula] : model.definition().record) {
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return names;
}

/// `columns` is the count of numbers that are kept of each draw.
void check_memory(std::size_t columns, const Options& options) {
  // A column has a name and a summary, and each running chain has some hundred arrays as wide as the state.
  constexpr double bytes_a_column = 4000;
  constexpr double working_columns = 32;  // of the diagnostics
  const models::Lengths& lengths = options.run.lengths;
  const double length = static_cast<double>(lengths.chains) * static_cast<double>(lengths.draws);
  const double bytes =
      static_cast<double>(columns) * (length * (sizeof(double) + options.extra_bytes) + bytes_a_column) +
      working_columns * length * sizeof(double);
  if (bytes <= usable_memory()) return;
  constexpr double gigabyte = 1e9;
  throw formula::FormulaError(
      fmt::format("{}: the run is too large: its draws need {:.3g} GB of memory, but {:.3g} GB can be had; "
                  "ask for fewer draws or chains, or record less",
                  options.run.place, bytes / gigabyte, usable_memory() / gigabyte));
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

/// From [draw][chain] to one chain after the other.
void separate_chains(double* column, std::size_t chains, std::size_t draws) {
  const std::vector<double> mixed(column, column + chains * draws);
  for (std::size_t i = 0; i < mixed.size(); ++i) column[i % chains * draws + i / chains] = mixed[i];
}

void run_chains(const models::Run& run, const std::vector<Wanted>& wanted, const Options& options,
                const Monitor& monitor) {
  formula::Values arrays;
  std::vector<std::vector<double*>> starts;
  for (const Wanted& each : wanted) {
    arrays.push_back(each.array);
    starts.push_back(add_columns(each));
  }
  const models::Lengths& lengths = run.lengths();
  const std::size_t together = lengths.chains / run.batches();
  const auto total = static_cast<double>(lengths.chains * (lengths.warmup + lengths.draws));
  std::atomic<std::size_t> done = 0;
  const auto on_iterations = [&](std::size_t count) {
    monitor.report({"sampling", static_cast<double>(done += count * together), total});
  };
  const models::Recording recording(run, arrays);
  const auto run_batch = [&](std::size_t batch) {
    auto places = starts;
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      for (double*& place : places[i]) place += batch * (wanted[i].final ? 1 : lengths.draws);
    }
    recording.run_into_columns(batch, Seed(options.seed), places, on_iterations);
  };
  const auto& external = run.model().definition().external;
  const diagnostics::Spread usual = !external || external->concurrent ? for_each_index : nullptr;
  diagnostics::spread_over(options.spread ? options.spread : usual, run.batches(), run_batch);
  for (std::size_t i = 0; i < wanted.size() && together > 1; ++i) {
    for (double* column : starts[i]) separate_chains(column, together, wanted[i].final ? 1 : lengths.draws);
  }
}

/// Runs the chains. Fills in the draws, what the sampler recorded, and the gradients.
void draw(models::Run& run, const Options& options, const Monitor& monitor, Draws& draws, Result& result) {
  SamplerRecord& record = result.record;
  const std::map<std::string, std::vector<double>*> homes{
      {"accept_prob", &record.accept_prob}, {"step", &record.step},          {"leapfrogs", &record.leapfrogs},
      {"depth", &draws.tree_depth},         {"divergent", &draws.divergent}, {"energy", &draws.energy}};
  std::vector<Variable> statistics;
  std::vector<Variable> gradients;
  std::vector<Variable> metric;
  std::vector<Wanted> wanted;
  std::size_t count = 0;
  const auto want = [&](const std::string& name, Value value, std::vector<Variable>& columns, bool final) {
    if (!value) return;
    check_memory(count += final ? 0 : value->size, options);
    wanted.push_back(
        {name, at_place(options.run.place, [&] { return run.store(value, final); }), &columns, final});
  };
  want("lp__", run.model().log_density_with_jacobians(), draws.variables, false);
  for (const std::string& name : reported_names(run.model()))
    want(name, run.find(name), draws.variables, false);
  for (const auto& home : homes) want(home.first, run.statistic(home.first), statistics, false);
  for (const std::string& name : run.own_statistics())
    want(name, run.statistic(name), record.own_statistics, false);
  want("", run.statistic("gradients"), gradients, false);
  want("", run.statistic("warmup_gradients"), gradients, true);
  if (const Value whole = run.statistic("inverse_metric"))
    want("", whole->shape.size() == 2 ? formula::call("diagonal", {whole}) : whole, metric, true);
  run_chains(run, wanted, options, monitor);

  for (Variable& statistic : statistics) *homes.at(statistic.name) = std::move(statistic.values);
  const auto sum = [](const Variable& each) {
    return std::accumulate(each.values.begin(), each.values.end(), 0.0);
  };
  for (const Variable& counts : gradients) result.gradients += sum(counts);
  for (const Variable& own : record.own_statistics)
    result.own_means.emplace_back(own.name, sum(own) / static_cast<double>(own.values.size()));
  record.inverse_metrics.resize(metric.empty() ? 0 : draws.chains);
  for (const Variable& element : metric) {
    for (std::size_t chain = 0; chain < draws.chains; ++chain)
      record.inverse_metrics[chain].push_back(element.values[chain]);
  }
}

/// No diagnostic can see the bias of a kind that has no accept step.
void warn_of_bias(const Field& sampler, const Registry& registry, Draws& draws) {
  const std::string kind = sampler.text("kind", "");
  for (const auto& [biased, exact] : {std::pair("ula", "mala"), std::pair("mclmc", "mams")}) {
    if (kind != biased) continue;
    draws.warnings.push_back(fmt::format(
        "{} has no accept step, so its draws are biased, by an amount that no diagnostic here shows. "
        "Check them against {}, which is exact, or against a run with a smaller step.",
        biased, exact));
  }
  if (const auto kernel = sampler.find("kernel"); kernel && kind == "tempering")
    warn_of_bias(registry.resolve(*kernel), registry, draws);
  if (const auto updates = sampler.find("updates"); updates && (kind == "gibbs" || kind == "steps")) {
    for (const Field& update : updates->items()) {
      if (update.is_object()) warn_of_bias(update, registry, draws);
    }
  }
}

/// Chains that stay in one mode can agree with one another perfectly.
void warn_of_idle_ladders(const SamplerRecord& record, Draws& draws) {
  const auto trips = std::ranges::find(record.own_statistics, "round_trips", &Variable::name);
  if (trips == record.own_statistics.end()) return;
  std::size_t idle = 0;
  for (std::size_t chain = 0; chain < draws.chains; ++chain) {
    const auto own = std::span(trips->values).subspan(chain * draws.length, draws.length);
    idle += std::ranges::max(own) == 0 ? 1 : 0;
  }
  if (idle == 0) return;
  draws.warnings.push_back(fmt::format(
      "In {} of {}, no replica made a round trip of the ladder, so modes may be missed or wrongly "
      "weighted. Ask for more replicas, or more draws.",
      idle, counted(draws.chains, "chain")));
}

/// The sampler needs this many chains. It says so only once the model is compiled for fewer.
struct MoreChains {
  std::size_t count;
};

Result sample_as_asked(const Options& options, const Registry& registry, const Monitor& monitor) {
  const std::clock_t started = std::clock();
  monitor.report({"compiling the model"});
  const Field sampler = options.sampler ? *options.sampler : Field::of({{"kind", "nuts"}}, "--sampler");
  refuse_misspelt_starts(options.run, sampler);
  const models::Lengths& lengths = options.run.lengths;
  formula::Graph graph;
  formula::Scope constants(graph, models::library_functions());
  models::Run run(options.run, constants, [&](models::SamplerScope& scope) {
    check_memory(scope.model().state_size(), options);  // before a sampler takes any
    models::Sampler built = registry.build(sampler, scope, lengths);
    if (options.adds_chains && built.least_chains > lengths.chains) throw MoreChains{built.least_chains};
    built.one_chain_only = !built.population;
    built.tunes_abreast = false;
    return built;
  });

  Result result;
  SamplerRecord& record = result.record;
  record.model = printable(std::filesystem::path(options.run.place).stem().string());
  record.kind = sampler["kind"].text();
  record.warmup = lengths.warmup;
  record.seed = options.seed;
  Draws draws{.chains = lengths.chains, .length = lengths.draws, .notes = graph.remarks()};
  draws.settings = {{"model", record.model},
                    {"sampler", record.kind},
                    {"warm-up", fmt::to_string(record.warmup)},
                    {"seed", fmt::to_string(record.seed)}};
  draw(run, options, monitor, draws, result);
  warn_of_bias(sampler, registry, draws);
  warn_of_idle_ladders(record, draws);
  if (!draws.tree_depth.empty()) {
    const auto given = sampler.find_formula("max_depth");
    const std::size_t limit =
        given ? compile_count(*given, *run.model().scope_at({}, constants), 1) : Nuts::usual_depth;
    draws.max_depths.assign(draws.chains, limit);
    draws.settings.emplace_back("maximum tree depth", fmt::to_string(limit));
  }
  result.seconds = static_cast<double>(std::clock() - started) / CLOCKS_PER_SEC;
  result.diagnosis = diagnosis::diagnose_draws(std::move(draws), {.reference = options.reference}, monitor);
  return result;
}

}  // namespace

Result sample(const Options& options, const Registry& registry, const Monitor& monitor) {
  try {
    return sample_as_asked(options, registry, monitor);
  } catch (const MoreChains& needed) {
    constexpr std::size_t small_population = 16;
    Options more = options;
    more.run.lengths.chains = std::max(needed.count + 2, small_population);
    return sample_as_asked(more, registry, monitor);
  }
}

}  // namespace mixwell::sampling
