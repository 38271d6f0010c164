#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "mixwell/simd/buffer.h"

namespace mixwell::formula {

/// The extent of each axis; a scalar has none.
using Shape = std::vector<std::size_t>;

/// No array, of draws or otherwise, may have more elements or axes.
inline constexpr std::size_t most_elements = std::size_t{1} << (sizeof(std::size_t) > 4 ? 33U : 28U);
inline constexpr std::size_t most_axes = 16;

/// Throws past `most_elements`.
[[nodiscard]] std::size_t size_of(const Shape& shape);

/// "a scalar", "a vector of 3", "a 2 x 3 array".
[[nodiscard]] std::string describe(const Shape& shape);

/// The indices, from 1, of the element at `offset`.
[[nodiscard]] std::vector<std::size_t> indices_of(const Shape& shape, std::size_t offset);

/// The offsets of the elements in the order that nested lists write them, last index fastest.
[[nodiscard]] std::vector<std::size_t> reading_order(const Shape& shape);

/// The first index runs fastest, so a batch is an array with one more axis in front, and a run's draws of one
/// quantity, [chain, draw], lie together.
struct Array {
  Shape shape;
  simd::Buffer values;
  bool boolean = false;  // it was written with true and false
};

/// As a formula or JSON would write it.
[[nodiscard]] std::string to_text(const Array& array);

}  // namespace mixwell::formula
