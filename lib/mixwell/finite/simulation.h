#pragma once

#include <array>
#include <span>
#include <vector>

#include "mixwell/finite/types.h"

namespace mixwell::finite {

/// Draws paths by Walker's alias method: one uniform and no branch for a step, however many states there are.
class Simulator {
 public:
  explicit Simulator(const Matrix& transitions);

  /// Writes the state after each step from `start`, using one uniform of [0, 1] for each. The spans have one
  /// length.
  void run(Index start, std::span<const double> uniforms, std::span<int> states) const;

 private:
  struct Cell {
    double threshold;
    std::array<int, 2> next;  // below the threshold, and from it on
  };

  int size_;
  std::vector<Cell> cells_;  // [column][state], so that a step's column is found before its state is known
};

}  // namespace mixwell::finite
