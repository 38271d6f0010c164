#include "mixwell/simd/trajectory.h"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mixwell/simd/trajectory.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "mixwell/simd/fold-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mixwell::simd::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using std::size_t;
constexpr size_t block = TrajectoryPasses::block;
constexpr hn::CappedTag<double, block> d;
using Vector = hn::Vec<decltype(d)>;
constexpr size_t lanes = hn::MaxLanes(d);
constexpr size_t vectors = block / lanes;

/// A sum in `block` parts, whatever the width of a vector.
struct Sum {
  Vector parts[vectors];

  HWY_INLINE Sum() {
    for (Vector& part : parts) part = hn::Zero(d);
  }
  HWY_INLINE void add_product(size_t which, Vector a, Vector b) {
    parts[which] = hn::MulAdd(a, b, parts[which]);
  }
  HWY_INLINE double total() {
    for (size_t half = vectors / 2; half > 0; half /= 2) {
      for (size_t v = 0; v < half; ++v) parts[v] = hn::Add(parts[v], parts[v + half]);
    }
    return fold<lanes>(parts[0]);
  }
};

HWY_INLINE Vector kicked(size_t length, double step, const double* point) {
  return hn::MulAdd(hn::Set(d, step / 2), hn::LoadU(d, point + 2 * length), hn::LoadU(d, point + length));
}

void depart(size_t length, double step, const double* from, double* to) {
  for (size_t i = 0; i < length; i += lanes) {
    const Vector momentum = kicked(length, step, from + i);
    hn::StoreU(hn::MulAdd(hn::Set(d, step), momentum, hn::LoadU(d, from + i)), d, to + i);
    hn::StoreU(momentum, d, to + length + i);
  }
}

/// A target writes the end of its gradient in pieces, and a load that spans several stores would stall.
HWY_INLINE void store_as_one(double* numbers, size_t count) {
  Vector whole = hn::Zero(d);
  for (; count > 0; --count)
    whole = hn::IfThenElse(hn::FirstN(d, count), hn::Set(d, numbers[count - 1]), whole);
  hn::StoreU(whole, d, numbers);
}

double arrive(size_t length, size_t dimension, double step, double* point) {
  if (const size_t rest = dimension % lanes) store_as_one(point + 2 * length + dimension - rest, rest);
  Sum squares;
  for (size_t i = 0; i < length; i += block) {
#pragma GCC unroll 8
    for (size_t v = 0; v < vectors; ++v) {
      double* here = point + i + v * lanes;
      const Vector momentum = kicked(length, step, here);
      hn::StoreU(momentum, d, here + length);
      squares.add_product(v, momentum, momentum);
    }
  }
  return squares.total() / 2;
}

struct Ends {
  const double* first;
  const double* last;
};

template <size_t Count>
HWY_INLINE bool any_approach(size_t length, double step, const std::array<Ends, Count>& pairs) {
  Sum rates[2 * Count];
  for (size_t i = 0; i < length; i += block) {
#pragma GCC unroll 24
    for (size_t n = 0; n < Count * vectors; ++n) {
      const size_t pair = n / vectors;
      const size_t v = n % vectors;
      const double* first = pairs[pair].first + i + v * lanes;
      const double* last = pairs[pair].last + i + v * lanes;
      const Vector span = hn::Sub(hn::LoadU(d, last), hn::LoadU(d, first));
      rates[2 * pair].add_product(v, span, hn::LoadU(d, first + length));
      rates[2 * pair + 1].add_product(v, span, hn::LoadU(d, last + length));
    }
  }
  bool apart = true;
#pragma GCC unroll 6
  for (Sum& rate : rates) apart &= rate.total() * step > 0;
  return !apart;
}

bool turned(size_t length, double step, const double* first, const double* last) {
  return any_approach<1>(length, step, {{{first, last}}});
}

bool any_turned(size_t length, double step, const double* first, const double* before_join,
                const double* after_join, const double* last) {
  return any_approach<3>(length, step, {{{first, last}, {first, after_join}, {before_join, last}}});
}

}  // namespace

TrajectoryPasses choose_passes() { return {depart, arrive, turned, any_turned}; }

}  // namespace mixwell::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixwell::simd {

HWY_EXPORT(choose_passes);

TrajectoryPasses trajectory_passes() { return HWY_DYNAMIC_DISPATCH(choose_passes)(); }

}  // namespace mixwell::simd
#endif
