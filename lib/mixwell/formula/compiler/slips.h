#pragma once

// Formulas that would run, but most likely not as their author meant: a scalar repeated through an array of
// log densities, one variate that moves a whole array, and matrix algebra written with Stan's *.

#include "mixwell/formula/operations/arrays.h"

namespace mixwell::formula {

/// Each of these returns its first argument, which was made from the others, with the marks that follow.
[[nodiscard]] Value with_marks_of_call(Value result, std::string_view function, const Values& arguments);
[[nodiscard]] Value with_marks_of_index(Value result, Value array, const std::vector<Subscript>& subscripts);
[[nodiscard]] Value with_marks_of_stack(Value result, const Values& items);
/// The first axis of `rows` is that of a loop.
[[nodiscard]] Value with_marks_of_row(Value row, Value rows);
/// A variate that has been given a name is shared on purpose.
[[nodiscard]] Value with_marks_of_name(Value value);

/// Throws if Stan would read a * b as a product of matrices. Under a sum, both readings of two vectors agree.
void check_product(Value a, Value b, bool summed);

/// Throws if the sum of `terms` would count a scalar once for each element.
void check_sum(Value terms);
/// The same, for an array that is known to hold log densities.
void check_log_densities(Value terms);

/// Throws if one variate would move every element of a variable of this shape.
void check_variates(Value value, const Shape& shape);

/// Throws if a subscript is true or false, as a mask of R or NumPy is.
void check_indices(Value indices);

/// Throws if a statistic is given one number, because its argument has used up the draws already.
void check_pooled(std::string_view function, Value array);

}  // namespace mixwell::formula
