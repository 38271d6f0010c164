#include <Eigen/LU>

#include "mixwell/formula/operations/arithmetic.h"
#include "mixwell/formula/operations/arrays.h"
#include "mixwell/formula/operations/functions.h"
#include "mixwell/simd/matrix.h"

namespace mixwell::formula {
namespace {

using Matrix = Eigen::MatrixXd;

Eigen::Map<const Matrix> as_matrix(const Argument& argument, std::size_t rows) {
  return {argument.data, static_cast<Eigen::Index>(rows), static_cast<Eigen::Index>(argument.size / rows)};
}

Eigen::Map<Matrix> result_matrix(const Frame& frame, std::size_t rows) {
  return {frame.out, static_cast<Eigen::Index>(rows), static_cast<Eigen::Index>(frame.grid.elements / rows)};
}

/// The extents of A (rows x inner) times B (inner x columns). A vector is a row on the left and a column on
/// the right.
struct Extents {
  explicit Extents(const Values& factors)
      : inner(factors[1]->shape[0]), rows(factors[0]->size / inner), columns(factors[1]->size / inner) {}
  std::size_t inner, rows, columns;
};

/// A tall constant matrix times a vector, or its adjoint, can take the matrix a few rows at a time.
Tiling tiling_of_product(const Node& node) {
  const Value a = node.arguments[0];
  const Value b = node.arguments[1];
  if (a->constant && b->shape.size() == 1) return {node.size, 0b01};
  return b->constant && a->shape.size() == 1 ? Tiling{a->size, 0b11, true} : Tiling{};
}

Step prepare_product(const Node& node) {
  return [whole = Extents(node.arguments), tiling = tiling_of_product(node),
          shared_left = node.arguments[0]->constant, shared_right = node.arguments[1]->constant,
          left_transposed = simd::Buffer()](const Frame& frame) mutable {
    const std::size_t chains = frame.grid.chains;
    const Argument& a = frame.in[0];
    const Argument& b = frame.in[1];
    Extents n = whole;
    if (tiling.length > 0) tiling.reduces ? n.inner = a.size : n.rows = frame.grid.elements;
    if (!tiling.reduces || frame.first == 0) std::fill_n(frame.out, frame.grid.size(), 0);
    if (chains == 1 || shared_right) {
      // The chains are simply more rows.
      const std::size_t rows = n.rows * chains;
      simd::multiply_add({frame.out, rows, n.columns, rows}, {a.data, rows, n.inner, whole.rows * chains},
                         {b.data, n.inner, n.columns, whole.inner});
    } else if (shared_left) {
      for (std::size_t i = left_transposed.size(); i < whole.rows * n.inner; ++i) {
        left_transposed.push_back(a(i / n.inner + i % n.inner * whole.rows));
      }
      for (std::size_t j = 0; j < n.columns; ++j) {
        simd::multiply_add({frame.out + j * n.rows * chains, chains, n.rows, chains},
                           {b.data + j * n.inner * chains, chains, n.inner, chains},
                           {left_transposed.data() + frame.first * n.inner, n.inner, n.rows, n.inner});
      }
    } else {
      simd::Loop loop(simd::Op::multiply_add, {n.rows, chains}, nullptr, simd::each(nullptr),
                      simd::each_chain(nullptr), simd::each(nullptr));
      for (std::size_t entry = 0; entry < b.size; ++entry) {
        loop.out = frame.out + entry / n.inner * n.rows * chains;
        loop.in = {a.data + entry % n.inner * n.rows * chains, b.data + entry * chains, loop.out};
        loop();
      }
    }
  };
}

Value product(Value a, Value b);

Value outer(Value column, Value row) {
  return product(view(column, 0, {column->size, 1}), view(row, 0, {1, row->size}));
}

Value product(Value a, Value b) {
  // JSON writes a matrix with no rows as [], whatever its columns.
  if (a->shape == Shape{0} && b->shape.size() == 1 && b->size > 0) return a;
  if (a->scalar() || b->scalar() || a->shape.size() > 2 || b->shape.size() > 2 ||
      a->shape.back() != b->shape[0]) {
    fail("mismatched shapes: @ cannot multiply {} by {}", describe(a->shape), describe(b->shape));
  }
  if (a->shape.size() == 1 && b->shape.size() == 1) return sum(a * b);
  Shape shape;
  if (a->shape.size() == 2) shape.push_back(a->shape[0]);
  if (b->shape.size() == 2) shape.push_back(b->shape[1]);
  if (b->shape[0] == 0) return zeros(*a->graph, shape);
  return factor_out(a, [&](Value left) {
    return factor_out(b, [&](Value right) {
      return a->graph->add(operations::matrix_product, shape, {left, right});
    });
  });
}

/// A step that factors its first argument, and then hands the factors to `use`.
template <auto use>
Step prepare_with_lu(const Node& node) {
  const std::size_t n = node.arguments[0]->shape[0];
  return [n, lu = Eigen::PartialPivLU<Matrix>(static_cast<Eigen::Index>(n))](const Frame& frame) mutable {
    use(lu.compute(as_matrix(frame.in[0], n)), frame);
  };
}

void solve_with(const Eigen::PartialPivLU<Matrix>& lu, const Frame& frame) {
  const auto n = static_cast<std::size_t>(lu.rows());
  result_matrix(frame, n) = lu.solve(as_matrix(frame.in[1], n));
}
void determinant_from(const Eigen::PartialPivLU<Matrix>& lu, const Frame& frame) {
  *frame.out = lu.determinant();
}
void log_determinant_from(const Eigen::PartialPivLU<Matrix>& lu, const Frame& frame) {
  *frame.out = 0;
  for (const double pivot : lu.matrixLU().diagonal()) *frame.out += std::log(std::abs(pivot));
}

const Operation solution{
    .name = "mdivide_left", .prepare = prepare_with_lu<solve_with>, .adjoint = [](const Backward& at) {
      const Value of_right = call("mdivide_left", {transpose(at[0]), at.adjoint});
      if (at.index == 1) return of_right;
      return at.result->shape.size() == 1 ? -outer(of_right, at.result)
                                          : -product(of_right, transpose(at.result));
    }};
const Operation determinant{
    .name = "determinant", .prepare = prepare_with_lu<determinant_from>, .adjoint = [](const Backward& at) {
      return at.adjoint * at.result * transpose(call("inverse", {at[0]}));
    }};
const Operation log_determinant{
    .name = "log_determinant",
    .prepare = prepare_with_lu<log_determinant_from>,
    .adjoint = [](const Backward& at) { return at.adjoint * transpose(call("inverse", {at[0]})); }};

/// A constant that is not finite spoils the value, unless a guard leaves it out. Then its adjoint is 0, and
/// it must not spoil the gradient.
Value without_missing(Value factor) {
  const auto& values = factor->values;
  if (std::ranges::all_of(values, [](double x) { return std::isfinite(x); })) return factor;
  return factor->graph->constant(factor->shape,
                                 [&](std::size_t i) { return std::isfinite(values[i]) ? values[i] : 0; });
}

/// Whether it is a constant transition matrix, but for the rounding of its entries.
bool is_transition_matrix(Value matrix) {
  if (!matrix->constant || std::ranges::any_of(matrix->values, [](double p) { return p < 0; })) return false;
  const double rounding = static_cast<double>(matrix->shape[0]) * std::numeric_limits<double>::epsilon();
  return std::ranges::all_of(call("row_sums", {matrix})->values,
                             [&](double sum) { return std::abs(sum - 1) <= rounding; });
}

Value matrix_power(const Call& call) {
  constexpr std::size_t high_power = 1000;
  Value square = call.square_matrix(0);
  // Each squaring doubles the error in the sums of the rows, unless they are put back to 1.
  const bool rescales = call.count(1) > high_power && is_transition_matrix(square);
  Value result;
  for (std::size_t exponent = call.count(1); exponent > 0; exponent /= 2) {
    if (exponent % 2 == 1) result = result ? product(result, square) : square;
    if (exponent > 1) square = product(square, square);
    if (rescales)
      square = formula::call("diag_pre_multiply", {1 / formula::call("row_sums", {square}), square});
  }
  return result ? result : formula::call("identity_matrix", {formula::call("rows", {square})});
}

}  // namespace

const Operation operations::matrix_product{
    .name = "@",
    .prepare = prepare_product,
    .batched = true,
    .tiling = tiling_of_product,
    .adjoint = [](const Backward& at) {
      const Value other = without_missing(at[1 - at.index]);
      const bool row_on_left = at[0]->shape.size() == 1;
      const bool column_on_right = at[1]->shape.size() == 1;
      if (at.index == 0) {
        if (column_on_right) return outer(at.adjoint, other);
        return row_on_left ? product(other, at.adjoint) : product(at.adjoint, transpose(other));
      }
      if (row_on_left) return outer(other, at.adjoint);
      return column_on_right ? product(at.adjoint, other) : product(transpose(other), at.adjoint);
    }};

void add_linear_algebra(Functions& functions) {
  functions.add("@", 2, [](const Call& x) { return product(x[0], x[1]); });
  functions.add("outer", 2, [](const Call& x) { return outer(x.with_axes(0, 1), x.with_axes(1, 1)); });
  functions.add("matrix_power", 2, matrix_power);
  functions.add("mdivide_left", 2, [](const Call& x) {
    const Value matrix = x.square_matrix(0);
    if (x[1]->scalar() || x[1]->shape.size() > 2 || x[1]->shape[0] != matrix->shape[0]) {
      fail("mismatched shapes: {} cannot divide {}", describe(matrix->shape), describe(x[1]->shape));
    }
    return x.graph.add(solution, x[1]->shape, x.arguments);
  });
  functions.add("determinant", 1,
                [](const Call& x) { return x.graph.add(determinant, {}, {x.square_matrix(0)}); });
  functions.add("log_determinant", 1,
                [](const Call& x) { return x.graph.add(log_determinant, {}, {x.square_matrix(0)}); });
  functions.define("inverse", {"A"}, "mdivide_left(A, identity_matrix(rows(A)))");
  functions.define("trace", {"A"}, "sum(diagonal(A))");
  functions.define("row_sums", {"A"}, "A @ ones_vector(cols(A))");
  functions.define("column_sums", {"A"}, "ones_vector(rows(A)) @ A");
  functions.define("diag_pre_multiply", {"v", "A"}, "outer(v, ones_vector(cols(A))) * A");
  functions.define("diag_post_multiply", {"A", "v"}, "A * outer(ones_vector(rows(A)), v)");
  functions.define("add_diag", {"A", "d"}, "A + diag_matrix(d * ones_vector(rows(A)))");
  // The vertex of the least-squares parabola: a smooth stand-in for the position of a maximum.
  functions.define("parabola", {"x", "y"},
                   "mdivide_left([x^0, x, x^2] @ transpose([x^0, x, x^2]), [x^0, x, x^2] @ y)");
  functions.define("vertex", {"x", "y"},
                   "mean(x) - parabola(x - mean(x), y)[2] / (2 * parabola(x - mean(x), y)[3])");
  // Where y is greatest, between the points of a fine grid x.
  functions.define("peak", {"x", "y"},
                   "vertex(x[sort_indices_desc(y)[1] + (-1:1)], y[sort_indices_desc(y)[1] + (-1:1)])");
  functions.define("parabola_at", {"x", "y", "at"},
                   "parabola(x - mean(x), y) @ [1, at - mean(x), (at - mean(x))^2]");
}

}  // namespace mixwell::formula
