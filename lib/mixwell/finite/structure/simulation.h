#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "mixwell/finite/structure/types.h"

namespace mixwell::finite {

/// Draws paths by Walker's alias method: one uniform and no branch for a step, however many states there are.
class Simulator {
 public:
  explicit Simulator(const Dense& transitions);

  /// Writes the state after each step from `start`, using one uniform of [0, 1] for each. The spans have one
  /// length.
  void run(Index start, std::span<const double> uniforms, std::span<int> states) const;

 private:
  [[nodiscard]] int step(int state, double uniform) const;

  int size_;
  /// [state][column]. The high bits are the share of the column that moves to its own state, and the low ones
  /// the state that the rest moves to.
  std::vector<std::uint64_t> cells_;
};

}  // namespace mixwell::finite
