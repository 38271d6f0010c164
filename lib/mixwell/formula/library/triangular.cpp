// Cholesky factors, and division by triangular matrices.

#include <cmath>
#include <limits>

#include "mixwell/formula/operations/arithmetic.h"
#include "mixwell/formula/operations/arrays.h"
#include "mixwell/formula/operations/functions.h"
#include "mixwell/simd/matrix.h"

namespace mixwell::formula {
namespace {

enum class Job {
  over_lower,  // X = B inv(L)
  over_upper,  // X = B inv(L')
  factor,      // the same, where L is the lower triangle of X itself
};

/// Solves for the columns of X in place, by halves, so that nearly all of the work is matrix products.
template <Job job>
class Substitution {
 public:
  Substitution(std::size_t rows, std::size_t size) : rows_(rows), size_(size), block_(size * size / 4) {}

  void operator()(double* x, const double* lower) {
    x_ = x;
    lower_ = lower;
    solve(0, size_);
  }

 private:
  void solve(std::size_t first, std::size_t end) {
    if (end - first == 1) return divide(first);
    const std::size_t middle = (first + end) / 2;
    const auto [known, known_end, next, next_end] = job == Job::over_lower
                                                        ? std::array{middle, end, first, middle}
                                                        : std::array{first, middle, middle, end};
    solve(known, known_end);
    double* negated = block_.data();
    for (std::size_t j = next; j < next_end; ++j) {
      for (std::size_t k = known; k < known_end; ++k)
        *negated++ = -lower_[job == Job::over_lower ? k + j * size_ : j + k * size_];
    }
    const std::size_t top = job == Job::factor ? next : 0;
    const std::size_t depth = known_end - known;
    simd::multiply_add({x_ + top + next * rows_, rows_ - top, next_end - next, rows_},
                       {x_ + top + known * rows_, rows_ - top, depth, rows_},
                       {block_.data(), depth, next_end - next, depth});
    solve(next, next_end);
  }

  void divide(std::size_t j) {
    const double pivot = lower_[j + j * size_];
    const double inverse = 1 / (job == Job::factor ? std::sqrt(pivot) : pivot);
    double* column = x_ + j * rows_;
    for (std::size_t i = 0; i < rows_; ++i) column[i] *= inverse;
    if (job != Job::factor) return;
    std::fill_n(column, j, 0);
    column[j] = std::sqrt(pivot);
  }

