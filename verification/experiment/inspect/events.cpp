#include "verification/experiment/inspect/events.h"

#include <cmath>
#include <unordered_set>

#include "mixwell/formula/operations/arithmetic.h"
#include "verification/experiment/inspect/bounds.h"
#include "verification/experiment/inspect/node_kinds.h"

namespace mixwell {
namespace {

/// Of the measure if the comparison has this outcome, and every random number that it does not reach lies in
/// `others`. Other comparisons then hold, so that they mask nothing.
Bounds given_outcome(formula::Value measure, formula::Value comparison, double outcome, Range others) {
  std::unordered_set<std::size_t> reached{comparison->id};
  const auto known = [&](formula::Value node, Bounds& bounds) {
    if (node == comparison) {
      bounds = {{outcome, outcome}};
    } else if (std::ranges::any_of(node->arguments, [&](auto each) { return reached.contains(each->id); })) {
      reached.insert(node->id);
    } else if (node->random) {
      bounds = {node->logical && others.is_point() ? Range{1, 1} : others};
    }
  };
  return bounds_of({measure}, known, measure->size)[0];
}

double threshold_of(formula::Value comparison) {
  for (const formula::Value side : comparison->arguments) {
    if (side->constant) return side->values[0];
  }
  return 1;
}

std::vector<double> at_threshold(formula::Value measure, formula::Value comparison, double outcome) {
  const double threshold = threshold_of(comparison);
  std::vector<double> values;
  for (const Range& range : given_outcome(measure, comparison, outcome, {threshold, threshold}))
    values.push_back((range.low + range.high) / 2);
  return values;
}

bool has_finite_jump(const Event& event) {
  return !std::ranges::equal(event.if_false, event.if_true,
                             [](double a, double b) { return a == b || !std::isfinite(a - b); });
}

}  // namespace

Events events_in(formula::Value measure) {
  constexpr std::size_t most_comparisons = 256;  // each costs a pass over the graph, and perhaps the draws
  formula::Values comparisons = formula::dependencies({measure});
  std::erase_if(comparisons, [](auto node) { return !node->random || node->size == 0 || !compares(node); });
  if (comparisons.size() > most_comparisons) return {.complete = false};
  Events events;
  for (const formula::Value node : comparisons) {
    if (std::ranges::all_of(given_outcome(measure, node, 0, {}), &Range::is_point)) continue;
    Event event{
        {}, static_cast<double>(node->size), at_threshold(measure, node, 0), at_threshold(measure, node, 1)};
    if (!has_finite_jump(event)) continue;
    event.count = sum(node);
    events.found.push_back(std::move(event));
  }
  return events;
}

}  // namespace mixwell
