// Highway's functions, extended to every double. Included once for each instruction set.
#if defined(MIXWELL_SIMD_FUNCTIONS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MIXWELL_SIMD_FUNCTIONS_INL_H
#undef MIXWELL_SIMD_FUNCTIONS_INL_H
#else
#define MIXWELL_SIMD_FUNCTIONS_INL_H
#endif

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include <array>
#include <cmath>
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

template <class D, class V>
HWY_INLINE V tanh_of(D d, V x) {
  const V less_one = expm1_of(d, hn::Mul(hn::Set(d, -2.0), hn::Abs(x)));
  return hn::CopySign(hn::Div(less_one, hn::Add(less_one, hn::Set(d, 2.0))), x);
}

/// Highway reduces only moderate angles accurately, so the C library takes the others.
template <bool sine, class D, class V>
HWY_INLINE V wave_of(D d, V x) {
  const auto moderate = hn::Lt(hn::Abs(x), hn::Set(d, 30'000.0));
  const V angle = hn::IfThenElseZero(moderate, x);
  const V direct = sine ? hn::Sin(d, angle) : hn::Cos(d, angle);
  const V other = sine ? hn::Cos(d, angle) : hn::Sin(d, angle);
  // Highway's own crests miss 1 by a rounding.
  const V crest = hn::CopySign(hn::Sqrt(hn::NegMulAdd(other, other, hn::Set(d, 1.0))), direct);
  const V result = hn::IfThenElse(hn::Lt(hn::Abs(other), hn::Set(d, 0.5)), crest, direct);
  if (hn::AllTrue(d, moderate)) return result;
  std::array<double, hn::MaxLanes(d)> lanes{};
  hn::StoreU(x, d, lanes.data());
  for (double& lane : lanes) lane = sine ? std::sin(lane) : std::cos(lane);
  return hn::IfThenElse(moderate, result, hn::LoadU(d, lanes.data()));
}

/// The coefficients rise from the constant.
template <class D, class V, class... Rest>
HWY_INLINE V polynomial(D d, V x, double constant, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return hn::Set(d, constant);
  } else {
    return hn::MulAdd(polynomial(d, x, rest...), x, hn::Set(d, constant));
  }
}

/// The polynomial is Chebyshev's interpolant of (x + 3) exp(x²) erfc(x) in (x - 3) / (x + 3), for x to 28.
template <class D, class V>
HWY_INLINE V erfc_of(D d, V signed_x) {
  const V x = hn::Min(hn::Abs(signed_x), hn::Set(d, 28.0));
  const V inverse = hn::Div(hn::Set(d, 1.0), hn::Add(x, hn::Set(d, 3.0)));
  const V s = hn::Mul(hn::Sub(x, hn::Set(d, 3.0)), inverse);
  const V square = hn::Mul(s, s);
  const V even = polynomial(d, square, 1.0740069070883398, 0.5902283571041004, 0.11952776128737923,
                            -0.0012124166293401592, -0.0005483096658230857, 0.00010756130541432936,
                            -1.7469791783261855e-05, 2.7633121860981447e-06, -4.044795167557508e-07,
                            4.258760629644634e-08, 7.494898005683233e-10, -1.0989118043482426e-09);
  const V odd = polynomial(d, square, -0.8833944531698836, -0.31046726190056895, -0.026827234624444758,
                           0.0030340620007842096, -0.00027677784236761167, 3.0398131531705096e-05,
                           -4.7490449967214865e-06, 9.982347111963357e-07, -2.3200952307384297e-07,
                           4.847499642982965e-08, -6.678153558520387e-09, 1.970555337384127e-10);
  // The square of the first 26 bits of x is exact, so the exponential magnifies no rounding.
  const hn::RebindToUnsigned<D> bits;
  const V high = hn::And(x, hn::BitCast(d, hn::Set(bits, ~std::uint64_t{0} << 27U)));
  const V rest = polynomial(d, hn::Mul(hn::Sub(high, x), hn::Add(high, x)), 1, 1, 0.5, 1.0 / 6);
  const V scaled = hn::Mul(hn::Mul(hn::MulAdd(odd, s, even), inverse), rest);
  const V tail = hn::IfThenElse(hn::Eq(x, hn::Zero(d)), hn::Set(d, 1.0),
                                hn::Mul(scaled, exp_of(d, hn::Neg(hn::Mul(high, high)))));
  return keep_nan(signed_x,
                  hn::IfThenElse(hn::Lt(signed_x, hn::Zero(d)), hn::Sub(hn::Set(d, 2.0), tail), tail));
}

}  // namespace mixwell::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
