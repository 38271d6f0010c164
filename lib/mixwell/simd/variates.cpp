#include "mixwell/simd/variates.h"

#include <algorithm>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mixwell/simd/variates.cpp"
#include <hwy/foreach_target.h>

#include "mixwell/simd/functions-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mixwell::simd::HWY_NAMESPACE {
namespace {

constexpr hn::CappedTag<double, Generator::lanes> d;
constexpr hn::RebindToUnsigned<decltype(d)> bits;
constexpr std::size_t width = hn::MaxLanes(d);

void draw_uniform(Generator& generator, std::span<double> out) {
  auto& [w0, w1, w2, w3] = generator.words;
  for (std::size_t lane = 0; lane < Generator::lanes; lane += width) {
    auto s0 = hn::Load(bits, &w0[lane]);
    auto s1 = hn::Load(bits, &w1[lane]);
    auto s2 = hn::Load(bits, &w2[lane]);
    auto s3 = hn::Load(bits, &w3[lane]);
    for (std::size_t i = lane; i < out.size(); i += Generator::lanes) {
      const auto word = hn::Add(hn::RotateRight<64 - 23>(hn::Add(s0, s3)), s0);
      const auto shifted = hn::ShiftLeft<17>(s1);
      s2 = hn::Xor(s2, s0);
      s3 = hn::Xor(s3, s1);
      s1 = hn::Xor(s1, s2);
      s0 = hn::Xor(s0, s3);
      s2 = hn::Xor(s2, shifted);
      s3 = hn::RotateRight<64 - 45>(s3);
      const auto one_to_two = hn::Or(hn::BitCast(d, hn::ShiftRight<12>(word)), hn::Set(d, 1.0));
      hn::StoreU(hn::Sub(one_to_two, hn::Set(d, 1 - 0x1p-53)), d, &out[i]);
    }
    hn::Store(s0, bits, &w0[lane]);
    hn::Store(s1, bits, &w1[lane]);
    hn::Store(s2, bits, &w2[lane]);
    hn::Store(s3, bits, &w3[lane]);
  }
}

using Vector = hn::Vec<decltype(d)>;

/// Of a uniform variate, which needs none of the general function's care for its edges.
HWY_INLINE Vector minus_log(Vector uniform) {
  // uniform = 2^exponent * m, with m within a factor of sqrt(2) of 1, and log(m) = 2 atanh(s).
  const auto root_of_half = hn::BitCast(bits, hn::Set(d, std::numbers::sqrt2 / 2));
  const auto halvings = hn::ShiftRight<52>(hn::Sub(
      hn::Add(root_of_half, hn::Set(bits, (std::uint64_t{1} << 52U) - 1)), hn::BitCast(bits, uniform)));
  const Vector m = hn::BitCast(d, hn::Add(hn::BitCast(bits, uniform), hn::ShiftLeft<52>(halvings)));
  const Vector count = hn::Sub(hn::Or(hn::BitCast(d, halvings), hn::Set(d, 0x1p52)), hn::Set(d, 0x1p52));
  const Vector s = hn::Div(hn::Sub(m, hn::Set(d, 1.0)), hn::Add(m, hn::Set(d, 1.0)));
  const Vector square = hn::Mul(s, s);
  const Vector fourth = hn::Mul(square, square);
  const Vector even = polynomial(d, fourth, 2.0, 2.0 / 5, 2.0 / 9, 2.0 / 13, 2.0 / 17);
  const Vector odd = polynomial(d, fourth, 2.0 / 3, 2.0 / 7, 2.0 / 11, 2.0 / 15, 2.0 / 19);
  return hn::NegMulAdd(s, hn::MulAdd(odd, square, even), hn::Mul(count, hn::Set(d, std::numbers::ln2)));
}

/// The series of the cosine (first = 0) or of the sine over its angle (1), from the term of degree `first`.
template <int first>
HWY_INLINE Vector wave_series(Vector square, double term = 1) {
  if constexpr (first >= 15) {
    return hn::Set(d, term);
  } else {
    return hn::MulAdd(wave_series<first + 2>(square, -term / ((first + 1) * (first + 2))), square,
                      hn::Set(d, term));
  }
}

void uniform_to_exponential(std::span<double> values) {
  for (std::size_t i = 0; i < values.size(); i += width)
    hn::StoreU(minus_log(hn::LoadU(d, &values[i])), d, &values[i]);
}

/// Box and Muller's transform: it has no branch, so every lane does the same work.
void uniform_to_normal(std::span<double> values) {
  const std::size_t half = values.size() / 2;
  double* radii = values.data();
  double* turns = radii + half;
  // Short loops, so that the processor can overlap their iterations.
  uniform_to_exponential(values.first(half));
  for (std::size_t i = 0; i < half; i += width) {
    const Vector exponential = hn::LoadU(d, radii + i);
    const Vector radius = hn::Sqrt(hn::Add(exponential, exponential));
    // The sum rounds to whole quarter turns, and leaves their number in its last bits.
    const Vector turn = hn::LoadU(d, turns + i);
    const Vector quarters = hn::Add(turn, hn::Set(d, 0x1p50));
    const Vector angle =
        hn::Mul(hn::Sub(turn, hn::Sub(quarters, hn::Set(d, 0x1p50))), hn::Set(d, 2 * std::numbers::pi));
    const Vector square = hn::Mul(angle, angle);
    const Vector cosine = wave_series<0>(square);
    const Vector sine = hn::Mul(wave_series<1>(square), angle);
    const auto odd = hn::RebindMask(d, hn::TestBit(hn::BitCast(bits, quarters), hn::Set(bits, 1)));
    const Vector reach =
        hn::CopySignToAbs(radius, hn::BitCast(d, hn::ShiftLeft<62>(hn::BitCast(bits, quarters))));
    hn::StoreU(hn::Mul(reach, hn::IfThenElse(odd, hn::Neg(sine), cosine)), d, radii + i);
    hn::StoreU(hn::Mul(reach, hn::IfThenElse(odd, cosine, sine)), d, turns + i);
  }
}

}  // namespace

void draw_variates(Generator& generator, Variate variate, std::span<double> out) {
  constexpr std::size_t cached = 1024;
  for (std::size_t first = 0; first < out.size(); first += cached) {
    const std::span<double> part = out.subspan(first, std::min(cached, out.size() - first));
    draw_uniform(generator, part);
    if (variate == Variate::exponential) uniform_to_exponential(part);
    if (variate == Variate::normal) uniform_to_normal(part);
  }
}

}  // namespace mixwell::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixwell::simd {

HWY_EXPORT(draw_variates);

void draw(Generator& generator, Variate variate, std::span<double> out) {
  HWY_DYNAMIC_DISPATCH(draw_variates)(generator, variate, out);
}

}  // namespace mixwell::simd
#endif
