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
  /// With `upper_only`, B is upper triangular, and no more than that part of X need be right.
  Substitution(std::size_t rows, std::size_t size, bool upper_only = false)
      : rows_(rows), size_(size), upper_only_(upper_only), block_(size * size / 4) {}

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
    const std::size_t height = whole_vectors(job == Job::factor ? rows_ - next
                                             : upper_only_      ? middle
                                                                : rows_);
    const std::size_t top = job == Job::factor ? rows_ - height : 0;
    const std::size_t depth = known_end - known;
    simd::multiply_add({x_ + top + next * rows_, height, next_end - next, rows_},
                       {x_ + top + known * rows_, height, depth, rows_},
                       {block_.data(), depth, next_end - next, depth});
    solve(next, next_end);
  }

  /// A few needless rows cost less than a ragged end.
  [[nodiscard]] std::size_t whole_vectors(std::size_t rows) const {
    constexpr std::size_t vector_width = 8;
    return std::min(rows_, (rows + vector_width - 1) / vector_width * vector_width);
  }

  void divide(std::size_t j) {
    const double pivot = lower_[j + j * size_];
    const double inverse = 1 / (job == Job::factor ? std::sqrt(pivot) : pivot);
    double* column = x_ + j * rows_;
    const std::size_t end = upper_only_ ? j + 1 : rows_;
    for (std::size_t i = job == Job::factor ? j : 0; i < end; ++i) column[i] *= inverse;
    if (job != Job::factor) return;
    std::fill_n(column, j, 0);
    column[j] = std::sqrt(pivot);
  }

  std::size_t rows_, size_;
  bool upper_only_;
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
    std::size_t same = 0;
    while (same < j && matrix[same + j * n] == matrix[j + same * n]) ++same;
    bool near = true;
    for (std::size_t i = same; i < j; ++i) {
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

// The parts of a normal's density can give their adjoints straight to the covariance, for a fifth of the work
// of going through its factor. Each takes the factor and then the covariance as its last arguments.

Step prepare_precision(const Node& node) {
  const std::size_t n = node.shape[0];
  return [n, first = Substitution<Job::over_upper>(n, n, true),
          second = Substitution<Job::over_lower>(n, n, true)](const Frame& frame) mutable {
    double* const out = frame.out;
    std::fill_n(out, n * n, 0);
    for (std::size_t i = 0; i < n; ++i) out[i + i * n] = 1;
    first(out, frame.in[0].data);
    second(out, frame.in[0].data);
    for (std::size_t j = 0; j < n; ++j) {
      for (std::size_t i = j + 1; i < n; ++i) out[i + j * n] = out[j + i * n];
    }
  };
}

const Operation precision{
    .name = "the inverse of a covariance", .prepare = prepare_precision, .adjoint = [](const Backward& at) {
      if (at.index == 0) return Value();
      return -0.5 * call("@", {at.result, call("@", {at.adjoint + transpose(at.adjoint), at.result})});
    }};

/// It passes on its first argument.
const Operation half_log_determinant{
    .name = "half the log determinant of a covariance",
    .prepare = stateless([](const Frame& frame) { *frame.out = frame.in[0](0); }),
    .adjoint = [](const Backward& at) {
      if (at.index != 2) return Value();
      return 0.5 * at.adjoint * at.result->graph->add(precision, at[2]->shape, {at[1], at[2]});
    }};

/// The way is open where the adjoint is a multiple of the result, as it is for a squared length.
Value adjoint_of_whitening(const Backward& at) {
  const bool scaled = at.adjoint->is(operations::multiply) && at.adjoint->arguments[0]->scalar() &&
                      at.adjoint->arguments[1] == at.result;
  if (!scaled || at.result->shape.size() > 1)
    return at.index == 2 ? Value() : adjoint_of_division<Job::over_upper>(at);
  if (at.index == 1) return {};
  const Value solved = divide<Job::over_lower>(at.result, at[1]);
  const Value of_row = at.adjoint->arguments[0] * solved;
  return at.index == 0 ? of_row : call("outer", {-0.5 * of_row, solved});
}

const Operation whitening{.name = "the whitening by a covariance",
                          .prepare = prepare_division<Job::over_upper>,
                          .adjoint = adjoint_of_whitening,
                          .by_rows = 0b001};

/// Each row times inv(L').
Value whiten(const Call& x) {
  const Value lower = x.square_matrix(1);
  // A product is faster than a division, where the inverse need be found only once.
  if (lower->constant)
    return call("@",
                {x[0], divide<Job::over_upper>(call("identity_matrix", {call("rows", {lower})}), lower)});
  const Value plain = divide<Job::over_upper>(x[0], lower);
  if (!lower->is(cholesky)) return plain;
  return x.graph.add(whitening, plain->shape, {x[0], lower, lower->arguments[0]});
}

/// Of a factor, for the density of some outcomes. Several of those need the factor's adjoint in any case.
Value sum_of_log_diagonal(const Call& x) {
  const Value lower = x[0];
  const Value plain = sum(log(call("diagonal", {lower})));
  if (!lower->is(cholesky) || x[1]->shape.size() > 1) return plain;
  return x.graph.add(half_log_determinant, {}, {plain, lower, lower->arguments[0]});
}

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
  functions.add("_whiten", 2, whiten);
  functions.add("_sum_of_log_diagonal", 2, sum_of_log_diagonal);
}

}  // namespace mixwell::formula
