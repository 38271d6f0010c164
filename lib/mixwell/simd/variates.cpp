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

void uniform_to_exponential(std::span<double> values) {
  for (std::size_t i = 0; i < values.size(); i += width) {
    hn::StoreU(hn::Neg(hn::Log(d, hn::LoadU(d, &values[i]))), d, &values[i]);
  }
}

/// Box and Muller's transform: it has no branch, so every lane does the same work.
void uniform_to_normal(std::span<double> values) {
  const std::size_t half = values.size() / 2;
  double* radii = values.data();
  double* angles = radii + half;
  // Two loops, since one would be too long for the processor to overlap its iterations.
  for (std::size_t i = 0; i < half; i += width) {
    hn::StoreU(hn::Sqrt(hn::Mul(hn::Set(d, -2.0), hn::Log(d, hn::LoadU(d, radii + i)))), d, radii + i);
  }
  for (std::size_t i = 0; i < half; i += width) {
    const auto radius = hn::LoadU(d, radii + i);
    const auto angle = hn::Mul(hn::LoadU(d, angles + i), hn::Set(d, 2 * std::numbers::pi));
    hn::StoreU(hn::Mul(radius, hn::Cos(d, angle)), d, radii + i);
    hn::StoreU(hn::Mul(radius, hn::Sin(d, angle)), d, angles + i);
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
