#include "mixwell/simd/curves.h"

#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mixwell/simd/curves.cpp"
#include <hwy/foreach_target.h>

#include "mixwell/simd/functions-inl.h"
#include "mixwell/simd/sweep-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mixwell::simd::HWY_NAMESPACE {
namespace {

template <Curve curve, class D, class V>
HWY_INLINE V curve_at(D d, V x) {
  const V one = hn::Set(d, 1.0);
  const V two = hn::Set(d, 2.0);
  if constexpr (curve == Curve::log1p_square) {
    const auto huge = hn::Gt(hn::Abs(x), hn::Set(d, 1e100));
    const V result = log1p_of(d, hn::IfThenElse(huge, hn::Abs(x), hn::Mul(x, x)));
    return hn::IfThenElse(huge, hn::Add(result, result), result);
  } else if constexpr (curve == Curve::slope_of_log1p_square) {
    const auto huge = hn::Gt(hn::Abs(x), hn::Set(d, 1e100));
    return hn::Div(hn::IfThenElse(huge, two, hn::Add(x, x)), hn::IfThenElse(huge, x, hn::MulAdd(x, x, one)));
  } else if constexpr (curve == Curve::logit) {
    const V lean = hn::MulSub(two, x, one);
    const V smaller = hn::Min(x, hn::Sub(one, x));
    V size = log1p_of(d, hn::Div(hn::Abs(lean), smaller));
    const auto tiny = hn::Lt(smaller, hn::Set(d, 1e-300));
    if (!hn::AllFalse(d, tiny)) size = hn::IfThenElse(tiny, hn::Neg(log_of(d, smaller)), size);
    return hn::CopySign(size, lean);
  } else if constexpr (curve == Curve::asinh) {
    const V size = hn::Abs(x);
    const auto huge = hn::Gt(size, hn::Set(d, 1e100));
    const V square = hn::Mul(x, x);
    const V excess = hn::Div(square, hn::Add(one, hn::Sqrt(hn::Add(one, square))));
    const V result = log1p_of(d, hn::Add(size, hn::IfThenZeroElse(huge, excess)));
    return hn::CopySign(hn::Add(result, hn::IfThenElseZero(huge, hn::Set(d, std::numbers::ln2))), x);
  } else {
    const V small = exp_of(d, hn::Mul(hn::Neg(two), hn::Abs(x)));
    const V half = hn::Mul(hn::Add(one, small), hn::Set(d, 0.5));
    return hn::Div(small, hn::Mul(half, half));
  }
}

template <Curve curve>
struct Trace {
  const double* in;
  double* out;

  template <class D>
  HWY_INLINE void operator()(D d, std::size_t i) const {
    hn::StoreU(curve_at<curve>(d, hn::LoadU(d, in + i)), d, out + i);
  }
};

template <Curve curve>
void trace(const double* in, double* out, std::size_t count) {  // NOLINT(readability-non-const-parameter)
  sweep(count, Trace<curve>{in, out});
}

}  // namespace

CurveLoop choose_curve(Curve curve) {
  if (curve == Curve::log1p_square) return trace<Curve::log1p_square>;
  if (curve == Curve::slope_of_log1p_square) return trace<Curve::slope_of_log1p_square>;
  if (curve == Curve::asinh) return trace<Curve::asinh>;
  return curve == Curve::logit ? trace<Curve::logit> : trace<Curve::slope_of_tanh>;
}

}  // namespace mixwell::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixwell::simd {

HWY_EXPORT(choose_curve);

CurveLoop curve_loop(Curve curve) { return HWY_DYNAMIC_DISPATCH(choose_curve)(curve); }

}  // namespace mixwell::simd
#endif
