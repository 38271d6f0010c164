// Linear recurrences, which run along an array's last axis.

#include <cmath>

#include "mixwell/formula/operations/arithmetic.h"
#include "mixwell/formula/operations/arrays.h"
#include "mixwell/formula/operations/functions.h"

namespace mixwell::formula {
namespace {

/// y[t] = a[t] y[t - 1] + b[t]; backwards, its transpose, y[t] = a[t + 1] y[t + 1] + b[t].
template <bool backwards>
Step prepare_recurrence(const Node& node) {
  return [length = node.shape.back()](const Frame& frame) {
    Argument a = frame.in[0];
    const Argument b = frame.in[1];
    if (a.size == 1) a.element_step = 0;
    const std::size_t chains = frame.grid.chains;
    const std::size_t series = frame.grid.elements / length;
    for (std::size_t first = 0; first < series; ++first) {
      for (std::size_t chain = 0; chain < chains; ++chain) {
        std::size_t i = backwards ? first + (length - 1) * series : first;
        double y = frame.out[i * chains + chain] = b(i, chain);
        for (std::size_t t = 1; t < length; ++t) {
          const double factor = a(backwards ? i : i + series, chain);
          i = backwards ? i - series : i + series;
          y = frame.out[i * chains + chain] = factor * y + b(i, chain);
        }
      }
    }
  };
}

const Operation backward_recurrence{
    .name = "the gradient of recur", .prepare = prepare_recurrence<true>, .batched = true};

const Operation recurrence{
    .name = "recur",
    .prepare = prepare_recurrence<false>,
    .batched = true,
    .adjoint =
        [](const Backward& at) {
          Graph& graph = *at.result->graph;
          const Shape& shape = at.result->shape;
          const Value of_terms = graph.add(backward_recurrence, shape, {at[0], at.adjoint});
          if (at.index == 1) return of_terms;
          const std::size_t series = at.result->size / shape.back();
          const Shape later{at.result->size - series};
          const Value products = view(of_terms, series, later) * view(at.result, 0, later);
          return at[0]->scalar() ? sum(products) : join(graph, {zeros(graph, {series}), products}, shape);
        },
    .by_rows = 0b11};

/// Raises each element that has rounded to the one before it, by as little as can be.
const Operation untying{.name = "ordered",
                        .prepare = stateless([](const Frame& frame) {
                          const std::size_t chains = frame.grid.chains;
                          std::copy_n(frame.in[0].data, frame.grid.size(), frame.out);
                          for (std::size_t i = chains; i < frame.grid.size(); ++i) {
                            const double before = frame.out[i - chains];
                            if (frame.out[i] <= before) frame.out[i] = std::nextafter(before, HUGE_VAL);
                          }
                        }),
                        .batched = true,
                        .partial = [](const Backward& at) { return at.result->graph->constant(1.0); }};

}  // namespace

void add_series(Functions& functions) {
  functions.add("recur", 2, [](const Call& x) {
    if (x[1]->scalar()) fail("the second argument of recur must be an array");
    return x.graph.add(recurrence, common_shape(x.arguments), x.arguments);
  });
  // The logarithms of the parts of a unit stick, of which each break takes the share inv_logit(u) of what is
  // left.
  functions.define("_log_breaks", {"u"},
                   "concat(log_inv_logit(u), 0) + cumulative_sum(concat(0, log1m_inv_logit(u)))");
  functions.add("_without_ties", 1, [](const Call& x) { return by_element(untying, x.arguments); });
  functions.define("cumulative_sum", {"x"}, "recur(1, x)");
}

}  // namespace mixwell::formula
