// The sum of a vector's lanes, in a fixed order. Included once for each instruction set.
#if defined(MIXWELL_SIMD_FOLD_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MIXWELL_SIMD_FOLD_INL_H
#undef MIXWELL_SIMD_FOLD_INL_H
#else
#define MIXWELL_SIMD_FOLD_INL_H
#endif

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mixwell::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Adds the upper half to the lower until one number is left.
template <std::size_t Width>
HWY_INLINE double fold(hn::Vec<hn::CappedTag<double, Width>> sums) {
  if constexpr (Width == 1) {
    return hn::GetLane(sums);
  } else {
    const hn::CappedTag<double, Width / 2> half;
    return fold<Width / 2>(hn::Add(LowerHalf(half, sums), UpperHalf(half, sums)));
  }
}

}  // namespace mixwell::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
