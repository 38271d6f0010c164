#pragma once

#include <memory>

#include "mixwell/simd/native/lowering.h"

namespace mixwell::simd::native {

struct Executable {
  std::shared_ptr<void> memory;  // null if the system refuses it
  std::vector<void (*)(const Loop&)> entries;
};

/// For AVX2 if `width` is 4, and AVX-512 if it is 8. A function finds its table at `in[0]` of its Loop.
[[nodiscard]] Executable assemble(const std::vector<Routine>& routines, std::size_t width);

}  // namespace mixwell::simd::native
