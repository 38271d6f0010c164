// The products are the inverse transform of the power spectrum. The order of the frequencies does not matter
// in between, so neither transform reorders them, and every pass runs over whole vectors. That makes this
// several times faster than a general transform, with the same bits at any width.

#include "mixwell/simd/fourier.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "mixwell/simd/buffer.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mixwell/simd/fourier.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mixwell::simd::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using std::size_t;

struct Signal {
  double* real;
  double* imaginary;
  size_t size;
  const double* cosines;  // of pi j / half, at half + j
  const double* sines;
};

/// Combines the points that lie `half` apart.
template <bool Forward, size_t MostLanes>
HWY_INLINE void butterflies(const Signal& signal, size_t half) {
  const hn::CappedTag<double, MostLanes> d;
  const auto [real, imaginary, size, cosines, sines] = signal;
  for (size_t start = 0; start < size; start += 2 * half) {
    for (size_t j = 0; j < half; j += hn::Lanes(d)) {
      const size_t low = start + j;
      const size_t high = low + half;
      const auto c = hn::LoadU(d, cosines + half + j);
      const auto s = hn::LoadU(d, sines + half + j);
      const auto low_real = hn::LoadU(d, real + low);
      const auto low_imaginary = hn::LoadU(d, imaginary + low);
      auto x = hn::LoadU(d, real + high);
      auto y = hn::LoadU(d, imaginary + high);
      if constexpr (!Forward) {
        const auto turned = hn::NegMulAdd(y, s, hn::Mul(x, c));
        y = hn::MulAdd(x, s, hn::Mul(y, c));
        x = turned;
      }
      hn::StoreU(hn::Add(low_real, x), d, real + low);
      hn::StoreU(hn::Add(low_imaginary, y), d, imaginary + low);
      x = hn::Sub(low_real, x);
      y = hn::Sub(low_imaginary, y);
      hn::StoreU(Forward ? hn::MulAdd(y, s, hn::Mul(x, c)) : x, d, real + high);
      hn::StoreU(Forward ? hn::NegMulAdd(x, s, hn::Mul(y, c)) : y, d, imaginary + high);
    }
  }
}

template <bool Forward>
void pass(const Signal& signal, size_t half) {
  if (half == 1) return butterflies<Forward, 1>(signal, 1);
  if (half == 2) return butterflies<Forward, 2>(signal, 2);
  if (half == 4) return butterflies<Forward, 4>(signal, 4);
  butterflies<Forward, 8>(signal, half);
}

/// Halves the signal until its parts fit the first-level cache.
template <bool Forward>
void transform_in_parts(const Signal& signal) {
  constexpr size_t cached = 1024;
  if (signal.size <= cached) {
    for (size_t step = 1; step < signal.size; step *= 2)
      pass<Forward>(signal, Forward ? signal.size / 2 / step : step);
    return;
  }
  const size_t half = signal.size / 2;
  if (Forward) pass<Forward>(signal, half);
  for (const size_t start : {size_t{0}, half}) {
    transform_in_parts<Forward>(
        {signal.real + start, signal.imaginary + start, half, signal.cosines, signal.sines});
  }
  if (!Forward) pass<Forward>(signal, half);
}

void transform(bool forward, double* real, double* imaginary, size_t size, const double* cosines,
               const double* sines) {
  const Signal signal{real, imaginary, size, cosines, sines};
  forward ? transform_in_parts<true>(signal) : transform_in_parts<false>(signal);
}

}  // namespace
}  // namespace mixwell::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixwell::simd {

HWY_EXPORT(transform);

namespace {

/// The table of a longer transform begins with that of every shorter one.
struct Twiddles {
  Buffer cosines{0}, sines{0};

  void extend(std::size_t size) {
    cosines.reserve(size);
    sines.reserve(size);
    for (std::size_t at = cosines.size(); at < size; ++at) {
      const std::size_t half = std::bit_floor(at);
      const double angle = std::numbers::pi * static_cast<double>(at - half) / static_cast<double>(half);
      cosines.push_back(std::cos(angle));
      sines.push_back(std::sin(angle));
    }
  }
};

}  // namespace

std::vector<double> all_lagged_products(std::span<const std::span<const double>> series) {
  const std::size_t length = series.front().size();
  const std::size_t size = std::bit_ceil(2 * length);  // so that no product wraps round
  static thread_local Twiddles twiddles;
  twiddles.extend(size);
  Buffer real(size);
  Buffer imaginary(size);
  Buffer power(size);
  const auto load = [](std::span<const double> from, Buffer& to) {
    std::fill(std::ranges::copy(from, to.begin()).out, to.end(), 0);
  };
  // Two series share a transform as its real and imaginary parts; their cross terms end up imaginary.
  for (std::size_t i = 0; i < series.size(); i += 2) {
    load(series[i], real);
    load(i + 1 < series.size() ? series[i + 1] : std::span<const double>(), imaginary);
    HWY_DYNAMIC_DISPATCH(transform)
    (true, real.data(), imaginary.data(), size, twiddles.cosines.data(), twiddles.sines.data());
    for (std::size_t k = 0; k < size; ++k) power[k] += real[k] * real[k] + imaginary[k] * imaginary[k];
  }
  load({}, imaginary);
  HWY_DYNAMIC_DISPATCH(transform)
  (false, power.data(), imaginary.data(), size, twiddles.cosines.data(), twiddles.sines.data());
  std::vector<double> sums(length);
  for (std::size_t lag = 0; lag < length; ++lag) sums[lag] = power[lag] * (1 / static_cast<double>(size));
  return sums;
}

}  // namespace mixwell::simd
#endif
