#pragma once

#include <memory>

#include "mixwell/simd/native/routine.h"

namespace mixwell::simd::native {

/// Routines, compiled. They call nothing and throw nothing.
class Code {
 public:
  /// Null where the build, the instruction set in use or the system allows none. Equal routines share theirs.
  [[nodiscard]] static std::shared_ptr<const Code> of(const std::vector<Routine>& routines);

  /// The table is read at each run.
  [[nodiscard]] Loop loop(std::size_t routine, const double* const* table) const;

 private:
  std::shared_ptr<void> memory_;
  std::vector<void (*)(const Loop&)> entries_;
};

}  // namespace mixwell::simd::native
