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

/// log(x), with the digits that x has lost where it is 1 - `rest`, rounded.
template <class D, class V, class Mask>
HWY_INLINE V log_of_complement(D d, V x, Mask is_complement, V rest) {
  return hn::Sub(log_of(d, x), hn::IfThenElseZero(is_complement, hn::Add(hn::Sub(x, hn::Set(d, 1.0)), rest)));
}

template <class D, class V>
HWY_INLINE V log_normal_cdf_of(D d, V z) {
  const V one = hn::Set(d, 1.0);
  const V tail =
      hn::Mul(hn::Set(d, 0.5), erfc_of(d, hn::Mul(hn::Abs(z), hn::Set(d, std::numbers::sqrt2 / 2))));
  const auto above = hn::Gt(z, hn::Zero(d));
  const V result = log_of_complement(d, hn::IfThenElse(above, hn::Sub(one, tail), tail), above, tail);
  const auto far = hn::Lt(z, hn::Set(d, -30.0));
  if (hn::AllFalse(d, far)) return result;
  // The asymptotic series of Mills's ratio.
  const V inverse = hn::Div(hn::Neg(one), z);
  const V ratio = hn::Mul(inverse, polynomial(d, hn::Mul(inverse, inverse), 1, -1, 3, -15, 105, -945));
  const V log_density = hn::MulSub(hn::Mul(hn::Set(d, -0.5), z), z, hn::Set(d, 0.91893853320467274178));
  return hn::IfThenElse(far, hn::Add(log_density, log_of(d, ratio)), result);
}

template <class D, class V>
HWY_INLINE V lcdf_by_hazard_of(D d, V log_hazard) {
  const V hazard = exp_of(d, log_hazard);
  const V survival = exp_of(d, hn::Neg(hazard));
  const auto large = hn::Gt(hazard, hn::Set(d, 0.01));
  const V ratio =
      polynomial(d, hazard, 1, -1.0 / 2, 1.0 / 6, -1.0 / 24, 1.0 / 120, -1.0 / 720);  // cdf / hazard
  const V cdf = hn::Sub(hn::Set(d, 1.0), survival);
  return hn::Add(hn::IfThenZeroElse(large, log_hazard),
                 log_of_complement(d, hn::IfThenElse(large, cdf, ratio), large, survival));
}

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
  } else if constexpr (curve == Curve::log_normal_cdf) {
    return log_normal_cdf_of(d, x);
  } else if constexpr (curve == Curve::lcdf_by_hazard) {
    return lcdf_by_hazard_of(d, x);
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
  if (curve == Curve::log_normal_cdf) return trace<Curve::log_normal_cdf>;
  if (curve == Curve::lcdf_by_hazard) return trace<Curve::lcdf_by_hazard>;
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
