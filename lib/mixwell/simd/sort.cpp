#include "mixwell/simd/sort.h"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace mixwell::simd {

// A value's index takes the place of its last few bits, so that one sort of plain doubles gives the order.
// The few values that this leaves indistinct are put right afterwards.
void sort_with_order(std::span<const double> values, std::span<double> sorted,
                     std::span<std::uint32_t> order) {
  const std::size_t size = values.size();
  if (size == 0) return;
  const std::uint64_t index_mask = std::bit_ceil(size) - 1;
  // Distances from a typical value spend no bits on an offset that all share.
  const double origin = std::isfinite(values[size / 2]) ? values[size / 2] : 0;
  const auto leading_bits = [&](double value) {
    constexpr double largest = 1e308;  // Highway pads with the largest finite number
    return std::bit_cast<std::uint64_t>(std::clamp(value - origin + 0.0, -largest, largest)) & ~index_mask;
  };
  for (std::size_t i = 0; i < size; ++i) sorted[i] = std::bit_cast<double>(leading_bits(values[i]) | i);

  static const thread_local hwy::Sorter sorter;
  sorter(sorted.data(), size, hwy::SortAscending());
  for (std::size_t i = 0; i < size; ++i) {
    order[i] = static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(sorted[i]) & index_mask);
    sorted[i] = values[order[i]];
  }

  for (std::size_t end = 1; end < size; ++end) {
    if (sorted[end - 1] <= sorted[end]) continue;
    const std::uint64_t shared = leading_bits(sorted[end]);
    std::size_t start = end - 1;
    while (start > 0 && leading_bits(sorted[start - 1]) == shared) --start;
    while (end < size && leading_bits(sorted[end]) == shared) ++end;
    std::ranges::sort(order.subspan(start, end - start), {}, [&](std::uint32_t i) { return values[i]; });
    for (std::size_t i = start; i < end; ++i) sorted[i] = values[order[i]];
  }
}

}  // namespace mixwell::simd
