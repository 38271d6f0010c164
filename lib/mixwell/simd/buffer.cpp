#include "mixwell/simd/buffer.h"

#include <new>

namespace mixwell::simd {
namespace {

constexpr std::size_t cache_line = 64;

/// Aligning is slow, and an array shorter than a line gains nothing by it.
std::align_val_t alignment(std::size_t bytes) {
  return std::align_val_t{bytes < cache_line ? alignof(std::max_align_t) : cache_line};
}

}  // namespace

void* allocate_for_vectors(std::size_t bytes) { return ::operator new(bytes, alignment(bytes)); }

void release_for_vectors(void* memory, std::size_t bytes) { ::operator delete(memory, alignment(bytes)); }

}  // namespace mixwell::simd
