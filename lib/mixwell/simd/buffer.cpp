#include "mixwell/simd/buffer.h"

#include <sys/mman.h>

#include <memory>
#include <new>

namespace mixwell::simd {
namespace {

constexpr std::size_t cache_line = 64;

/// Aligning is slow, and an array shorter than a line gains nothing by it.
std::align_val_t alignment(std::size_t bytes) {
  return std::align_val_t{bytes < cache_line ? alignof(std::max_align_t) : cache_line};
}

}  // namespace

void* allocate_for_vectors(std::size_t bytes) {
  void* const memory = ::operator new(bytes, alignment(bytes));
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = std::size_t{1} << 21U;
  if (void* first = memory; std::align(huge_page, huge_page, first, bytes) != nullptr)
    madvise(first, bytes - bytes % huge_page, MADV_HUGEPAGE);
#endif
  return memory;
}

void release_for_vectors(void* memory, std::size_t bytes) { ::operator delete(memory, alignment(bytes)); }

}  // namespace mixwell::simd