  std::size_t rows_, size_;
  simd::Buffer block_;
  double* x_ = nullptr;
  const double* lower_ = nullptr;
};

template <Job job>
Step prepare_division(const Node& node) {
  const std::size_t size = node.shape.back();
  return [substitution = Substitution<job>(node.size / size, size)](const Frame& frame) mutable {
    std::ranges::copy(frame.in[0].span(), frame.out);
    substitution(frame.out, frame.in[1].data);
  };
}

bool is_symmetric(const double* matrix, std::size_t n) {
  constexpr double asymmetry = 1e-8;
  for (std::size_t j = 0; j < n; ++j) {
    bool near = true;
    for (std::size_t i = 0; i < j; ++i) {
      const double scale = std::max(matrix[i + i * n], matrix[j + j * n]);
      near &= std::abs(matrix[i + j * n] - matrix[j + i * n]) <= asymmetry * scale * static_cast<double>(n);
    }
    if (!near) return false;
  }
  return true;
}

Step prepare_cholesky(const Node& node) {
  const std::size_t n = node.shape[0];
  return [n, substitution = Substitution<Job::factor>(n, n)](const Frame& frame) mutable {
    std::ranges::copy(frame.in[0].span(), frame.out);
    substitution(frame.out, frame.out);
    // A pivot that is not positive spoils all those after it.
    if (!(frame.out[n * n - 1] > 0) || !is_symmetric(frame.in[0].data, n))
      std::fill_n(frame.out, n * n, std::numeric_limits<double>::quiet_NaN());
  };
}

/// The lower triangle, with its diagonal weighted.
Value lower_part(Value matrix, double diagonal = 1) {
  const std::size_t n = matrix->shape[0];
  const Value weights = matrix->graph->constant(matrix->shape, [&](std::size_t i) {
    return i % n == i / n ? diagonal : i % n > i / n ? 1.0 : 0.0;
  });
  return multiply_or_zero(weights, matrix);
}

template <Job job>
Value divide(Value rows, Value lower);

template <Job job>
Value adjoint_of_division(const Backward& at) {
  constexpr bool by_lower = job == Job::over_lower;
  constexpr Job opposite = by_lower ? Job::over_upper : Job::over_lower;
  const Value of_rows = divide<opposite>(at.adjoint, at[1]);
  if (at.index == 0) return of_rows;
  const std::size_t n = at[1]->shape[0];
  const auto as_matrix = [&](Value value) { return view(value, 0, {value->size / n, n}); };
  return lower_part(call("@", {transpose(as_matrix(-(by_lower ? at.result : of_rows))),
                               as_matrix(by_lower ? of_rows : at.result)}));
}

/// A vector is one row.
template <Job job>
Value divide(Value rows, Value lower) {
  static const Operation substitution{.name = "a triangular division",
                                      .prepare = prepare_division<job>,
                                      .adjoint = adjoint_of_division<job>,
                                      .by_rows = 0b01};
  if (rows->scalar() || rows->shape.size() > 2 || rows->shape.back() != lower->shape[0])
    fail("mismatched shapes: {} cannot divide {}", describe(lower->shape), describe(rows->shape));
  return rows->graph->add(substitution, rows->shape, {rows, lower});
}

/// From L and its adjoint G, the symmetric part of inv(L') Φ(L' G) inv(L), where Φ keeps the lower triangle
/// and halves the diagonal (Murray, "Differentiation of the Cholesky decomposition").
Value adjoint_of_cholesky(const Backward& at) {
  const Value inner = lower_part(call("@", {transpose(at.result), at.adjoint}), 0.5);
  const Value whole =
      divide<Job::over_lower>(transpose(divide<Job::over_lower>(inner, at.result)), at.result);
  return 0.5 * (whole + transpose(whole));
}

const Operation cholesky{
    .name = "cholesky_decompose", .prepare = prepare_cholesky, .adjoint = adjoint_of_cholesky};

}  // namespace

void add_triangular(Functions& functions) {
  functions.add("cholesky_decompose", 1, [](const Call& x) {
    const Value factor = x.graph.add(cholesky, x[0]->shape, {x.square_matrix(0)});
    if (factor->constant && std::isnan(factor->values[0]))
      fail("the matrix must be symmetric and positive definite");
    return factor;
  });
  functions.add("mdivide_right_tri_low", 2,
                [](const Call& x) { return divide<Job::over_lower>(x[0], x.square_matrix(1)); });
  functions.add("mdivide_left_tri_low", 2, [](const Call& x) {
    return transpose(divide<Job::over_upper>(transpose(x[1]), x.square_matrix(0)));
  });
  functions.add("_lower_part", 1, [](const Call& x) { return lower_part(x.square_matrix(0)); });
  functions.define("is_lower_triangular", {"L"}, "all(L == _lower_part(L))");
  functions.define("multiply_lower_tri_self_transpose", {"L"}, "_lower_part(L) @ transpose(_lower_part(L))");
  // Each row times inv(L'). A product is faster than a division, where the inverse need be found only once.
  functions.add("_whiten", 2, [](const Call& x) {
    const Value lower = x.square_matrix(1);
    if (!lower->constant) return divide<Job::over_upper>(x[0], lower);
    return call("@",
                {x[0], divide<Job::over_upper>(call("identity_matrix", {call("rows", {lower})}), lower)});
  });
}

}  // namespace mixwell::formula
