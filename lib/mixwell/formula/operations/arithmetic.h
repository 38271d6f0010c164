#pragma once

// Operations by element, and sums. Only scalars broadcast.

#include "mixwell/formula/graph/graph.h"

namespace mixwell::formula {

/// The shape that all of `values` have, scalars aside. Throws if they have none.
[[nodiscard]] Shape common_shape(const Values& values);

/// Adds an operation that works by element.
Value by_element(const Operation& operation, Values arguments);

Value operator+(Value a, Value b);
Value operator-(Value a, Value b);
Value operator*(Value a, Value b);
Value operator/(Value a, Value b);
Value operator-(Value a);
inline Value operator+(Value a, double b) { return a + a->graph->constant(b); }
inline Value operator-(Value a, double b) { return a - a->graph->constant(b); }
inline Value operator-(double a, Value b) { return b->graph->constant(a) - b; }
inline Value operator*(double a, Value b) { return b->graph->constant(a) * b; }
inline Value operator/(double a, Value b) { return b->graph->constant(a) / b; }

Value exp(Value a);
Value log(Value a);
/// The x of inv_logit(x), and empty for any other value.
[[nodiscard]] Value logit_of(Value probability);
Value less(Value a, Value b);
Value equal(Value a, Value b);
Value both(Value a, Value b);
Value select(Value condition, Value if_true, Value if_false);

/// a * b, but 0 wherever a is 0.
Value multiply_or_zero(Value a, Value b);

/// `log_density` where `condition` holds, and -infinity elsewhere. The gradient ignores the condition.
Value where_supported(Value condition, Value log_density);

/// A scalar repeated to fill `shape`; an array is left as it is.
Value broadcast(Value value, const Shape& shape);

/// Of all elements.
Value sum(Value a);

/// The sum of the elements of a log density, arranged so that constant and scalar terms cost nothing by
/// element.
Value sum_log_density(Value terms);

/// Calls `linear` on an array, with any scalar factor of it moved outside if the graph is regrouping.
Value factor_out(Value array, const std::function<Value(Value)>& linear);

namespace operations {
// A program fuses these two.
extern const Operation add, multiply;
}  // namespace operations

}  // namespace mixwell::formula
