// Highway's functions, extended to every double. Included once for each instruction set.
#if defined(MIXWELL_SIMD_FUNCTIONS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MIXWELL_SIMD_FUNCTIONS_INL_H
#undef MIXWELL_SIMD_FUNCTIONS_INL_H
#else
#define MIXWELL_SIMD_FUNCTIONS_INL_H
#endif

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include <limits>

HWY_BEFORE_NAMESPACE();
namespace mixwell::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// Keeps the argument of an exponential where its integer part fits, yet far enough out to overflow.
template <class D, class V>
HWY_INLINE V tamed(D d, V x) {
  return hn::Min(hn::Max(x, hn::Set(d, -760.0)), hn::Set(d, 720.0));
}

template <class V>
HWY_INLINE V keep_nan(V x, V result) {
  return hn::IfThenElse(hn::Eq(x, x), result, x);
}

template <class D, class V>
HWY_INLINE V exp_of(D d, V x) {
  return keep_nan(x, hn::Exp(d, tamed(d, x)));
}

template <class D, class V>
HWY_INLINE V expm1_of(D d, V x) {
  return keep_nan(x, hn::Expm1(d, tamed(d, x)));
}

/// Mends `result`, a logarithm of `x` that is right only where x is positive and finite.
template <class D, class V>
HWY_INLINE V with_log_limits(D d, V x, V result) {
  const V at_or_below_zero =
      hn::IfThenElse(hn::Eq(x, hn::Zero(d)), hn::Set(d, -infinity), hn::Set(d, not_a_number));
  const V above_zero = hn::IfThenElse(hn::Lt(x, hn::Set(d, infinity)), result, x);
  return hn::IfThenElse(hn::Gt(x, hn::Zero(d)), above_zero, at_or_below_zero);
}

template <class D, class V>
HWY_INLINE V log_of(D d, V x) {
  // Highway 1.0.3 rescales a subnormal but then gets its exponent wrong.
  const auto subnormal = hn::Lt(x, hn::Set(d, std::numeric_limits<double>::min()));
  const V normal = hn::IfThenElse(subnormal, hn::Mul(x, hn::Set(d, 0x1p54)), x);
  const V shift = hn::IfThenElseZero(subnormal, hn::Set(d, 54 * 0.6931471805599453094));
  return with_log_limits(d, x, hn::Sub(hn::Log(d, normal), shift));
}

template <class D, class V>
HWY_INLINE V log1p_of(D d, V x) {
  return with_log_limits(d, hn::Add(x, hn::Set(d, 1.0)), hn::Log1p(d, x));
}

template <class D, class V>
HWY_INLINE V inv_logit_of(D d, V x) {
  const V one = hn::Set(d, 1.0);
  const V small = exp_of(d, hn::Neg(hn::Abs(x)));
  return hn::Div(hn::IfThenElse(hn::Lt(x, hn::Zero(d)), small, one), hn::Add(one, small));
}

template <class D, class V>
HWY_INLINE V log1p_exp_of(D d, V x) {
  const V correction = hn::Log1p(d, hn::Exp(d, tamed(d, hn::Neg(hn::Abs(x)))));
  return hn::Add(hn::IfThenZeroElse(hn::Lt(x, hn::Zero(d)), x), correction);
}

template <class D, class V>
HWY_INLINE V log_sum_exp_of(D d, V a, V b) {
  // Equal infinities have no difference.
  const V gap = hn::IfThenZeroElse(hn::Eq(a, b), hn::Neg(hn::Abs(hn::Sub(a, b))));
  return hn::Add(hn::IfThenElse(hn::Gt(a, b), a, b), log1p_exp_of(d, gap));
}

}  // namespace mixwell::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
