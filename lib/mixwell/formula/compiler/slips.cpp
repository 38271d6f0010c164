#include "mixwell/formula/compiler/slips.h"

#include <algorithm>
#include <array>
#include <cmath>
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
    all.reduced_draws |= each.reduced_draws;
  }
  return all;
}

bool is_comparison(std::string_view function) {
  return is_one_of(function, "<", ">", "<=", ">=", "==", "!=", "&&", "||", "!");
}

bool all_masks(const Values& values) {
  return !values.empty() && std::ranges::all_of(values, [](Value each) { return each.meaning().mask; });
}

bool has_chains_or_draws(Value value) {
  for (std::size_t i = 0; i < value->shape.size(); ++i) {
    if (const Axis axis = value.meaning().axis(i); axis == Axis::chain || axis == Axis::draw) return true;
  }
  return false;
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
  marks.table |= result->shape.size() == 2 && (gives_log_density(function) || is_comparison(function) ||
                                               is_one_of(function, "rep_array", "outer", "min", "max"));
}

/// Keeps the marks that a value of this shape can have.
Value marked(Value value, Meaning marks) {
  const std::size_t axes = value->shape.size();
  if (axes == 0) {
    marks.scalar_added = marks.scalar_repeated = marks.penalty_repeated = false;
    marks.shared_variate = marks.own_variates = false;
  }
  marks.one_variate &= axes == 0;
  marks.reduced_draws &= axes == 0;
  marks.row &= axes == 1;
  marks.transposed &= axes == 1;
  marks.table &= axes == 2;
  marks.axes = value.meaning().axes;
  return value.with(marks);
}

bool computes(Value node, simd::Op op) { return node->operation != nullptr && node->operation->loop == op; }
bool adds(Value node) { return computes(node, simd::Op::add) || computes(node, simd::Op::subtract); }
bool is_input(Value node) { return !node->constant && node->operation == nullptr; }

/// `sorted` is in the order of `dependencies`.
bool is_among(Value node, const Values& sorted) {
  return std::ranges::binary_search(sorted, node->id, {}, [](Value each) { return each->id; });
}

/// Sorts the parts of a sum of arrays into the scalars that were broadcast, and the rest.
void split_sum(Value terms, Values& scalars, Values& arrays) {
  std::unordered_set<std::size_t> seen;
  for (Values left{terms}; !left.empty();) {
    const Value part = left.back();
    left.pop_back();
    if (!seen.insert(part->id).second) continue;
    if (!part->scalar() && adds(part)) {
      left.insert(left.end(), part->arguments.begin(), part->arguments.end());
    } else {
      (part->scalar() ? scalars : arrays).push_back(part);
    }
  }
}

/// Whether these nodes use a parameter only to shift an array, as in y - m.
bool only_shifts(Value parameter, const Values& nodes) {
  return std::ranges::all_of(nodes, [&](Value node) {
    return std::ranges::count(node->arguments, parameter) == 0 || (!node->scalar() && adds(node));
  });
}

/// Such a scalar is what is left of y - m once it is multiplied out.
bool is_linear(Value scalar) {
  return std::ranges::all_of(dependencies({scalar}), [](Value node) {
    return node->operation == nullptr || adds(node) ||
           (computes(node, simd::Op::multiply) && node->arguments[0]->constant) ||
           (computes(node, simd::Op::divide) && node->arguments[1]->constant);
  });
}

/// A scalar that normalises each element depends on nothing that the elements do not, and not on a location
/// alone.
bool adds_unrelated_scalar(Value terms) {
  Values scalars;
  Values arrays;
  split_sum(terms, scalars, arrays);
  const Values used = dependencies(arrays);
  return std::ranges::any_of(scalars, [&](Value scalar) {
    Values inputs = dependencies({scalar});
    std::erase_if(inputs, [](Value node) { return !is_input(node); });
    if (!std::ranges::all_of(inputs, [&](Value input) { return is_among(input, used); })) return true;
    return inputs.size() == 1 && !is_linear(scalar) && only_shifts(inputs[0], used);
  });
}

/// Whether a scalar among the terms has their number, or half of it, as a factor. It is then their total
/// already.
bool adds_total(Value terms) {
  constexpr double least_count = 2.5;  // smaller factors are too common to mean anything
  const auto is_count = [count = static_cast<double>(terms->size)](Value factor) {
    const double size = factor->constant && factor->scalar() ? std::abs(factor->values[0]) : 0;
    return size >= least_count && (size == count || size == count / 2);
  };
  std::unordered_set<std::size_t> seen;
  for (Values left{terms}; !left.empty();) {
    const Value part = left.back();
    left.pop_back();
    if (!seen.insert(part->id).second) continue;
    const Values& in = part->arguments;
    const bool multiplies = computes(part, simd::Op::multiply);
    if (multiplies && part->scalar() && std::ranges::any_of(in, is_count)) return true;
    if (adds(part) || (multiplies && part->scalar())) {
      left.insert(left.end(), in.begin(), in.end());
    } else if (multiplies && in[0]->constant && in[0]->scalar()) {
      left.push_back(in[1]);
    } else if (computes(part, simd::Op::divide) && (part->scalar() || (in[1]->constant && in[1]->scalar()))) {
      left.push_back(in[0]);
    }
  }
  return false;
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
  marks.mask = is_comparison(function) || is_one_of(function, "is_nan", "is_inf") ||
               (is_one_of(function, "concat", "append_row", "reverse", "to_vector") && all_masks(arguments));
  marks.reduced_draws |= is_one_of(function, "sum", "prod", "min", "max", "all", "any", "log_sum_exp",
                                   "dot_self", "norm1", "norm2") &&
                         has_chains_or_draws(arguments[0]);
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
  marks.mask = all_masks(items);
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
  if (marks.scalar_repeated || marks.penalty_repeated ||
      (marks.scalar_added && (adds_unrelated_scalar(terms) || adds_total(terms))))
    refuse_repeated_scalar(terms);
}

void check_indices(Value indices) {
  if (!indices.meaning().mask) return;
  fail(
      "this index is true or false, but indices are positions from 1 and select nothing by a mask; write "
      "mask ? value : 0 inside the sum or the term, or give the positions as data");
}

void check_pooled(std::string_view function, Value array) {
  if (!array.meaning().reduced_draws) return;
  fail(
      "{} is given a single number, since sum, max and the like run over chains and draws too; to reduce "
      "each "
      "draw, do so in the run's 'record'",
      function);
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
