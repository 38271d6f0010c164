#pragma once

// Comparisons at which a measure jumps. If one hardly ever holds, the measure's other noise would hide that.

#include "mixwell/formula/graph/graph.h"

namespace mixwell {

struct Event {
  formula::Value count;  // of the elements of the comparison that hold
  double trials;         // its size
  /// Roughly, each element of the measure if the draws lay just on either side of the comparison.
  std::vector<double> if_false, if_true;
};

struct Events {
  std::vector<Event> found;
  bool complete = true;  // if not, there were too many comparisons to examine, and any jump may be hidden
};

/// Leaves out a comparison that is the measure's only random part, since the measure itself shows its rarity.
[[nodiscard]] Events events_in(formula::Value measure);

}  // namespace mixwell
