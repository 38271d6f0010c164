// A loop over an array of any length. Included once for each instruction set.
#if defined(MIXWELL_SIMD_SWEEP_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MIXWELL_SIMD_SWEEP_INL_H
#undef MIXWELL_SIMD_SWEEP_INL_H
#else
#define MIXWELL_SIMD_SWEEP_INL_H
#endif

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mixwell::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr std::size_t widest = hn::MaxLanes(hn::CappedTag<double, 8>());

/// Calls `body(tag, column)` on whole vectors and then on ever narrower ones. A later loop over the same
/// array then loads exactly what this one stored, which masked tails would not allow without a stall.
template <std::size_t width = widest, class Body>
HWY_INLINE void sweep(std::size_t columns, const Body& body, std::size_t column = 0) {
  const hn::CappedTag<double, width> d;
  if constexpr (width == widest) {
    for (; column + width <= columns; column += width) body(d, column);
    if (column == columns) return;
  } else if (column + width <= columns) {
    body(d, column);
    column += width;
  }
  if constexpr (width > 1) sweep<width / 2>(columns, body, column);
}

}  // namespace mixwell::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
