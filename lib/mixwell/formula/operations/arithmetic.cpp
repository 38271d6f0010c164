#include "mixwell/formula/operations/arithmetic.h"

#include <cmath>
#include <limits>

#include "mixwell/formula/operations/functions.h"

namespace mixwell::formula {
namespace {

using simd::Op;
using Truth = Operation::Truth;

Value number(const Backward& at, double value) { return at.result->graph->constant(value); }
Value one(const Backward& at) { return number(at, 1); }
Value none(const Backward& /*at*/) { return {}; }

Value other_factor(const Backward& at) {
  if (at[0] != at[1]) return at[1 - at.index];
  return at.index == 0 ? 2 * at[0] : Value();
}

Operation comparison(std::string name, Op op) {
  return {.name = std::move(name), .loop = op, .partial = none, .truth = Truth::always};
}

const Operation less_than = comparison("<", Op::less);
const Operation at_most = comparison("<=", Op::less_equal);
const Operation equal_to = comparison("==", Op::equal);
const Operation conjunction = comparison("&&", Op::both);
const Operation disjunction = comparison("||", Op::either);

const Operation repetition{
    .name = "repeat", .loop = Op::copy, .partial = one, .truth = Truth::as_first_argument};
const Operation subtraction{.name = "-", .loop = Op::subtract, .partial = [](const Backward& at) {
                              return number(at, at.index == 0 ? 1 : -1);
                            }};
// `gradient` takes the adjoint of a divisor itself.
const Operation division{
    .name = "/", .loop = Op::divide, .partial = [](const Backward& at) { return 1 / at[1]; }};
const Operation guarded_product{.name = "multiply_or_zero",
                                .loop = Op::multiply_or_zero,
                                .partial = [](const Backward& at) { return at[1 - at.index]; }};
const Operation exponential{
    .name = "exp", .loop = Op::exp, .partial = [](const Backward& at) { return at.result; }};
const Operation logarithm{
    .name = "log", .loop = Op::log, .partial = [](const Backward& at) { return 1 / at[0]; }};
const Operation support{.name = "support", .loop = Op::select, .partial = [](const Backward& at) {
                          return at.index == 1 ? one(at) : Value();
                        }};
const Operation choice{.name = "?:",
                       .loop = Op::select,
                       .partial =
                           [](const Backward& at) {
                             if (at.index == 0) return Value();
                             return select(at[0], number(at, at.index == 1 ? 1 : 0),
                                           number(at, at.index == 1 ? 0 : 1));
                           },
                       .gates = true,
                       .truth = Truth::as_all_arguments};
const Operation summation{.name = "sum", .loop = Op::sum, .partial = one};
const Operation dot{.name = "dot", .loop = Op::dot, .partial = other_factor};

/// Scaling by such a constant is exact, so it can be regrouped without changing any result.
bool is_power_of_two(Value value) {
  constexpr int largest_exponent = 64;  // further out, a regrouped product could overflow
  int exponent = 0;
  return value->constant && value->scalar() && std::abs(std::frexp(value->values[0], &exponent)) == 0.5 &&
         std::abs(exponent) < largest_exponent;
}

/// A product keeps its cheaper factor first: scalars before arrays, and constants before the rest.
int cost(Value value) { return (value->scalar() ? 0 : 2) + (value->constant ? 0 : 1); }

bool is_scaled_array(Value value) {
  return value->is(operations::multiply) && !value->scalar() && value->arguments[0]->scalar();
}

bool has_constant_factor(Value value) {
  return value->is(operations::multiply) && value->arguments[0]->constant;
}

/// Moves scalars out of products of arrays, where they can meet and merge. Empty if there is none to move.
Value regroup(Value a, Value b) {
  if (a->scalar()) {
    if (is_scaled_array(b)) return (a * b->arguments[0]) * b->arguments[1];
    if (!b->scalar() || a->constant) return {};
    if (has_constant_factor(a)) return a->arguments[0] * (a->arguments[1] * b);
    return has_constant_factor(b) ? b->arguments[0] * (a * b->arguments[1]) : Value();
  }
  if (is_scaled_array(a)) return a->arguments[0] * (a->arguments[1] * b);
  return is_scaled_array(b) ? b->arguments[0] * (a * b->arguments[1]) : Value();
}

Value multiply_log(const Call& x) {
  const Value a = x[0];
  const Value b = x[1];
  // Where a count and its mean are both 0, the slope of the logarithm must not be 0 / 0.
  if (x.graph.regrouping && a->constant && a->shape == b->shape && !b->constant && !b->is(exponential)) {
    const Value absent = equal(a, x.graph.constant(0.0));
    if (!sum(absent)->is(0)) return a * log(b + absent);
  }
  return multiply_or_zero(a, log(b));
}

/// The sum of `count` terms. It is taken inside sums and scalings, so that a scalar among them is multiplied
/// by the count rather than added to each element.
Value sum_as(Value terms, std::size_t count, std::size_t depth) {
  if (terms->scalar()) return static_cast<double>(count) * terms;
  constexpr std::size_t deepest = 8;
  if (depth == deepest) return sum(terms);
  const auto part = [&](std::size_t i) { return sum_as(terms->arguments[i], count, depth + 1); };
  if (terms->is(operations::add)) return part(0) + part(1);
  if (terms->is(subtraction)) return part(0) - part(1);
  if (is_scaled_array(terms)) return terms->arguments[0] * part(1);
  if (terms->operation != nullptr && terms->operation->sum_of_terms != nullptr) {
    const auto sum_of_part = [&](Value each) { return sum_as(each, count, depth); };
    if (const Value total = terms->operation->sum_of_terms(terms, sum_of_part)) return total;
  }
  if (!terms->is(support)) return sum(terms);
  const Value condition = terms->arguments[0];
  const Value all = terms->graph->constant(static_cast<double>(count));
  return where_supported(condition->scalar() ? condition : equal(sum(condition), all), part(1));
}

}  // namespace

namespace operations {
const Operation add{.name = "+", .loop = Op::add, .partial = one};
const Operation multiply{.name = "*", .loop = Op::multiply, .partial = other_factor};
}  // namespace operations

Shape common_shape(const Values& values) {
  Shape shape;
  for (const Value value : values) {
    if (value->scalar() || value->shape == shape) continue;
    if (!shape.empty()) {
      fail("mismatched shapes: {} and {}; only scalars broadcast, and @ is the matrix product",
           describe(shape), describe(value->shape));
    }
    shape = value->shape;
  }
  return shape;
}

Value by_element(const Operation& operation, Values arguments) {
  Graph& graph = *arguments[0]->graph;
  Shape shape = common_shape(arguments);
  return graph.add(operation, std::move(shape), std::move(arguments));
}

Value operator+(Value a, Value b) {
  if (a->is(0)) return b;
  if (b->is(0)) return a;
  if (has_constant_factor(b) && b->arguments[0]->is(-1)) return a - b->arguments[1];
  if (has_constant_factor(a) && a->arguments[0]->is(-1)) return b - a->arguments[1];
  return by_element(operations::add, {a, b});
}

Value operator-(Value a, Value b) {
  if (b->is(0)) return a;
  return by_element(subtraction, {a, b});
}

Value operator-(Value a) { return -1 * a; }

Value operator*(Value a, Value b) {
  if (std::pair(cost(b), b->id) < std::pair(cost(a), a->id)) std::swap(a, b);
  if (a->is(1)) return b;
  if (b->is(1)) return a;
  const bool regrouping = a->graph->regrouping;
  if (a->constant && has_constant_factor(b)) {
    const Value factor = b->arguments[0];
    if (regrouping || is_power_of_two(a) || is_power_of_two(factor)) return (a * factor) * b->arguments[1];
  }
  if (const Value regrouped = regrouping ? regroup(a, b) : Value()) return regrouped;
  return by_element(operations::multiply, {a, b});
}

Value operator/(Value a, Value b) {
  const bool cheaper_reciprocal = a->graph->regrouping && (b->constant || (b->scalar() && !a->scalar()));
  if (!a->is(1) && !(a->constant && b->constant) && (is_power_of_two(b) || cheaper_reciprocal))
    return a * (1 / b);
  return by_element(division, {a, b});
}

Value exp(Value a) { return by_element(exponential, {a}); }

Value log(Value a) {
  return a->graph->regrouping && a->is(exponential) ? a->arguments[0] : by_element(logarithm, {a});
}

Value logit_of(Value probability) {
  const bool known = probability->operation != nullptr && probability->operation->loop == Op::inv_logit;
  return known ? probability->arguments[0] : Value();
}

Value less(Value a, Value b) {
  if (a->graph->regrouping && a->is(0) && b->is(exponential))
    return broadcast(a->graph->constant(1.0), b->shape);
  return by_element(less_than, {a, b});
}

Value equal(Value a, Value b) { return by_element(equal_to, {a, b}); }

Value both(Value a, Value b) {
  if (a->is(1) && b->logical) return b;
  if (b->is(1) && a->logical) return a;
  return by_element(conjunction, {a, b});
}

Value select(Value condition, Value if_true, Value if_false) {
  return by_element(choice, {condition, if_true, if_false});
}

Value multiply_or_zero(Value a, Value b) {
  const bool never_zero = a->constant && std::ranges::count(a->values, 0.0) == 0;
  const bool finite =
      b->constant && std::ranges::all_of(b->values, [](double x) { return std::isfinite(x); });
  return never_zero || finite ? a * b : by_element(guarded_product, {a, b});
}

Value where_supported(Value condition, Value log_density) {
  if (condition->constant && std::ranges::count(condition->values, 0.0) == 0) {
    return broadcast(log_density, common_shape({condition, log_density}));
  }
  const Value impossible = condition->graph->constant(-std::numeric_limits<double>::infinity());
  return by_element(support, {condition, log_density, impossible});
}

Value broadcast(Value value, const Shape& shape) {
  return value->scalar() && !shape.empty() ? value->graph->add(repetition, shape, {value}) : value;
}

Value factor_out(Value array, const std::function<Value(Value)>& linear) {
  if (!array->graph->regrouping || !is_scaled_array(array)) return linear(array);
  return array->arguments[0] * linear(array->arguments[1]);
}

Value sum(Value a) {
  if (a->scalar()) return a;
  if (a->size == 0) return a->graph->constant(0.0);
  return factor_out(a, [](Value terms) {
    if (const Value fast = terms->graph->regrouping ? callbacks.faster_sum(terms) : Value()) return fast;
    const bool product = terms->is(operations::multiply) && !terms->arguments[0]->scalar();
    return product ? terms->graph->add(dot, {}, terms->arguments) : terms->graph->add(summation, {}, {terms});
  });
}

Value sum_log_density(Value terms) {
  const Scoped regrouping(terms->graph->regrouping, true);
  return sum_as(terms, terms->size, 0);
}

void add_arithmetic(Functions& functions) {
  functions.add("+", {1, 2}, [](const Call& x) { return x.size() == 1 ? x[0] : x[0] + x[1]; });
  functions.add("-", {1, 2}, [](const Call& x) { return x.size() == 1 ? -x[0] : x[0] - x[1]; });
  functions.add("*", 2, [](const Call& x) { return x[0] * x[1]; });
  functions.add("/", 2, [](const Call& x) { return x[0] / x[1]; });
  functions.add("<", 2, [](const Call& x) { return less(x[0], x[1]); });
  functions.add(">", 2, [](const Call& x) { return less(x[1], x[0]); });
  functions.add("<=", 2, [](const Call& x) { return by_element(at_most, {x[0], x[1]}); });
  functions.add(">=", 2, [](const Call& x) { return by_element(at_most, {x[1], x[0]}); });
  functions.add("==", 2, [](const Call& x) { return equal(x[0], x[1]); });
  functions.add("&&", 2, [](const Call& x) { return both(x[0], x[1]); });
  functions.add("||", 2, [](const Call& x) { return by_element(disjunction, {x[0], x[1]}); });
  functions.define("!", {"a"}, "a == 0");
  functions.define("!=", {"a", "b"}, "!(a == b)");
  functions.add("exp", 1, [](const Call& x) { return exp(x[0]); });
  functions.add("log", 1, [](const Call& x) { return log(x[0]); });
  functions.add("sum", 1, [](const Call& x) { return sum(x[0]); });
  functions.add("lmultiply", 2, multiply_log);
}

}  // namespace mixwell::formula
