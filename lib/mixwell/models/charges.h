#pragma once

// A kernel's own Target counts its cost. This counts what a sampler's formulas ask of any target.

#include "mixwell/simd/buffer.h"

namespace mixwell::models {

struct Charges {
  explicit Charges(std::size_t chains) : gradients(chains), densities(chains) {}

  [[nodiscard]] bool reaches(std::size_t chain) const { return reached == nullptr || reached[chain] != 0; }

  simd::Buffer gradients, densities;  // of each chain
  /// 0 for each chain that the running formula is not meant for. Null if it is meant for all.
  const double* reached = nullptr;
};

/// Those of the sampler that is at work on this thread. It is null in a claim or a record, which cost the
/// sampler nothing, and inside a target, whose evaluation is charged as a whole.
inline constinit thread_local Charges* current_charges = nullptr;

}  // namespace mixwell::models
