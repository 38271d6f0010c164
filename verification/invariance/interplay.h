#pragma once

// Whether a sampler's chains affect one another, or their own later starts, whatever it says of itself.

#include "verification/invariance/replicates.h"

namespace mixwell::invariance {

enum class Interplay {
  none,
  /// Only a large change in some chains reaches the rest. So it is where chains merely take turns at the
  /// random numbers, as in a loop that draws for those that have not finished.
  possible,
  certain,
};

/// Runs a batch several times on the same random numbers, and changes some chains after the warm-up. Does a
/// single bit of the rest change within so many transitions?
[[nodiscard]] Interplay find_interplay(const Trial& trial, std::size_t transitions, Seed seed);

/// Whether the sampler keeps anything of where its chains were in so many transitions after the warm-up, once
/// they have started again.
[[nodiscard]] bool remembers(const Trial& trial, std::size_t transitions, Seed seed);

}  // namespace mixwell::invariance
