// Functions that reduce an array.

#include "mixwell/formula/operations/statistics.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "mixwell/formula/operations/arithmetic.h"
#include "mixwell/formula/operations/arrays.h"

namespace mixwell::formula {
namespace {

using simd::Op;

Value nonempty(const Call& call) {
  if (call[0]->size == 0) fail("{} needs at least one number, but its argument is empty", call.name);
  return call[0];
}

/// Each element of the result is the sum of one run of neighbours in the argument.
void compute_run_sums(const Frame& frame) {
  const std::size_t length = frame.in[0].size / frame.grid.elements;
  simd::Loop loop(Op::sum, {length, 1}, frame.out, simd::each(frame.in[0].data));
  for (std::size_t i = 0; i < frame.grid.elements; ++i, ++loop.out, loop.in[0] += length) loop();
}

/// Each element of the argument fills one run of the result.
void compute_spread(const Frame& frame) {
  const std::size_t length = frame.grid.elements / frame.in[0].size;
  for (std::size_t i = 0; i < frame.in[0].size; ++i)
    std::fill_n(frame.out + i * length, length, frame.in[0](i));
}

Value spread(Value pooled, const Shape& shape);

const Operation run_sums{.name = "mean",
                         .prepare = stateless(compute_run_sums),
                         .adjoint = [](const Backward& at) { return spread(at.adjoint, at[0]->shape); }};

Value pooled_sum(Value x) {
  const Shape rest = Pooling(x->shape).rest;
  return rest.empty() ? sum(x) : x->graph->add(run_sums, rest, {x});
}

const Operation spreading{.name = "spread",
                          .prepare = stateless(compute_spread),
                          .adjoint = [](const Backward& at) { return pooled_sum(at.adjoint); }};

Value spread(Value pooled, const Shape& shape) {
  return pooled->scalar() ? pooled : pooled->graph->add(spreading, shape, {pooled});
}

Value pooled_count(Value x) { return x->graph->constant(static_cast<double>(Pooling(x->shape).count())); }

Value mean(Value x) { return pooled_sum(x) / pooled_count(x); }

Value centred(Value x) { return x - spread(mean(x), x->shape); }

Value covariance(Value x, Value y) {
  if (x->shape != y->shape) fail("mismatched shapes: {} and {}", describe(x->shape), describe(y->shape));
  return pooled_sum(centred(x) * centred(y)) / (pooled_count(x) - 1);
}

/// A power of two that brings huge or tiny data near 1, so that products of squares stay in range.
/// Otherwise 1.
Value unit_of_data(const Call& call) {
  constexpr int safe_exponent = 100;
  double largest = 0;
  for (const double value : call[0]->values) largest = std::max(largest, std::abs(value));
  const int exponent = std::isnormal(largest) ? std::ilogb(largest) : 0;
  return call.graph.constant(std::abs(exponent) > safe_exponent ? std::ldexp(1.0, exponent) : 1.0);
}

/// The offset of the first NaN, or else of the first element that none comes before.
template <class Before>
std::size_t find_extreme(std::span<const double> values) {
  std::size_t best = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (std::isnan(values[i])) return i;
    if (Before{}(values[i], values[best])) best = i;
  }
  return best;
}

template <class Before>
const Operation extreme_position{.name = std::is_same_v<Before, std::less<>> ? "argmin" : "argmax",
                                 .prepare = stateless([](const Frame& frame) {
                                   *frame.out = static_cast<double>(find_extreme<Before>(frame.in[0].span()));
                                 }),
                                 .adjoint = [](const Backward&) { return Value(); }};

template <class Before>
Value extreme(const Call& call, std::string_view of_two) {
  if (call.size() == 2) return formula::call(of_two, call.arguments);
  return gather(call[0], call.graph.add(extreme_position<Before>, {}, {nonempty(call)}));
}

const Operation sorting{.name = "sort_indices_asc",
                        .prepare = stateless([](const Frame& frame) {
                          const std::span order(frame.out, frame.grid.elements);
                          std::iota(order.begin(), order.end(), 0.0);
                          // NaN sorts last, and ties keep their order.
                          std::ranges::sort(order, {}, [&](double i) {
                            const double value = frame.in[0](static_cast<std::size_t>(i));
                            return std::tuple(std::isnan(value), std::isnan(value) ? 0 : value, i);
                          });
                        }),
                        .adjoint = [](const Backward&) { return Value(); }};

const Operation product_of_elements{
    .name = "prod",
    .prepare = stateless([](const Frame& frame) {
      const auto factors = frame.in[0].span();
      *frame.out = std::accumulate(factors.begin(), factors.end(), 1.0, std::multiplies{});
    }),
    .adjoint = [](const Backward& at) {
      // The products of the factors before and after each one; dividing would fail at 0.
      const Value x = view(at[0], 0, {at[0]->size});
      const Value others =
          call("_products_before", {x}) * call("reverse", {call("_products_before", {call("reverse", {x})})});
      return at.adjoint * view(others, 0, at[0]->shape);
    }};

}  // namespace

