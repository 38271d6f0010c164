#pragma once

#include <cstdint>
#include <span>

namespace mixwell::simd {

/// Fills `sorted` with `values` in rising order, and `order` with where each came from. No value may be NaN.
void sort_with_order(std::span<const double> values, std::span<double> sorted,
                     std::span<std::uint32_t> order);

}  // namespace mixwell::simd
