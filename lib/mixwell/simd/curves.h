#pragma once

// Functions of one number that would overflow or lose their digits if they were put together from loops.

#include <cstddef>

namespace mixwell::simd {

enum class Curve {
  log1p_square,
  slope_of_log1p_square,
  logit,
  asinh,
  slope_of_tanh,
  log_normal_cdf,
  normal_quantile,
  lcdf_by_hazard,  // log(1 - exp(-exp(x)))
};

using CurveLoop = void (*)(const double* in, double* out, std::size_t count);
[[nodiscard]] CurveLoop curve_loop(Curve curve);

}  // namespace mixwell::simd
