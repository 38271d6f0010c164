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

/// The rational approximations of Wichura (1988), Algorithm AS 241.
template <class D, class V>
HWY_INLINE V normal_quantile_of(D d, V p) {
  const V lean = hn::Sub(p, hn::Set(d, 0.5));
  const V inner = hn::NegMulAdd(lean, lean, hn::Set(d, 0.180625));
  const V middle = hn::Mul(lean, hn::Div(polynomial(d, inner, 3.3871328727963665, 133.14166789178438,
                                                    1971.5909503065513, 13731.69376550946, 45921.95393154987,
                                                    67265.7709270087, 33430.57558358813, 2509.0809287301227),
                                         polynomial(d, inner, 1, 42.31333070160091, 687.1870074920579,
                                                    5394.196021424751, 21213.794301586597, 39307.89580009271,
                                                    28729.085735721943, 5226.495278852854)));
  const auto in_tail = hn::Gt(hn::Abs(lean), hn::Set(d, 0.425));
  if (hn::AllFalse(d, in_tail)) return middle;
  const V smaller = hn::Min(p, hn::Sub(hn::Set(d, 1.0), p));
  const V depth = hn::Sqrt(hn::Neg(log_of(d, smaller)));
  const V near = hn::Sub(depth, hn::Set(d, 1.6));
  V size = hn::Div(
      polynomial(d, near, 1.4234371107496835, 4.630337846156546, 5.769497221460691, 3.6478483247632045,
                 1.2704582524523684, 0.2417807251774506, 0.022723844989269184, 0.0007745450142783414),
      polynomial(d, near, 1, 2.053191626637759, 1.6763848301838038, 0.6897673349851, 0.14810397642748008,
                 0.015198666563616457, 0.0005475938084995345, 1.0507500716444169e-09));
  const auto is_far = hn::Gt(depth, hn::Set(d, 5.0));
  if (!hn::AllFalse(d, is_far)) {
    const V far = hn::Sub(depth, hn::Set(d, 5.0));
    size =
        hn::IfThenElse(is_far,
                       hn::Div(polynomial(d, far, 6.657904643501103, 5.463784911164114, 1.7848265399172913,
                                          0.29656057182850487, 0.026532189526576124, 0.0012426609473880784,
                                          2.7115555687434876e-05, 2.0103343992922881e-07),
                               polynomial(d, far, 1, 0.599832206555888, 0.1369298809227358,
                                          0.014875361290850615, 0.0007868691311456133, 1.8463183175100548e-05,
                                          1.421511758316446e-07, 2.0442631033899397e-15)),
                       size);
    size = hn::IfThenElse(hn::Eq(smaller, hn::Zero(d)), depth, size);
  }
  return hn::IfThenElse(in_tail, hn::CopySign(size, lean), middle);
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
  } else if constexpr (curve == Curve::normal_quantile) {
    return normal_quantile_of(d, x);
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
  if (curve == Curve::normal_quantile) return trace<Curve::normal_quantile>;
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
