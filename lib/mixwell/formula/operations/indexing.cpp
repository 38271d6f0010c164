#include <algorithm>
#include <cmath>
#include <limits>

#include "mixwell/formula/operations/arithmetic.h"
#include "mixwell/formula/operations/arrays.h"
#include "mixwell/formula/operations/functions.h"

namespace mixwell::formula {
namespace {

constexpr double nan = std::numeric_limits<double>::quiet_NaN();

bool in_range(double index, double extent) {
  return index >= 1 && index <= extent && index == std::floor(index);
}

/// The first argument holds the extents, and each other the indices along one axis.
void compute_positions(const Frame& frame) {
  const std::size_t chains = frame.grid.chains;
  std::fill_n(frame.out, chains, 0);
  std::size_t done = 1;
  double stride = 1;
  for (std::size_t axis = 0; axis + 1 < frame.in.size(); ++axis) {
    const Argument& indices = frame.in[axis + 1];
    const double extent = frame.in[0](axis);
    // Backwards, because every block is made from the first.
    for (std::size_t i = indices.size; i-- > 0;) {
      for (std::size_t chain = 0; chain < chains; ++chain) {
        const double index = indices(i, chain);
        const double offset = in_range(index, extent) ? (index - 1) * stride : nan;
        for (std::size_t j = 0; j < done; ++j) {
          frame.out[(i * done + j) * chains + chain] = frame.out[j * chains + chain] + offset;
        }
      }
    }
    done *= indices.size;
    stride *= extent;
  }
}

/// Calls `move(element, chain, position)`; an index that was out of range gives `missing(element, chain)`.
template <class Move, class Missing>
void for_positions(const Argument positions, std::size_t chains, Move move, Missing missing) {
  for (std::size_t i = 0; i < positions.size; ++i) {
    for (std::size_t chain = 0; chain < chains; ++chain) {
      const double position = positions(i, chain);
      if (position >= 0) {
        move(i, chain, static_cast<std::size_t>(static_cast<std::int64_t>(position)));
      } else {
        missing(i, chain);
      }
    }
  }
}

void compute_gather(const Frame& frame) {
  const std::size_t chains = frame.grid.chains;
  const Argument source = frame.in[0];
  double* out = frame.out;
  for_positions(
      frame.in[1], chains,
      [=](auto i, auto chain, auto position) { out[i * chains + chain] = source(position, chain); },
      [=](auto i, auto chain) { out[i * chains + chain] = nan; });
}

void compute_scatter(const Frame& frame) {
  const std::size_t chains = frame.grid.chains;
  const Argument source = frame.in[0];
  double* out = frame.out;
  if (frame.first == 0) std::fill_n(out, frame.grid.size(), 0);
  for_positions(
      frame.in[1], chains,
      [=](auto i, auto chain, auto position) { out[position * chains + chain] += source(i, chain); },
      [](auto, auto) {});
}

/// Constant positions as whole numbers, for one chain's arrays. Empty where that would gain nothing.
std::vector<std::uint32_t> fixed_positions(const Node& node) {
  const auto& positions = node.arguments[1]->values;
  const auto fits = [](double position) { return position >= 0 && position < 0x1p32; };
  if (node.arguments[0]->constant || !std::ranges::all_of(positions, fits)) return {};
  return {positions.begin(), positions.end()};
}

Step prepare_gather(const Node& node) {
  return [positions = fixed_positions(node)](const Frame& frame) {
    if (positions.empty() || frame.grid.chains > 1) return compute_gather(frame);
    std::ranges::transform(std::span(positions).subspan(frame.first, frame.grid.elements), frame.out,
                           [source = frame.in[0].data](auto at) { return source[at]; });
  };
}

/// Sums each run of equal positions in a register if they are long, as in data that is sorted by group.
Step prepare_scatter(const Node& node) {
  std::vector<std::uint32_t> all = fixed_positions(node);
  std::size_t repeats = 0;
  for (std::size_t i = 1; i < all.size(); ++i) repeats += all[i] == all[i - 1] ? 1 : 0;
  const bool runs = 2 * repeats > all.size();
  return [runs, all = std::move(all)](const Frame& frame) {
    if (all.empty() || frame.grid.chains > 1) return compute_scatter(frame);
    double* out = frame.out;
    if (frame.first == 0) std::fill_n(out, frame.grid.elements, 0);
    const auto positions = std::span(all).subspan(frame.first, frame.in[1].size);
    const double* source = frame.in[0].data;
    if (!runs) {
#pragma GCC unroll 4
      for (std::size_t i = 0; i < positions.size(); ++i) out[positions[i]] += source[i];
      return;
    }
    for (std::size_t i = 0; i < positions.size();) {
      const std::uint32_t position = positions[i];
      double total = out[position];
      for (; i < positions.size() && positions[i] == position; ++i) total += source[i];
      out[position] = total;
    }
  };
}

void compute_replace(const Frame& frame) {
  std::ranges::copy(frame.in[0].span(), frame.out);
  for (std::size_t i = 0; i < frame.in[1].size; ++i)
    frame.out[checked_position(frame.in[1](i))] = frame.in[2](i);
}

const Operation locating{.name = "positions",
                         .prepare = stateless(compute_positions),
                         .batched = true,
                         .partial = [](const Backward&) { return Value(); }};

const Operation offset_along{
    .name = "offset", .loop = simd::Op::offset, .partial = [](const Backward&) { return Value(); }};

const Operation scattering{
    .name = "scatter",
    .prepare = prepare_scatter,
    .batched = true,
    .tiling =
        [](const Node& node) {
          return Tiling{node.arguments[1]->size, 0b11, true};
        },
    .adjoint = [](const Backward& at) { return at.index == 0 ? gather(at.adjoint, at[1]) : Value(); }};

const Operation replacing{
    .name = "replace", .prepare = stateless(compute_replace), .adjoint = [](const Backward& at) {
      if (at.index == 0) return replace(at.adjoint, at[1], zeros(*at[1]->graph, at[1]->shape));
      return at.index == 2 ? gather(at.adjoint, at[1]) : Value();
    }};

double range_end(Value end) {
  if (!end->constant || !end->scalar())
    fail("the ends of a range must be constant numbers, as they fix a shape");
  const double number = end->values[0];
  if (!(std::abs(number) < 0x1p53 && number == std::floor(number))) {
    fail("the ends of a range must be whole numbers, not {}", number);
  }
  return number;
}

Value count_from(Graph& graph, double first, std::size_t count) {
  return graph.constant({count}, [&](std::size_t i) { return first + static_cast<double>(i); });
}

/// A range whose ends depend on the iteration of a loop, for the iterations at which it has one length.
/// Otherwise empty.
Value moving_range(Value first, Value last) {
  if (!first->scalar() || !last->scalar()) return {};
  if (first->constant && last->constant) return {};
  const auto is_whole = [](Value end) { return callbacks.loop_invariant(end - call("floor", {end}))->is(0); };
  const Value span = callbacks.loop_invariant(call("fmax", {last - first, first->graph->constant(-1.0)}));
  if (!span->constant || !is_whole(first) || !is_whole(last)) return {};
  return first + count_from(*first->graph, 0, static_cast<std::size_t>(range_end(span) + 1));
}

void check_index(double index, std::size_t extent) {
  if (!in_range(index, static_cast<double>(extent))) {
    fail("index {} is out of range; indices here are whole numbers from 1 to {}", index, extent);
  }
}

/// A subscript checked against its axis. Without `indices` it is `count` neighbours from `first`, from 0.
struct Selection {
  Value indices;
  std::size_t first = 0;
  std::size_t count = 0;
  Shape shape;
};

Selection select_along(const Subscript& subscript, std::size_t extent) {
  if (const Value indices = subscript.indices) {
    for (const double index : indices->values) check_index(index, extent);
    if (indices->constant && indices->scalar())
      return {{}, static_cast<std::size_t>(indices->values[0]) - 1, 1};
    return {indices, 0, indices->size, indices->shape};
  }
  const auto moves = [](Value end) { return end && !end->constant; };
  if (moves(subscript.first) || moves(subscript.last)) {
    Graph& graph = *(subscript.first ? subscript.first : subscript.last)->graph;
    const auto or_else = [&](Value given, std::size_t bound) {
      return given ? given : graph.constant(static_cast<double>(bound));
    };
    if (const Value indices = moving_range(or_else(subscript.first, 1), or_else(subscript.last, extent)))
      return indices->size == 0 ? Selection{.shape = {0}} : select_along({indices}, extent);
  }
  const double first = subscript.first ? range_end(subscript.first) : 1;
  const double last = subscript.last ? range_end(subscript.last) : static_cast<double>(extent);
  if (last < first) return {.shape = {0}};
  check_index(first, extent);
  check_index(last, extent);
  const auto count = static_cast<std::size_t>(last - first) + 1;
  return {{}, static_cast<std::size_t>(first) - 1, count, {count}};
}

struct Selections {
  std::vector<Selection> axes;
  Shape shape;
};

Selections select_all(const Shape& shape, const std::vector<Subscript>& subscripts) {
  if (subscripts.size() > shape.size()) {
    fail("{} cannot take {} {}", describe(shape), subscripts.size(),
         subscripts.size() == 1 ? "index" : "indices");
  }
  Selections result;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    const Selection& added = result.axes.emplace_back(
        select_along(axis < subscripts.size() ? subscripts[axis] : Subscript{}, shape[axis]));
    result.shape.insert(result.shape.end(), added.shape.begin(), added.shape.end());
  }
  return result;
}

/// Where the selection starts, if its elements lie together in storage.
std::optional<std::size_t> contiguous_offset(const Shape& shape, const Selections& selections) {
  std::size_t offset = 0;
  std::size_t stride = 1;
  bool whole_so_far = true;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    const Selection& selection = selections.axes[axis];
    if (selection.indices || (!whole_so_far && selection.count > 1)) return std::nullopt;
    whole_so_far = whole_so_far && selection.count == shape[axis];
    offset += selection.first * stride;
    stride *= shape[axis];
  }
  return offset;
}

}  // namespace

