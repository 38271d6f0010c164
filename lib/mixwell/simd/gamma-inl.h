// The gamma function of positive numbers, by Stirling's series. Included once for each instruction set.
#if defined(MIXWELL_SIMD_GAMMA_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MIXWELL_SIMD_GAMMA_INL_H
#undef MIXWELL_SIMD_GAMMA_INL_H
#else
#define MIXWELL_SIMD_GAMMA_INL_H
#endif

#include "mixwell/simd/functions-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mixwell::simd::HWY_NAMESPACE {

/// From here on, seven terms of either series reach full precision. Smaller arguments are raised by as much.
inline constexpr int stirling_start = 8;
inline constexpr double log_root_two_pi = 0.9189385332046727418;

/// log Γ(x) - ((x - 1/2) log m - m + log √(2π)). It stays accurate for huge x near m, where its terms would
/// cancel.
template <class D, class V>
HWY_INLINE V log_gamma_excess(D d, V x, V m) {
  const V one = hn::Set(d, 1.0);
  const auto small = hn::Lt(x, hn::Set(d, stirling_start));
  const V y = hn::Add(x, hn::IfThenElseZero(small, hn::Set(d, stirling_start)));
  const V inverse = hn::Div(one, y);
  const V series = polynomial(d, hn::Mul(inverse, inverse), 1.0 / 12, -1.0 / 360, 1.0 / 1260, -1.0 / 1680,
                              1.0 / 1188, -691.0 / 360360, 1.0 / 156);
  const V gap = hn::Sub(y, m);
  const V per_m = hn::Div(one, m);
  const V leading = hn::MulSub(hn::Sub(y, hn::Set(d, 0.5)), log1p_of(d, hn::Mul(gap, per_m)), gap);
  const V raised = hn::MulAdd(series, inverse, leading);
  if (hn::AllFalse(d, small)) return raised;
  V product = one;
  for (int i = 0; i < stirling_start; ++i)
    product = hn::Mul(product, hn::Mul(hn::Add(x, hn::Set(d, i)), per_m));
  return hn::Sub(raised, hn::IfThenElseZero(small, log_of(d, product)));
}

template <class D, class V>
HWY_INLINE V log_gamma_of(D d, V x) {
  return hn::Add(log_gamma_excess(d, x, hn::Set(d, 1.0)), hn::Set(d, log_root_two_pi - 1));
}

template <class D, class V>
HWY_INLINE V digamma_of(D d, V x) {
  const auto small = hn::Lt(x, hn::Set(d, stirling_start));
  const V y = hn::Add(x, hn::IfThenElseZero(small, hn::Set(d, stirling_start)));
  const V inverse = hn::Div(hn::Set(d, 1.0), y);
  const V series = polynomial(d, hn::Mul(inverse, inverse), 1.0 / 12, -1.0 / 120, 1.0 / 252, -1.0 / 240,
                              1.0 / 132, -691.0 / 32760, 1.0 / 12);
  const V raised = hn::NegMulAdd(hn::MulAdd(series, inverse, hn::Set(d, 0.5)), inverse, log_of(d, y));
  // The sum of 1 / (x + i), over a common denominator.
  V product = x;
  V slope = hn::Set(d, 1.0);
  for (int i = 1; i < stirling_start; ++i) {
    const V factor = hn::Add(x, hn::Set(d, i));
    slope = hn::MulAdd(slope, factor, product);
    product = hn::Mul(product, factor);
  }
  return hn::Sub(raised, hn::IfThenElseZero(small, hn::Div(slope, product)));
}

}  // namespace mixwell::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
