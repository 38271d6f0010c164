#pragma once

// The log likelihood of a logistic regression and its gradient, in one pass over the predictors.

#include <cstddef>
#include <span>

namespace mixwell::simd {

/// The predictors come in blocks of this many rows, each block a column-major matrix.
inline constexpr std::size_t logistic_block = 64;

/// With x = offsets + predictors · coefficients, returns the sum of log(1 + exp(x)). The offsets are a whole
/// number of blocks. It leaves the derivatives by x in `slopes`, which may be null or the offsets themselves,
/// and those by the coefficients in `gradient`. `scratch` has 8 numbers for each coefficient.
double sum_log1p_exp(const double* predictors, std::span<const double> coefficients,
                     std::span<const double> offsets, double* slopes, double* gradient, double* scratch);

}  // namespace mixwell::simd
