#include "mixwell/formula/compiler/axes.h"

#include <algorithm>

namespace mixwell::formula {
namespace {

using Axes = std::vector<Axis>;

bool has(const Axes& axes, Axis axis) { return std::ranges::find(axes, axis) != axes.end(); }
bool is_pooled(Axis axis) { return axis == Axis::chain || axis == Axis::draw || axis == Axis::sweep; }
bool knows_axes(Value value) { return value.meaning().axes != 0; }

Axis merged(Axis a, Axis b) {
  if (is_pooled(a) && is_pooled(b)) return a == b ? a : Axis::unclear;
  return is_pooled(a) || b == Axis::element ? a : b;
}

/// Of those among `values` that have this many axes.
Axes merged(const Values& values, std::size_t count) {
  Axes axes(count, Axis::element);
  for (const Value value : values) {
    if (value->shape.size() != count) continue;
    for (std::size_t i = 0; i < count; ++i) axes[i] = merged(axes[i], value.meaning().axis(i));
  }
  return axes;
}

/// A new axis beside only one of chains and draws might be standing in for the other.
Axis new_axis_beside(const Axes& axes) {
  return has(axes, Axis::chain) != has(axes, Axis::draw) ? Axis::unclear : Axis::element;
}

Axes axes_of_product(Value a, Value b) {
  const Axes left = axes_of(a);
  const Axes right = axes_of(b);
  const auto outer = [](Axis kept, Axis summed) {
    return kept == Axis::element && is_pooled(summed) ? Axis::unclear : kept;
  };
  Axes axes;
  if (left.size() == 2) axes.push_back(left[1] == right[0] ? left[0] : outer(left[0], right[0]));
  if (right.size() == 2) axes.push_back(left.back() == right[0] ? right[1] : outer(right[1], left.back()));
  return axes;
}

Axes axes_of_call(Value result, std::string_view function, const Values& arguments) {
  const std::size_t count = result->shape.size();
  Axes first = axes_of(arguments[0]);
  if (function == "transpose") return {first.rbegin(), first.rend()};
  if (function == "@") return axes_of_product(arguments[0], arguments[1]);
  if (function == "row_sums") return {first.front()};
  if (function == "column_sums") return {first.back()};
  if (function == "to_vector" || function == "to_matrix") return {};
  if (function == "outer") {
    const Axes both{first[0], arguments[1].meaning().axis(0)};
    return {merged(both[0], new_axis_beside(both)), merged(both[1], new_axis_beside(both))};
  }
  if (function.starts_with("rep_")) {
    first.insert(first.begin(), count - first.size(), new_axis_beside(first));
    return first;
  }
  const bool along_first_axis = function == "concat" || function == "append_row" || function == "head" ||
                                function == "tail" || function == "segment";
  Values alike = arguments;
  if (!along_first_axis) std::erase_if(alike, [&](Value each) { return each->shape != result->shape; });
  return merged(alike, count);
}

/// `array` with its axes in this order.
Value permuted(Value array, const std::vector<std::size_t>& order) {
  if (std::ranges::is_sorted(order)) return array;
  Shape strides{1};
  for (const std::size_t extent : array->shape) strides.push_back(strides.back() * extent);
  Shape shape;
  for (const std::size_t axis : order) shape.push_back(array->shape[axis]);
  return gather(array, array->graph->constant(shape, [&](std::size_t rest) {
    std::size_t offset = 0;
    for (std::size_t i = 0; i < order.size(); rest /= shape[i++])
      offset += rest % shape[i] * strides[order[i]];
    return static_cast<double>(offset);
  }));
}

Value arranged(Value array, const Axes& axes) {
  std::vector<std::size_t> order;
  Shape shape{1, 1};
  // Without draws, the values at the chains or at the sweep's points are one series.
  const Axis series = has(axes, Axis::draw) ? Axis::draw : has(axes, Axis::chain) ? Axis::chain : Axis::sweep;
  for (const Axis kind : {Axis::chain, Axis::draw, Axis::sweep, Axis::element}) {
    for (std::size_t i = 0; i < axes.size(); ++i) {
      if (axes[i] != kind) continue;
      order.push_back(i);
      if (kind == Axis::element) {
        shape.push_back(array->shape[i]);
      } else {
        shape[kind == series ? 1 : 0] *= array->shape[i];
      }
    }
  }
  return axes.size() == 1 ? array : view(permuted(array, order), 0, shape);
}

void check_pooling(std::string_view function, Pools pools, const Axes& axes) {
  const bool of_run = has(axes, Axis::chain) || has(axes, Axis::draw);
  if (has(axes, Axis::unclear) || (of_run && has(axes, Axis::sweep))) {
    fail(
        "it is not clear which axes {0} should pool, as one is neither chains, draws nor elements; write "
        "[{0}(row) for row in ...] for a value for each row, concat(a.x, b.x) to join chains, or "
        "to_vector(...) "
        "to pool everything",
        function);
  }
  if (pools.order == Pools::in_order && of_run && std::ranges::count(axes, Axis::draw) != 1) {
    fail(
        "{} follows chains through their draws, so it needs one axis of draws; give it the run's whole "
        "array, or "
        "a range of draws as in g.x[:, 101:]",
        function);
  }
  if (pools.others == Pools::refuses_others && has(axes, Axis::element)) {
    fail("{} would mix the elements of a quantity; give it one at a time, as in g.x[:, :, 1]", function);
  }
}

}  // namespace

Value with_axes(Value value, const Axes& axes) {
  Meaning meaning = value.meaning();
  std::uint64_t packed = 0;
  for (std::size_t i = 0; i < std::min({axes.size(), value->shape.size(), Meaning::most_axes}); ++i)
    packed |= static_cast<std::uint64_t>(axes[i]) << (Meaning::bits_for_an_axis * i);
  meaning.axes = packed;
  return value.with(meaning);
}

Axes axes_of(Value value) {
  Axes axes;
  for (std::size_t i = 0; i < value->shape.size(); ++i) axes.push_back(value.meaning().axis(i));
  return axes;
}

Value with_axes_of_call(Value result, std::string_view function, const Values& arguments) {
  const bool plain = result->scalar() || std::ranges::none_of(arguments, knows_axes);
  return with_axes(result, plain ? Axes{} : axes_of_call(result, function, arguments));
}

Value with_axes_of_index(Value result, Value array, const std::vector<Subscript>& subscripts) {
  Axes axes;
  for (std::size_t i = 0; i < array->shape.size() && !result->scalar(); ++i) {
    const Axis own = array.meaning().axis(i);
    if (i >= subscripts.size() || !subscripts[i].indices) {
      axes.push_back(own);
      continue;
    }
    for (const Axis given : axes_of(subscripts[i].indices)) axes.push_back(is_pooled(given) ? given : own);
  }
  return with_axes(result, axes);
}

Value with_axes_of_stack(Value result, const Values& items, std::optional<Axis> first) {
  Axes axes = merged(items, result->shape.size() - 1);
  axes.insert(axes.begin(), first.value_or(new_axis_beside(axes)));
  return with_axes(result, axes);
}

Values arranged_for_pooling(std::string_view function, Pools pools, Values arguments) {
  const std::span arrays = std::span(arguments).first(pools.arrays);
  const auto alike = [&](Value each) { return each->shape == arrays[0]->shape; };
  if (arrays[0]->size == 0 || !std::ranges::all_of(arrays, alike)) return arguments;
  const Axes axes = merged({arrays.begin(), arrays.end()}, arrays[0]->shape.size());
  if (std::ranges::none_of(axes, is_pooled)) return arguments;
  check_pooling(function, pools, axes);
  // One that refuses other axes takes its argument's shape as it is.
  if (pools.others == Pools::refuses_others && pools.order == Pools::any_order) return arguments;
  for (Value& array : arrays) array = arranged(array, axes);
  return arguments;
}

}  // namespace mixwell::formula