bool locates_extreme(Value node) {
  return node->is(extreme_position<std::less<>>) || node->is(extreme_position<std::greater<>>);
}

Fold as_fold(Value node) {
  if (node->is(product_of_elements)) return {"*", node->arguments[0]};
  if (!node->is(operations::gathering) || !locates_extreme(node->arguments[1])) return {};
  return {node->arguments[1]->is(extreme_position<std::less<>>) ? "_least" : "_greatest", node->arguments[0]};
}

Pooling::Pooling(const Shape& shape) {
  if (shape.size() == 1) draws = shape[0];
  if (shape.size() < 2) return;
  chains = shape[0];
  draws = shape[1];
  rest.assign(shape.begin() + 2, shape.end());
}

void add_statistics(Functions& functions) {
  functions.add("mean", 1, [](const Call& x) { return mean(nonempty(x)); });
  functions.add("covariance", 2, [](const Call& x) { return covariance(nonempty(x), x[1]); });
  functions.define("variance", {"x"}, "covariance(x, x)");
  functions.add("_unit_of_data", 1, unit_of_data);
  functions.define("_rescaled", {"x"}, "x * (1 / _unit_of_data(x))");
  functions.define("sd", {"x"}, "_unit_of_data(x) * sqrt(variance(_rescaled(x)))");
  functions.define("_correlation", {"x", "y"}, "covariance(x, y) / sqrt(variance(x) * variance(y))");
  functions.define("correlation", {"x", "y"}, "_correlation(_rescaled(x), _rescaled(y))");
  functions.define("slope", {"x", "y"}, "covariance(x, y) / variance(x)");
  functions.define("intercept", {"x", "y"}, "mean(y) - slope(x, y) * mean(x)");
  for (const char* name : {"mean", "variance", "sd"}) functions.pool(name, {});
  for (const char* name : {"covariance", "correlation", "slope", "intercept"})
    functions.pool(name, {.arrays = 2});

  functions.add("min", {1, 2}, [](const Call& x) { return extreme<std::less<>>(x, "_min"); });
  functions.add("max", {1, 2}, [](const Call& x) { return extreme<std::greater<>>(x, "_max"); });
  functions.add("prod", 1, [](const Call& x) { return x.graph.add(product_of_elements, {}, x.arguments); });
  functions.define("_products_before", {"x"},
                   "recur(concat(0, x[:size(x) - 1]), one_hot_vector(size(x), 1))");
  functions.define("all", {"x"}, "sum(x == 0) == 0");
  functions.define("any", {"x"}, "sum(x != 0) > 0");
  functions.define("first", {"x"}, "any(x) ? min(x ? (1:size(x)) : inf) : 0 / 0");

  functions.add("sort_indices_asc", 1,
                [](const Call& x) { return x.graph.add(sorting, x[0]->shape, {x.with_axes(0, 1)}) + 1; });
  functions.define("sort_indices_desc", {"x"}, "sort_indices_asc(-x)");
  functions.define("sort_asc", {"x"}, "x[sort_indices_asc(x)]");
  functions.define("sort_desc", {"x"}, "x[sort_indices_desc(x)]");

  functions.add("log_sum_exp", {1, 2}, [](const Call& x) {
    if (x.size() == 2) return call("log_add_exp", x.arguments);
    // The shift cancels, so any finite one near the largest element will do; floor spares it a gradient.
    const Value largest = call("floor", {call("max", {x[0]})});
    const Value shift = select(call("is_inf", {largest}), x.graph.constant(0.0), largest);
    return shift + log(sum(exp(x[0] - shift)));
  });
  functions.define("log_softmax", {"x"}, "x - log_sum_exp(x)");
  functions.define("softmax", {"x"}, "exp(log_softmax(x))");
  functions.define("dot_product", {"x", "y"}, "x @ y");
  functions.define("dot_self", {"x"}, "sum(x^2)");
  functions.define("norm1", {"x"}, "sum(abs(x))");
  functions.define("norm2", {"x"}, "_unit(norm1(x)) * sqrt(sum((x / _unit(norm1(x)))^2))");
  functions.define("total_variation", {"p", "q"}, "sum(abs(p - q)) / 2");
}

}  // namespace mixwell::formula
