#include "mixwell/formula/syntax/array.h"

#include <fmt/format.h>

#include "mixwell/error.h"

namespace mixwell::formula {
namespace {

std::string write_literal(const Array& array, std::size_t axis, std::size_t offset, std::size_t stride) {
  if (axis == array.shape.size()) return fmt::format("{}", array.values[offset]);
  std::vector<std::string> items;
  for (std::size_t i = 0; i < array.shape[axis]; ++i) {
    items.push_back(write_literal(array, axis + 1, offset + i * stride, stride * array.shape[axis]));
  }
  return fmt::format("[{}]", fmt::join(items, ", "));
}

}  // namespace

std::string to_text(const Array& array) { return write_literal(array, 0, 0, 1); }

std::size_t size_of(const Shape& shape) {
  if (shape.size() > most_axes) fail("an array may have at most {} axes", most_axes);
  std::size_t size = 1;
  for (const std::size_t extent : shape) {
    if (__builtin_mul_overflow(size, extent, &size) || size > most_elements) {
      fail("{} is too large for memory; an array may have at most {} elements", describe(shape),
           most_elements);
    }
  }
  return size;
}

std::string describe(const Shape& shape) {
  if (shape.empty()) return "a scalar";
  if (shape.size() == 1) return fmt::format("a vector of {}", shape[0]);
  return fmt::format("a {} array", fmt::join(shape, " x "));
}

std::vector<std::size_t> indices_of(const Shape& shape, std::size_t offset) {
  std::vector<std::size_t> indices;
  for (const std::size_t extent : shape) {
    indices.push_back(offset % extent + 1);
    offset /= extent;
  }
  return indices;
}

std::vector<std::size_t> reading_order(const Shape& shape) {
  std::vector<std::size_t> offsets{0};
  std::size_t stride = 1;
  for (const std::size_t extent : shape) {
    std::vector<std::size_t> longer;
    longer.reserve(offsets.size() * extent);
    for (const std::size_t offset : offsets) {
      for (std::size_t i = 0; i < extent; ++i) longer.push_back(offset + i * stride);
    }
    offsets = std::move(longer);
    stride *= extent;
  }
  return offsets;
}

}  // namespace mixwell::formula
