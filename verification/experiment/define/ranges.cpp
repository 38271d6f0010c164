#include "verification/experiment/define/ranges.h"

#include "mixwell/formula/operations/functions.h"
#include "verification/experiment/define/node_kinds.h"

namespace mixwell {
namespace {

/// Larger arrays are draws, whose elements are all alike.
constexpr std::size_t most_elements = 1024;

/// Adds what is known of the variates that the families' draws are made of.
void bound_variates(Value node, Bounds& bounds) {
  static const auto kinds = [] {
    formula::Graph graph;
    const auto of = [&](const char* name) { return formula::call(name, {graph.input({})})->operation; };
    return std::array{of("_uniform"), of("_exponential"), of("_poisson"), of("_gamma_from_one")};
  }();
  if (std::ranges::count(kinds, node->operation) > 0)
    bounds = {{0, node->operation == kinds[0] ? 1 : HUGE_VAL}};
}

const DrawsOfRun* draws_of(Value node, const Names& names) {
  const auto found = names.draws_of_runs().find(node->id);
  return found == names.draws_of_runs().end() ? nullptr : &found->second;
}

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

}  // namespace

Bounds range_of(const Measure& measure, Names& names) {
  const auto known = [&](Value node, Bounds& bounds) {
    bound_variates(node, bounds);
    if (const DrawsOfRun* draws = draws_of(node, names)) bounds = {draws->range};
  };
  return bounds_of({measure.written}, known, most_elements)[0];
}

std::vector<Bounds> ranges_of(const Values& quantities, Names& names) {
  const auto known = [&](Value node, Bounds& bounds) {
    if (const Measure* measure = names.measure_of(node)) bounds = range_of(*measure, names);
  };
  return bounds_of(quantities, known, most_elements);
}

std::vector<bool> made_of_settings(const Measure& measure, const Names& names) {
  // Any one number can stand for a setting, to see which elements nothing else reaches.
  const auto known = [&](Value node, Bounds& bounds) {
    const DrawsOfRun* draws = draws_of(node, names);
    if (draws != nullptr && draws->setting) bounds = {{2, 2}};
    if (node->logical && node->random) bounds = {Range{}};
  };
  const Bounds bounds = bounds_of({measure.written}, known, most_elements)[0];
  std::vector<bool> settings;
  for (const Range& range : bounds) settings.push_back(range.is_point());
  return settings;
}

bool rests_on_an_event(const Measure& measure) {
  const auto is_event = [](Value node) {
    return node->random && node->logical && node->operation != nullptr;
  };
  return std::ranges::any_of(formula::dependencies({measure.written}), [&](Value node) {
    const std::optional<simd::Op> op = loop_of(node);
    if (op == simd::Op::select) return is_event(node->arguments[0]) && node->arguments[2]->is(0);
    return (op == simd::Op::multiply || op == simd::Op::dot) &&
           std::ranges::any_of(node->arguments, is_event);
  });
}

DrawsOfRun describe_draws(models::Run& run, const RunDefinition& definition, std::string_view name) {
  const Value value = run.find(name);
  const models::Lengths& lengths = run.lengths();
  const bool at_each_draw = run.stored(name)->shape.size() == value->shape.size() + 2;
  DrawsOfRun draws{.chains = lengths.chains, .draws = at_each_draw ? lengths.draws : 0};
  draws.range = hull(bounds_of(
      {value},
      [&](Value node, Bounds& bounds) {
        bound_variates(node, bounds);
        if (is_statistic(node, run, {"accept_prob", "accepted"})) bounds = {{0, 1}};
      },
      1)[0]);
  const Values needs = formula::dependencies({value});
  draws.setting = !value->random && std::ranges::all_of(needs, [&](Value node) {
    return node->constant || (node->operation != nullptr ? !node->logical : is_count_or_setting(node, run));
  });
  if (lengths.restart > 0) return draws;
  const bool started = is_started(definition.run);
  draws.beginning = started && lengths.warmup == 0 ? Beginning::given : Beginning::warmed_up;
  // Tuning leaves its mark on a chain's statistics for good, and a long warm-up forgets more than draws show.
  const bool lasts = lengths.warmup <= 2 * lengths.draws * lengths.thin;
  if (!started && lasts && !draws.setting && !is_statistic(value, run)) draws.beginning = Beginning::anywhere;
  return draws;
}

}  // namespace mixwell
