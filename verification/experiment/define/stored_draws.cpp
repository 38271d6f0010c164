#include "verification/experiment/define/stored_draws.h"

#include "mixwell/formula/compiler/compiler.h"
#include "mixwell/formula/operations/arithmetic.h"
#include "mixwell/formula/operations/arrays.h"
#include "mixwell/formula/operations/functions.h"
#include "verification/experiment/inspect/bounds.h"

namespace mixwell {
namespace {

using formula::Value;
using formula::Values;

bool is_statistic(Value node, const models::Run& run) {
  return node->operation == nullptr && !node->constant && std::ranges::count(run.model().inputs(), node) == 0;
}

bool is_statistic(Value node, models::Run& run, std::initializer_list<const char*> names) {
  return is_statistic(node, run) && std::ranges::any_of(names, [&](const char* name) {
           return std::ranges::count(run.names(), name) > 0 && node == run.find(name);
         });
}

bool is_count_or_setting(Value node, models::Run& run) {
  return is_statistic(node, run,
                      {"gradients", "evaluations", "warmup_gradients", "warmup_evaluations", "leapfrogs",
                       "step", "inverse_metric"});
}

bool is_of_settings(Value value, models::Run& run) {
  return !value->random && std::ranges::all_of(formula::dependencies({value}), [&](Value node) {
    return node->constant || (node->operation != nullptr ? !node->logical : is_count_or_setting(node, run));
  });
}

auto range_of(Value value, models::Run& run) {
  const auto known = [&](Value node, Bounds& bounds) {
    bound_variates(node, bounds);
    if (is_statistic(node, run, {"accept_prob", "accepted"})) bounds = {{0, 1}};
  };
  return hull(bounds_of({value}, known, 1)[0]);
}

Values parameters_of(const models::Run& run) {
  Values parameters;
  for (const models::StateVariable& variable : run.model().variables()) {
    if (variable.type) parameters.push_back(variable.input);
  }
  return parameters;
}

Value distance_of(const Values& state) { return sum(formula::call("abs", {join(*state[0]->graph, state)})); }

/// Empty if the model has no parameters.
Value log_density_of(const models::Model& model) {
  const std::vector<std::size_t> all = model.parameter_indices();
  return all.empty() ? Value() : model.density(all, models::Model::Scale::declared).log_density;
}

std::array<Value, 2> store_start_and_end(models::Run& run, Value value) {
  const double share = 1 / static_cast<double>(run.lengths().chains);
  return {share * sum(run.store_start(value)), share * sum(run.store(value, true))};
}

/// For each of a few groups of elements, the mean over those that differ between the starts.
Values store_memories(models::Run& run, const Values& state) {
  static const formula::Formula average("sum(correlations) / max(1, sum(correlations != 0))", "");
  static const formula::Formula each(
      "[is_nan(r) ? 0 : r for r in [correlation(start[:, i], end[:, i]) for i in first:last]]", "");
  constexpr std::size_t most_groups = 16;
  formula::Graph& graph = run.model().graph();
  const Value all = join(graph, state);
  const formula::Shape shape{run.lengths().chains, all->size};
  const Value start = view(run.store_start(all), 0, shape);
  const Value end = view(run.store(all, true), 0, shape);
  const std::size_t groups = std::min(most_groups, all->size);
  const auto edge = [&](std::size_t group) {
    const std::size_t before = group * all->size / groups;
    return graph.constant(static_cast<double>(before));
  };
  Values memories;
  for (std::size_t group = 0; group < groups; ++group) {
    const Value correlations = expand(graph, each, {"start", "end", "first", "last"},
                                      {start, end, edge(group) + 1, edge(group + 1)});
    memories.push_back(expand(graph, average, {"correlations"}, {correlations}));
  }
  return memories;
}

/// Each variable has a few groups of elements to itself, so that no other can hide that it is slow.
Values groups_of(const Values& state) {
  constexpr std::size_t usual = 16;
  constexpr std::size_t most = 256;
  const bool many = state.size() > most;
  const std::size_t share = many ? most : std::max(usual / state.size(), 1UL);
  Values groups;
  for (const Value variable : many ? Values{join(*state[0]->graph, state)} : state) {
    const std::size_t count = std::min(share, variable->size);
    const auto edge = [&](std::size_t group) { return group * variable->size / count; };
    for (std::size_t i = 0; i < count; ++i)
      groups.push_back(view(variable, edge(i), {edge(i + 1) - edge(i)}));
    if (count > 1) groups.push_back(variable);  // modes may overlap in each element
  }
  return groups;
}

/// If `signs_matter`, they are kept throughout.
std::vector<std::array<Value, 4>> store_last_moves(models::Run& run, const Values& state, bool signs_matter) {
  Values totals;
  for (const Value group : groups_of(state)) {
    // So that a chain far out in a heavy tail does not outweigh the rest.
    const Value tamed = formula::call("asinh", {group});
    totals.insert(totals.end(), {sum(tamed), sum(signs_matter ? tamed : formula::call("abs", {group}))});
  }
  if (totals.empty()) return {};
  const Value all = join(run.model().graph(), totals);
  const Value late = run.store_late(all);
  const Value end = run.store(all, true);
  const std::size_t chains = run.lengths().chains;
  const auto total = [&](Value array, std::size_t i) { return sum(view(array, i * chains, {chains})); };
  std::vector<std::array<Value, 4>> moves;
  for (std::size_t i = 0; i < totals.size(); i += 2)
    moves.push_back({total(late, i), total(end, i), total(late, i + 1), total(end, i + 1)});
  return moves;
}

/// Empty if the run has no parameters.
Value store_distance(models::Run& run) {
  const Values parameters = parameters_of(run);
  if (parameters.empty()) return {};
  return run.store(distance_of(parameters));
}

}  // namespace

DrawsOfRun describe_draws(models::Run& run, const RunDefinition& definition, std::string_view name,
                          const formula::UserFunctions& functions) {
  const Value value = run.find(name);
  const models::Lengths& lengths = run.lengths();
  const bool at_each_draw = run.stored(name)->shape.size() == value->shape.size() + 2;
  DrawsOfRun draws{.chains = lengths.chains, .draws = at_each_draw ? lengths.draws : 0};
  draws.range = range_of(value, run);
  draws.setting = is_of_settings(value, run);
  if (lengths.restart > 0) return draws;
  const bool started = is_started(definition.run);
  draws.started = started;
  draws.beginning = started && lengths.warmup == 0 ? Beginning::given : Beginning::warmed_up;
  draws.warmup = static_cast<double>(lengths.warmup) / static_cast<double>(lengths.draws * lengths.thin);
  if (at_each_draw && !draws.setting && is_statistic(value, run)) draws.distance = store_distance(run);
  // Tuning leaves its mark on a chain's statistics for good.
  if (draws.setting || is_statistic(value, run)) return draws;
  const Values parameters = parameters_of(run);
  draws.targetless = parameters.empty();
  Values state = draws.targetless ? run.model().inputs() : parameters;
  const Values needs = formula::dependencies({value});
  std::erase_if(state, [&](Value variable) { return std::ranges::count(needs, variable) == 0; });
  const auto is_drawn = [&](const formula::NamedFormula& start) {
    return functions.draws(start.formula) || definition.run.model.functions.draws(start.formula);
  };
  // A chain need not forget state beside its parameters, such as a step that it has tuned; nor a random
  // start, if that is a draw from the target.
  const bool forgets = lengths.warmup > 0 && !state.empty();
  const bool by_chain = run.start().by_chain() && lengths.chains > 1 && !state.empty();
  if (by_chain) draws.memories = store_memories(run, state);
  const bool chosen = by_chain || std::ranges::none_of(definition.run.start, is_drawn);
  draws.after_burn_in = chosen && !state.empty() ? Beginning::anywhere : Beginning::warmed_up;
  if (!started || (forgets && chosen)) {
    draws.beginning = Beginning::anywhere;
  } else if (forgets) {
    draws.starts_and_ends.push_back(store_start_and_end(run, distance_of(state)));
    if (const Value density = log_density_of(run.model()))
      draws.starts_and_ends.push_back(store_start_and_end(run, density));
  }
  draws.mostly_warmup = 4 * (lengths.draws - 1) * lengths.thin < lengths.iterations();
  // One parameter that is stuck leaves the law of all the others wrong. A lone one shows it by itself.
  const Values& moving = draws.targetless ? state : parameters;
  const bool lone = moving == Values{value} && value->size == 1 && !draws.mostly_warmup;
  // A run with no target may stay in one of two mirror images, as a magnet does, if its measure can show a
  // difference.
  if (!lone && !moving.empty() && (forgets || !started || chosen))
    draws.last_moves = store_last_moves(run, moving, !draws.targetless || value->random);
  return draws;
}

}  // namespace mixwell
