#pragma once

// Operations that rearrange arrays.

#include "mixwell/formula/graph/graph.h"

namespace mixwell::formula {

/// `indices` (from 1), or else the range from `first` to `last`, where an empty Value is the axis's end.
struct Subscript {
  Value indices;
  Value first, last;
};

/// A constant index out of range is an error. Any other reads as NaN, so that `?:` can guard it.
Value index(Value array, const std::vector<Subscript>& subscripts);
/// The offsets, from 0, of the elements that `index` would read.
Value positions(Graph& graph, const Shape& shape, const std::vector<Subscript>& subscripts);
Value gather(Value array, Value positions);
/// An array of this shape, whose every element is the sum of the `values` that have its position.
Value scatter(Value values, Value positions, const Shape& shape);
/// A copy of `array` with `values` at `positions`.
Value replace(Value array, Value positions, Value values);
/// Throws unless `position` is one that a subscript within range gave.
inline std::size_t checked_position(double position) {
  if (!(position >= 0)) fail("an index on the left side is out of range, or not a whole number");
  return static_cast<std::size_t>(static_cast<std::int64_t>(position));
}

/// Row `i`, from 0.
Value row(Value array, std::size_t i);
Value range(Value first, Value last);

/// The elements from `offset` on, in storage order, seen with another shape. It costs nothing to run.
Value view(Value array, std::size_t offset, Shape shape);
[[nodiscard]] std::size_t offset_of_view(const Node& node);
/// The elements of all `parts` in storage order, as one array.
Value join(Graph& graph, const Values& parts, Shape shape);
Value join(Graph& graph, const Values& parts);

/// An array whose first index chooses among `items`.
Value stack(Graph& graph, const Values& items);
Value transpose(Value matrix);
Value zeros(Graph& graph, const Shape& shape);

/// `value`, repeated if it is a scalar. Throws unless it then has this shape.
Value fit(Value value, const Shape& shape);

namespace operations {
// A program runs these by placing arrays, not by copying them.
extern const Operation view, join;
extern const Operation gathering, matrix_product;
}  // namespace operations

}  // namespace mixwell::formula
