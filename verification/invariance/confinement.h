#pragma once

// Signs that chains from one start are held in a set of no volume. Moments cannot show that: a fine lattice
// has the target's, to many digits.

#include "verification/invariance/statistics.h"

namespace mixwell::invariance {

struct Confinement {
  enum class Kind { lattice, subspace };

  Kind kind = Kind::lattice;
  std::size_t element = 0;  // that is on a lattice
  bool is_total = true;     // else some chains get out
};

/// `ends` are the last values of many chains, [element][chain], and `exact` as many exact draws.
[[nodiscard]] std::optional<Confinement> find_confinement(const Statistics& statistics,
                                                          const std::vector<std::vector<double>>& ends,
                                                          const std::vector<std::vector<double>>& exact);

}  // namespace mixwell::invariance
