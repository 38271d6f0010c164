#include "mixwell/formula/operations/arrays.h"

#include <algorithm>
#include <cmath>

#include "mixwell/formula/operations/arithmetic.h"
#include "mixwell/formula/operations/functions.h"

namespace mixwell::formula {
namespace {

using Truth = Operation::Truth;

Value from_offsets(Graph& graph, const Shape& shape, const std::function<std::size_t(std::size_t)>& offset) {
  return graph.constant(shape, [&](std::size_t i) { return static_cast<double>(offset(i)); });
}

/// The elements of `matrix`, which has `rows` rows in storage, with rows and columns exchanged.
Value exchange(Value matrix, std::size_t rows, Shape shape) {
  const std::size_t columns = rows == 0 ? 0 : matrix->size / rows;
  if (rows <= 1 || columns <= 1) return view(matrix, 0, std::move(shape));
  return gather(matrix, from_offsets(*matrix->graph, shape,
                                     [&](std::size_t i) { return i / columns + i % columns * rows; }));
}

Shape without_first(const Shape& shape) { return {shape.begin() + 1, shape.end()}; }

Value concatenate(const Call& parts) {
  const Shape rest = parts[0]->scalar() ? Shape{} : without_first(parts[0]->shape);
  Values by_row;
  Shape shape = rest;
  shape.insert(shape.begin(), 0);
  for (const Value part : parts.arguments) {
    if ((part->scalar() ? Shape{} : without_first(part->shape)) != rest) {
      fail("mismatched shapes: concat joins along the first axis, so it cannot join {} and {}",
           describe(parts[0]->shape), describe(part->shape));
    }
    const std::size_t rows = part->scalar() ? 1 : part->shape[0];
    by_row.push_back(exchange(part, rows, {part->size}));
    shape[0] += rows;
  }
  return exchange(join(parts.graph, by_row), size_of(rest), shape);
}

Shape shape_from(const Call& call, std::size_t first) {
  Shape shape;
  for (std::size_t i = first; i < call.size(); ++i) shape.push_back(call.count(i));
  return shape;
}

Value repeat(const Call& call) {
  const Value item = call[0];
  Shape shape = shape_from(call, 1);
  if (item->scalar()) return broadcast(item, shape);
  const std::size_t copies = size_of(shape);
  shape.insert(shape.end(), item->shape.begin(), item->shape.end());
  return gather(item, from_offsets(call.graph, shape, [&](std::size_t i) { return i / copies; }));
}

Value extent(const Call& call, std::size_t axis) {
  if (call[0]->shape.size() <= axis) fail("{} has no {}", describe(call[0]->shape), call.name);
  return call.graph.constant(static_cast<double>(call[0]->shape[axis]));
}

Value diagonal_offsets(Graph& graph, std::size_t n) {
  return from_offsets(graph, {n}, [&](std::size_t i) { return i * (n + 1); });
}

Value diagonal_matrix(Value entries) {
  Graph& graph = *entries->graph;
  return replace(zeros(graph, {entries->size, entries->size}), diagonal_offsets(graph, entries->size),
                 entries);
}

}  // namespace

namespace operations {

// `gradient` takes a view's adjoint itself, to gather those of many views in one pass.
const Operation view{.name = "view",
                     .prepare = stateless([](const Frame& frame) {
                       const auto offset = static_cast<std::size_t>(frame.in[1](0));
                       std::copy_n(frame.in[0].data + offset, frame.grid.elements, frame.out);
                     }),
                     .truth = Truth::as_first_argument};

// `gradient` takes a join's adjoint itself too, as it must walk the parts only once.
const Operation join{.name = "join",
                     .prepare = stateless([](const Frame& frame) {
                       double* out = frame.out;
                       for (const Argument& part : frame.in) out = std::copy_n(part.data, part.size, out);
                     }),
                     .truth = Truth::as_all_arguments};

}  // namespace operations

Value view(Value array, std::size_t offset, Shape shape) {
  if (offset == 0 && shape == array->shape) return array;
  if (array->is(operations::view))
    return view(array->arguments[0], offset + offset_of_view(*array), std::move(shape));
  Graph& graph = *array->graph;
  if (array->constant && shape.empty()) return graph.constant(array->values[offset]);
  return graph.add(operations::view, std::move(shape), {array, graph.constant(static_cast<double>(offset))});
}

std::size_t offset_of_view(const Node& node) {
  return static_cast<std::size_t>(node.arguments[1]->values[0]);
}

Value join(Graph& graph, const Values& parts, Shape shape) {
  if (parts.size() == 1) return view(parts[0], 0, std::move(shape));
  return graph.add(operations::join, std::move(shape), parts);
}

Value join(Graph& graph, const Values& parts) {
  std::size_t size = 0;
  for (const Value part : parts) size += part->size;
  return join(graph, parts, {size});
}

Value stack(Graph& graph, const Values& items) {
  Shape shape{items.size()};
  if (items.empty()) return graph.constant(Array{shape});
  for (const Value item : items) {
    if (item->shape != items[0]->shape) {
      fail("mismatched shapes: a list cannot hold both {} and {}; concat(a, b) joins them end to end",
           describe(items[0]->shape), describe(item->shape));
    }
  }
  shape.insert(shape.end(), items[0]->shape.begin(), items[0]->shape.end());
  return exchange(join(graph, items), items[0]->size, shape);
}

Value transpose(Value matrix) {
  if (matrix->shape.size() < 2) return matrix;
  if (matrix->shape.size() > 2) fail("only a matrix can be transposed, not {}", describe(matrix->shape));
  return exchange(matrix, matrix->shape[0], {matrix->shape[1], matrix->shape[0]});
}

Value zeros(Graph& graph, const Shape& shape) { return broadcast(graph.constant(0.0), shape); }

Value fit(Value value, const Shape& shape) {
  if (!value->scalar() && value->shape != shape) {
    fail("mismatched shapes: this is {}, but {} is needed", describe(value->shape), describe(shape));
  }
  return broadcast(value, shape);
}

void add_arrays(Functions& functions) {
  constexpr std::size_t any = 1'000'000;
  functions.add("concat", {1, any}, concatenate);
  functions.add("transpose", 1, [](const Call& x) { return transpose(x[0]); });
  functions.add("to_vector", 1, [](const Call& x) { return view(x[0], 0, {x[0]->size}); });
  functions.add("to_matrix", 3, [](const Call& x) {
    const Shape shape = shape_from(x, 1);
    if (size_of(shape) != x[0]->size) fail("{} does not fill {}", describe(x[0]->shape), describe(shape));
    return view(x[0], 0, shape);
  });
  functions.add("size", 1,
                [](const Call& x) { return x[0]->scalar() ? x.graph.constant(1.0) : extent(x, 0); });
  functions.add("rows", 1, [](const Call& x) { return extent(x, 0); });
  functions.add("cols", 1, [](const Call& x) { return extent(x, 1); });
  functions.add("num_elements", 1,
                [](const Call& x) { return x.graph.constant(static_cast<double>(x[0]->size)); });
  functions.add("rep_array", {2, 4}, repeat);
  functions.define("rep_vector", {"x", "n"}, "rep_array(x, n)");
  functions.define("rep_matrix", {"x", "m", "n"}, "rep_array(x, m, n)");
  functions.define("zeros_vector", {"n"}, "rep_array(0, n)");
  functions.define("ones_vector", {"n"}, "rep_array(1, n)");
  functions.define("one_hot_vector", {"n", "k"}, "(1:n) == k");
  functions.define("linspaced_vector", {"n", "a", "b"}, "n == 1 ? [b] : a + (b - a) * (0:n - 1) / (n - 1)");
  functions.define("identity_matrix", {"n"}, "diag_matrix(ones_vector(n))");
  functions.define("head", {"x", "n"}, "x[:n]");
  functions.define("tail", {"x", "n"}, "x[size(x) - n + 1:]");
  functions.define("segment", {"x", "i", "n"}, "x[i:i + n - 1]");
  functions.define("append_row", {"a", "b"}, "concat(a, b)");
  functions.define("quad_form", {"A", "B"}, "transpose(B) @ A @ B");
  functions.define("reverse", {"x"}, "x[size(x) + 1 - (1:size(x))]");
  functions.add("diag_matrix", 1, [](const Call& x) { return diagonal_matrix(x.with_axes(0, 1)); });
  functions.add("diagonal", 1, [](const Call& x) {
    return gather(x[0], diagonal_offsets(x.graph, x.square_matrix(0)->shape[0]));
  });
}

}  // namespace mixwell::formula