const Operation operations::gathering{
    .name = "gather",
    .prepare = prepare_gather,
    .batched = true,
    .tiling =
        [](const Node& node) {
          return Tiling{node.size, 0b10};
        },
    .adjoint =
        [](const Backward& at) { return at.index == 0 ? scatter(at.adjoint, at[1], at[0]->shape) : Value(); },
    .gates = true,
    .truth = Operation::Truth::as_first_argument};

Value positions(Graph& graph, const Shape& shape, const std::vector<Subscript>& subscripts) {
  const Selections selections = select_all(shape, subscripts);
  Values arguments{
      graph.constant({shape.size()}, [&](std::size_t i) { return static_cast<double>(shape[i]); })};
  for (const Selection& axis : selections.axes) {
    arguments.push_back(axis.indices ? axis.indices
                                     : count_from(graph, static_cast<double>(axis.first + 1), axis.count));
  }
  if (std::ranges::count_if(selections.axes, [](const Selection& axis) { return axis.count != 1; }) > 1)
    return graph.add(locating, selections.shape, arguments);
  // With one array among the subscripts, vector loops can add up the offsets.
  Value total = graph.constant(0.0);
  double stride = 1;
  for (std::size_t axis = 0; axis < shape.size(); stride *= static_cast<double>(shape[axis++])) {
    const Value indices = arguments[axis + 1];
    const Value extent = graph.constant(static_cast<double>(shape[axis]));
    total =
        total +
        stride * by_element(offset_along,
                            {view(indices, 0, indices->size == 1 ? Shape{} : Shape{indices->size}), extent});
  }
  return view(total, 0, selections.shape);
}

