#pragma once

#include <span>

#include "mixwell/finite/structure/classes.h"

namespace mixwell::finite {

/// Both have a row for every state.
struct Absorption {
  Vector mean_steps;     // until a closed class is entered
  Matrix probabilities;  // of ending in each closed class
};

[[nodiscard]] Absorption absorption(const Dense& transitions);

/// The probabilities cost as much again for each closed class, so they can be left out.
[[nodiscard]] Absorption absorption(const SparseMatrix& transitions, const Classes& classes,
                                    bool with_probabilities, Budget budget);

/// From each state. A start among the targets has arrived, after no steps.
struct Hitting {
  Vector mean_steps;  // infinite where the targets can be missed
  Vector probabilities;
};

[[nodiscard]] Hitting hitting(const Dense& transitions, std::span<const Index> targets);

}  // namespace mixwell::finite
