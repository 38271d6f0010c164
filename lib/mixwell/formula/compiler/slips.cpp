#include "mixwell/formula/compiler/slips.h"

#include <algorithm>
#include <array>
#include <unordered_set>

namespace mixwell::formula {
namespace {

using namespace std::string_view_literals;

template <class... Names>
bool is_one_of(std::string_view name, Names... names) {
  return ((name == std::string_view(names)) || ...);
}

bool is_wide(Value value) { return value->size > 1; }
bool holds_draws(Value value) { return value.meaning().axes != 0; }

/// The marks that any of `values` has.
Meaning any_of(std::span<const Value> values) {
  Meaning all;
  for (const Value value : values) {
    const Meaning each = value.meaning();
    all.log_density |= each.log_density;
    all.penalty |= each.penalty;
    all.scalar_added |= each.scalar_added;
    all.scalar_repeated |= each.scalar_repeated;
    all.penalty_repeated |= each.penalty_repeated;
    all.one_variate |= each.one_variate;
    all.shared_variate |= each.shared_variate;
    all.own_variates |= each.own_variates;
    all.row |= each.row;
    all.transposed |= each.transposed;
    all.table |= each.table;
  }
  return all;
}

bool gives_log_density(std::string_view function) {
  return std::ranges::any_of(std::array{"_lpdf"sv, "_lpmf"sv, "_lcdf"sv, "_lccdf"sv},
                             [&](std::string_view suffix) { return function.ends_with(suffix); }) ||
         is_one_of(function, "log_mix", "log_density", "hmm_marginal");
}

void mark_addition(Meaning& marks, Value a, Value b) {
  const Value scalar = a->scalar() ? a : b;
  const Value array = a->scalar() ? b : a;
  if (!scalar->scalar() || !is_wide(array)) return;
  // A plain constant, such as the log(2) of a half-normal, changes no posterior.
  if (scalar->constant && !scalar.meaning().log_density) return;
  marks.scalar_added = true;
  marks.scalar_repeated |= marks.log_density;
  marks.penalty_repeated |= scalar.meaning().penalty;
}

/// These marks last through whatever is linear in the terms.
void mark_terms(Meaning& marks, std::string_view function, const Values& arguments) {
  const auto forget_scalars = [&] {
    marks.scalar_added = marks.scalar_repeated = marks.penalty_repeated = false;
  };
  if (is_one_of(function, "+", "-")) {
    if (arguments.size() == 2) mark_addition(marks, arguments[0], arguments[1]);
  } else if (is_one_of(function, "*", "/")) {
    // Weights or a condition for each element show that the author thinks by element.
    if (is_wide(arguments[0]) && is_wide(arguments[1])) forget_scalars();
    marks.penalty =
        function == "/" ? arguments[0].meaning().penalty : marks.penalty || arguments[0] == arguments[1];
  } else if (function == "?:") {
    if (is_wide(arguments[0])) forget_scalars();
  } else if (!is_one_of(function, "sum", "row_sums", "column_sums", "concat", "append_row", "to_vector",
                        "transpose", "head", "tail", "segment")) {
    forget_scalars();
    marks.log_density =
        gives_log_density(function) ||
        (marks.log_density && is_one_of(function, "log_sum_exp", "log_add_exp", "log_diff_exp"));
    marks.penalty = is_one_of(function, "square", "dot_self", "abs", "norm1") ||
                    (is_one_of(function, "^", "pow") && arguments[1]->is(2)) ||
                    (is_one_of(function, "@", "dot_product") && arguments[0] == arguments[1]);
  }
}

/// Whether the call spreads one variate over the elements of its result, other than in the ways that samplers
/// mean to: to choose between two arrays, to choose an element, or to scale a random direction.
bool shares_variate(std::string_view function, const Values& arguments) {
  if (function.starts_with("rep_") ||
      is_one_of(function, "==", "!=", "one_hot_vector", "concat", "append_row"))
    return false;
  return any_of(std::span(arguments).subspan(function == "?:" ? 1 : 0)).one_variate;
}

void mark_variates(Meaning& marks, Value result, std::string_view function, const Values& arguments) {
  const bool draws = function.ends_with("_rng");
  if (result->scalar()) {
    marks.one_variate |= draws || marks.shared_variate;
    return;
  }
  const auto is_direction = [](Value each) {
    return each.meaning().own_variates && !each.meaning().shared_variate;
  };
  const bool scales_direction =
      is_one_of(function, "*", "/", "@") && std::ranges::any_of(arguments, is_direction);
  // A step size may be random in a function of a target, too.
  const bool integrates = function.starts_with("leapfrog");
  marks.shared_variate = !draws && !scales_direction &&
                         (marks.shared_variate || (!integrates && shares_variate(function, arguments)));
  // An element that is picked at random is a random direction too.
  marks.own_variates |= draws || (marks.one_variate && is_one_of(function, "==", "!=", "one_hot_vector"));
}

void mark_layout(Meaning& marks, Value result, std::string_view function, const Values& arguments) {
  const auto like_result = [&](Value each) { return each->scalar() || each->shape == result->shape; };
  if (function == "@" || !std::ranges::all_of(arguments, like_result))
    marks.row = marks.transposed = marks.table = false;
  if (function == "transpose" && result->shape.size() == 1) marks.transposed = true;
  if (function == "*" && !arguments[0]->scalar()) marks.row = arguments[0].meaning().row;
  if (function == "to_vector") marks.row = marks.transposed = false;
  const auto is_matrix = [](Value each) { return !each->scalar() && !each.meaning().table; };
  if (is_one_of(function, "+", "-") && std::ranges::any_of(arguments, is_matrix)) marks.table = false;
  // Stan has none of these for matrices.
  marks.table |= result->shape.size() == 2 &&
                 (gives_log_density(function) || is_one_of(function, "<", ">", "<=", ">=", "==", "!=", "&&",
                                                           "||", "!", "rep_array", "outer", "min", "max"));
}

/// Keeps the marks that a value of this shape can have.
Value marked(Value value, Meaning marks) {
  const std::size_t axes = value->shape.size();
  if (axes == 0) {
    marks.scalar_added = marks.scalar_repeated = marks.penalty_repeated = false;
    marks.shared_variate = marks.own_variates = false;
  }
  marks.one_variate &= axes == 0;
  marks.row &= axes == 1;
  marks.transposed &= axes == 1;
  marks.table &= axes == 2;
  marks.axes = value.meaning().axes;
  return value.with(marks);
}

/// Sorts the parts of a sum of arrays into the scalars that were broadcast, and the rest.
void split_sum(Value terms, Values& scalars, Values& arrays) {
  std::unordered_set<std::size_t> seen;
  for (Values left{terms}; !left.empty();) {
    const Value part = left.back();
    left.pop_back();
    if (!seen.insert(part->id).second) continue;
    const auto is = [&](simd::Op op) { return part->operation != nullptr && part->operation->loop == op; };
    if (!part->scalar() && (is(simd::Op::add) || is(simd::Op::subtract))) {
      left.insert(left.end(), part->arguments.begin(), part->arguments.end());
    } else {
      (part->scalar() ? scalars : arrays).push_back(part);
    }
  }
}

/// A scalar that normalises each element depends on nothing that the elements do not.
bool adds_unrelated_scalar(Value terms) {
  Values scalars;
  Values arrays;
  split_sum(terms, scalars, arrays);
  const Values used = dependencies(arrays);
  return std::ranges::any_of(dependencies(scalars), [&](Value node) {
    return !node->constant && node->operation == nullptr &&
           !std::ranges::binary_search(used, node->id, {}, [](Value each) { return each->id; });
  });
}

/// Zeros and ones that keep a lower triangle, and perhaps blocks on the diagonal.
bool is_triangular_mask(Value matrix) {
  const std::size_t n = matrix->shape[0];
  if (!matrix->constant || !matrix->logical || n < 3) return false;
  for (std::size_t i = 0; i < matrix->size; ++i) {
    if (i % n >= i / n && matrix->values[i] == 0) return false;
  }
  return true;
}

[[noreturn]] void refuse_repeated_scalar(Value terms) {
  fail(
      "a scalar is added to each of {0} log densities, so their sum would count it {0} times; to count it "
      "once, "
      "write sum(densities) + scalar, and to count it for each, sum(densities) + num_elements(densities) * "
      "scalar",
      terms->size);
}

}  // namespace

Value with_marks_of_call(Value result, std::string_view function, const Values& arguments) {
  Meaning marks = any_of(arguments);
  mark_terms(marks, function, arguments);
  mark_variates(marks, result, function, arguments);
  mark_layout(marks, result, function, arguments);
  return marked(result, marks);
}

Value with_marks_of_index(Value result, Value array, const std::vector<Subscript>& subscripts) {
  Meaning marks = array.meaning();
  const Value first = subscripts[0].indices;
  // A range of a row is still one, but its elements looked up by group are not.
  marks.row =
      array->shape.size() == 2 ? first && first->scalar() && !holds_draws(array) : marks.row && !first;
  marks.one_variate = marks.own_variates || marks.shared_variate;
  return marked(result, marks);
}

Value with_marks_of_stack(Value result, const Values& items) {
  Meaning marks = any_of(items);
  marks.own_variates |= marks.one_variate;
  marks.row = marks.transposed = marks.table = false;
  return marked(result, marks);
}

Value with_marks_of_row(Value row, Value rows) {
  Meaning marks = rows.meaning();
  marks.row = !holds_draws(rows);
  return marked(row, marks);
}

Value with_marks_of_name(Value value) {
  Meaning marks = value.meaning();
  marks.one_variate = false;
  return value.with(marks);
}

void check_product(Value a, Value b, bool summed) {
  const Shape& shape = a->shape;
  if (shape != b->shape || !is_wide(a) || holds_draws(a) || holds_draws(b)) return;
  const Meaning either = any_of(std::array{a, b});
  if (shape.size() == 2 && shape[0] == shape[1] && !either.table && (a->logical || !is_triangular_mask(b))) {
    fail(
        "between two square matrices, * could mean either product; write @ for the matrix product, which is "
        "Stan's *, or .* to multiply by element");
  }
  if (!summed && (either.transposed || (a.meaning().row && !b.meaning().row))) {
    fail(
        "between a row and a vector, * could mean either product; write @ for the inner product, outer(a, b) "
        "for "
        "the outer one, or .* to multiply by element");
  }
}

void check_sum(Value terms) {
  if (terms.meaning().scalar_repeated) refuse_repeated_scalar(terms);
}

void check_log_densities(Value terms) {
  const Meaning marks = terms.meaning();
  if (marks.scalar_repeated || marks.penalty_repeated || (marks.scalar_added && adds_unrelated_scalar(terms)))
    refuse_repeated_scalar(terms);
}

void check_variates(Value value, const Shape& shape) {
  if (size_of(shape) <= 1 || !(value.meaning().shared_variate || value.meaning().one_variate)) return;
  fail(
      "one random number would be shared by all the elements of {}; to draw one for each, use ~ or give the "
      "_rng "
      "an array, as in normal_rng(0 * x, 1); to share it, write rep_array(normal_rng(0, 1), size(x))",
      describe(shape));
}

}  // namespace mixwell::formula