Value index(Value array, const std::vector<Subscript>& subscripts) {
  const Selections selections = select_all(array->shape, subscripts);
  if (const auto offset = contiguous_offset(array->shape, selections))
    return view(array, *offset, selections.shape);
  return gather(array, positions(*array->graph, array->shape, subscripts));
}

Value gather(Value array, Value positions) {
  const auto& fixed = positions->values;
  const auto apart = [](double position, double next) { return next != position + 1; };
  if (!fixed.empty() && fixed[0] >= 0 && std::ranges::adjacent_find(fixed, apart) == fixed.end())
    return view(array, static_cast<std::size_t>(fixed[0]), positions->shape);
  // A row of a matrix that was stacked from rows is still where it was.
  if (!fixed.empty() && array->is(operations::gathering) && array->arguments[1]->constant) {
    const Value composed = gather(array->arguments[1], positions);
    if (composed->values[0] >= 0 &&
        std::ranges::adjacent_find(composed->values, apart) == composed->values.end())
      return gather(array->arguments[0], composed);
  }
  return array->graph->add(operations::gathering, positions->shape, {array, positions});
}

Value scatter(Value values, Value positions, const Shape& shape) {
  return factor_out(values, [&](Value each) {
    return each->graph->add(scattering, shape, {each, positions});
  });
}

Value replace(Value array, Value positions, Value values) {
  return array->graph->add(replacing, array->shape, {array, positions, values});
}

Value row(Value array, std::size_t i) {
  return index(array, {{array->graph->constant(static_cast<double>(i + 1))}});
}

Value range(Value first, Value last) {
  if (const Value moving = moving_range(first, last)) return moving;
  const double start = range_end(first);
  return count_from(*first->graph, start,
                    static_cast<std::size_t>(std::max(0.0, range_end(last) - start + 1)));
}

}  // namespace mixwell::formula
