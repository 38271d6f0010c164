#pragma once

#include <cstddef>
#include <vector>

namespace mixwell::simd {

[[nodiscard]] void* allocate_for_vectors(std::size_t bytes);
void release_for_vectors(void* memory, std::size_t bytes);

/// Starts an array on a cache line, so that no vector load straddles two. It asks for no huge pages: in a
/// virtual machine, a first touch of those has cost three times as much.
template <class T>
struct Allocator {
  using value_type = T;

  Allocator() = default;
  template <class Other>
  explicit Allocator(const Allocator<Other>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(allocate_for_vectors(count * sizeof(T))); }
  void deallocate(T* memory, std::size_t count) { release_for_vectors(memory, count * sizeof(T)); }
  bool operator==(const Allocator&) const = default;
};

using Buffer = std::vector<double, Allocator<double>>;

}  // namespace mixwell::simd
