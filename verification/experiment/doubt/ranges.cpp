#include "verification/experiment/doubt/ranges.h"

#include "verification/experiment/inspect/node_kinds.h"

namespace mixwell {
namespace {

/// Larger arrays are draws, whose elements are all alike.
constexpr std::size_t most_elements_bounded = 1024;

const DrawsOfRun* draws_of(Value node, const Names& names) {
  const auto found = names.draws_of_runs().find(node->id);
  return found == names.draws_of_runs().end() ? nullptr : &found->second;
}

}  // namespace

Bounds range_of(const Measure& measure, Names& names) {
  const auto known = [&](Value node, Bounds& bounds) {
    bound_variates(node, bounds);
    if (const DrawsOfRun* draws = draws_of(node, names)) bounds = {draws->range};
  };
  return bounds_of({measure.written}, known, most_elements_bounded)[0];
}

std::vector<Bounds> ranges_of(const Values& quantities, Names& names) {
  const auto known = [&](Value node, Bounds& bounds) {
    if (const Measure* measure = names.measure_of(node)) bounds = range_of(*measure, names);
  };
  return bounds_of(quantities, known, most_elements_bounded);
}

std::vector<bool> made_of_settings(const Measure& measure, const Names& names) {
  // Any one number can stand for a setting, to see which elements nothing else reaches.
  const auto known = [&](Value node, Bounds& bounds) {
    const DrawsOfRun* draws = draws_of(node, names);
    if (draws != nullptr && draws->setting) bounds = {{2, 2}};
    if (node->logical && node->random) bounds = {Range{}};
  };
  const Bounds bounds = bounds_of({measure.written}, known, most_elements_bounded)[0];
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

}  // namespace mixwell
