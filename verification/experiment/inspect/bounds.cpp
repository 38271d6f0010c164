#include "verification/experiment/inspect/bounds.h"

#include <cmath>

#include "mixwell/formula/operations/functions.h"
#include "verification/experiment/inspect/node_kinds.h"

namespace mixwell {
namespace {

namespace operations = formula::operations;
using formula::Value;
using simd::Op;
using Arguments = std::vector<const Bounds*>;

Range at(const Bounds& bounds, std::size_t element) { return bounds[bounds.size() == 1 ? 0 : element]; }

Range spanning(std::initializer_list<double> ends) {
  if (std::ranges::any_of(ends, [](double end) { return std::isnan(end); })) return {};
  return {std::min(ends), std::max(ends)};
}

Range operator+(Range a, Range b) { return spanning({a.low + b.low, a.high + b.high}); }

Range operator*(Range a, Range b) {
  const auto times = [](double x, double y) { return x == 0 || y == 0 ? 0 : x * y; };
  return spanning({times(a.low, b.low), times(a.low, b.high), times(a.high, b.low), times(a.high, b.high)});
}

Range inverse(Range a) {
  if (a.low < 0 && a.high > 0) return {};
  return {a.high == 0 ? -HUGE_VAL : 1 / a.high, a.low == 0 ? HUGE_VAL : 1 / a.low};
}

Range magnitude(Range a) { return {std::max({0.0, a.low, -a.high}), std::max(-a.low, a.high)}; }

Range product_of(Value node, Range a, Range b) {
  return node->arguments[0] == node->arguments[1] ? magnitude(a) * magnitude(a) : a * b;
}

Range count_of(std::size_t count) { return {static_cast<double>(count), static_cast<double>(count)}; }

/// For a function that only rises or only falls with each argument.
Range at_ends(Op op, Range a, Range b) {
  const std::array first{a.low, a.high};
  const std::array second{b.low, b.high};
  std::array<double, 2> ends{};
  simd::Loop(op, {2, 1}, ends.data(), simd::each(first.data()), simd::each(second.data()))();
  return spanning({ends[0], ends[1]});
}

Range of_element(Value node, Range a, Range b, Range c) {
  if (is_named(node, {"pow"}) && a.low >= 0) {
    return spanning(
        {std::pow(a.low, b.low), std::pow(a.low, b.high), std::pow(a.high, b.low), std::pow(a.high, b.high)});
  }
  switch (const Op op = loop_of(node).value_or(Op::accept)) {
    case Op::copy:
    case Op::sum:
      return a;
    case Op::add:
      return a + b;
    case Op::subtract:
      return a + Range{-b.high, -b.low};
    case Op::multiply:
    case Op::multiply_or_zero:
    case Op::dot:
      return product_of(node, a, b);
    case Op::divide:
      return b.is_point() ? spanning({a.low / b.low, a.high / b.low}) : a * inverse(b);
    case Op::abs:
      return magnitude(a);
    case Op::sin:
    case Op::cos:
      return {-1, 1};
    case Op::modulo:
      return spanning({0, b.low, b.high});
    case Op::select:
      if (a.low > 0 || a.high < 0) return b;
      return a.is_point() ? c : hull(std::array{b, c});
    case Op::less:
    case Op::less_equal:
      return at_ends(op, a, {b.high, b.low}).is_point() ? at_ends(op, a, b) : Range{0, 1};
    case Op::sqrt:
    case Op::log:
      return at_ends(op, {std::max(a.low, 0.0), a.high}, b);
    case Op::log1p:
      return at_ends(op, {std::max(a.low, -1.0), a.high}, b);
    case Op::floor:
    case Op::ceil:
    case Op::exp:
    case Op::expm1:
    case Op::inv_logit:
    case Op::log1p_exp:
    case Op::tanh:
    case Op::erfc:
    case Op::log_sum_exp:
    case Op::minimum:
    case Op::maximum:
      return at_ends(op, a, b);
    default:
      return {};
  }
}

/// The node's operation itself, on one end of the range of each element.
simd::Buffer apply(Value node, const Arguments& in, double Range::*end) {
  std::vector<simd::Buffer> arguments;
  for (const Value argument : node->arguments) {
    simd::Buffer& values = arguments.emplace_back(argument->size);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = at(*in[arguments.size() - 1], i).*end;
  }
  simd::Buffer result(node->size);
  if (const auto op = loop_of(node)) {
    simd::Loop loop = loop_for(*op, node->size, node->arguments, 1);
    loop.out = result.data();
    for (std::size_t i = 0; i < arguments.size(); ++i) loop.in[i] = arguments[i].data();
    loop();
  } else {
    formula::Frame frame{.grid = {node->size, 1}, .out = result.data()};
    for (const simd::Buffer& values : arguments) frame.in.push_back({values.data(), values.size()});
    node->operation->prepare (*node)(frame);
  }
  return result;
}

/// For an operation that rises with every argument that is not a point.
Bounds at_both_ends(Value node, const Arguments& in) {
  const simd::Buffer low = apply(node, in, &Range::low);
  const simd::Buffer high = apply(node, in, &Range::high);
  Bounds bounds;
  for (std::size_t i = 0; i < low.size(); ++i) bounds.push_back(spanning({low[i], high[i]}));
  return bounds;
}

bool is_exact(const Bounds* bounds) { return std::ranges::all_of(*bounds, &Range::is_point); }

Range of_element(Value node, const Arguments& in, std::size_t element) {
  const auto argument = [&](std::size_t i) { return at(*in[std::min(i, in.size() - 1)], element); };
  return of_element(node, argument(0), argument(1), argument(2));
}

Bounds by_element(Value node, const Arguments& in) {
  const simd::Buffer values = apply(node, in, &Range::low);
  Bounds bounds;
  for (std::size_t i = 0; i < node->size; ++i) {
    const bool exact = std::ranges::all_of(in, [&](const Bounds* each) { return at(*each, i).is_point(); });
    bounds.push_back(exact ? spanning({values[i]}) : of_element(node, in, i));
  }
  return bounds;
}

Bounds summed(Value node, const Arguments& in) {
  const std::size_t terms = node->arguments[0]->size;
  Bounds bounds(node->size, {0, 0});
  for (std::size_t i = 0; i < terms; ++i) {
    Range& total = bounds[i / (terms / node->size)];
    total = total + (loop_of(node) ? of_element(node, in, i) : at(*in[0], i));
  }
  return bounds;
}

Bounds multiplied(Value node, const Arguments& in) {
  const std::size_t inner = node->arguments[1]->shape[0];
  const std::size_t rows = node->arguments[0]->size / inner;
  Bounds bounds(node->size, {0, 0});
  for (std::size_t i = 0; i < bounds.size(); ++i) {
    for (std::size_t k = 0; k < inner; ++k)
      bounds[i] = bounds[i] + at(*in[0], i % rows + k * rows) * at(*in[1], i / rows * inner + k);
  }
  return bounds;
}

/// One range for all elements, from one for all of each argument.
Range roughly(Value node, const Arguments& in) {
  Bounds hulls;
  for (const Bounds* each : in) hulls.push_back(hull(*each));
  const auto argument = [&](std::size_t i) { return hulls[std::min(i, hulls.size() - 1)]; };
  const auto element = [&] { return of_element(node, argument(0), argument(1), argument(2)); };
  if (node->is(operations::join)) return hull(hulls);
  if (sums_runs(node))
    return count_of(node->arguments[0]->size / node->size) * (loop_of(node) ? element() : hulls[0]);
  if (node->is(operations::matrix_product))
    return count_of(node->arguments[1]->shape[0]) * hulls[0] * hulls[1];
  if (is_by_element(node)) return element();
  if (node->is(operations::view) || node->is(operations::gathering) ||
      is_named(node, {"mean", "spread", "quantile", "median", "running_mean"}))
    return hulls[0];
  if (is_named(node, {"mean_lag_product"})) return hulls[0] * hulls[0];
  return is_named(node, {"autocorrelation"}) ? Range{-1, 1} : Range{};
}

Bounds computed(Value node, const Arguments& in, std::size_t most_elements) {
  if (node->operation->random) return {Range{}};
  const auto is_large = [&](Value each) { return each->size > most_elements; };
  if (is_large(node) || std::ranges::any_of(node->arguments, is_large)) return {roughly(node, in)};
  if (sums_runs(node)) return summed(node, in);
  if (is_by_element(node)) return by_element(node, in);
  if (node->is(operations::matrix_product)) return multiplied(node, in);
  const bool accumulates = is_named(node, {"recur"}) && is_exact(in[0]) && hull(*in[0]).low >= 0;
  if (rearranges(node) || accumulates || is_named(node, {"mean", "spread"})) return at_both_ends(node, in);
  if (node->is(operations::gathering)) {
    // A number that only stands in for a position may lie beyond the array.
    const bool is_inside = hull(*in[1]).high < static_cast<double>(node->arguments[0]->size);
    return is_exact(in[1]) && is_inside ? at_both_ends(node, in) : Bounds{roughly(node, in)};
  }
  // An operation may refuse numbers that only stand in for a replicate's.
  return most_elements == SIZE_MAX && std::ranges::all_of(in, is_exact) ? at_both_ends(node, in)
                                                                        : Bounds{roughly(node, in)};
}

Bounds of_constant(Value node, std::size_t most_elements) {
  if (node->size > most_elements) {
    const auto [least, most] = std::ranges::minmax(node->values);
    return {spanning({least, most})};
  }
  Bounds bounds;
  for (const double value : node->values) bounds.push_back(spanning({value}));
  return bounds;
}

}  // namespace

void bound_variates(Value node, Bounds& bounds) {
  static const auto kinds = [] {
    formula::Graph graph;
    const auto of = [&](const char* name) { return formula::call(name, {graph.input({})})->operation; };
    return std::array{of("_uniform"), of("_exponential"), of("_poisson"), of("_gamma_from_one")};
  }();
  if (std::ranges::count(kinds, node->operation) > 0)
    bounds = {{0, node->operation == kinds[0] ? 1 : HUGE_VAL}};
}

Range hull(std::span<const Range> ranges) {
  Range all{HUGE_VAL, -HUGE_VAL};
  for (const Range& each : ranges) all = {std::min(all.low, each.low), std::max(all.high, each.high)};
  return all;
}

std::vector<Bounds> bounds_of(const formula::Values& roots, const Knowledge& known,
                              std::size_t most_elements) {
  std::unordered_map<std::size_t, Bounds> all;
  for (const Value node : formula::dependencies(roots)) {
    Arguments in;
    for (const Value argument : node->arguments) in.push_back(&all.at(argument->id));
    Bounds bounds = node->constant ? of_constant(node, most_elements) : Bounds{Range{}};
    if (node->operation != nullptr) bounds = computed(node, in, most_elements);
    if (node->logical) {
      for (Range& range : bounds) range = {std::max(range.low, 0.0), std::min(range.high, 1.0)};
    }
    known(node, bounds);
    all[node->id] = std::move(bounds);
  }
  std::vector<Bounds> found;
  for (const Value root : roots) {
    const Bounds& bounds = all.at(root->id);
    found.push_back(bounds.size() == 1 ? Bounds(root->size, bounds[0]) : bounds);
  }
  return found;
}

}  // namespace mixwell
