#pragma once

// A measure worked out on parts of its draws as well, which shows drift and bias. docs/verdicts.md explains
// it.

#include <array>

#include "verification/experiment/inspect/draws_of_run.h"

namespace mixwell {

/// On the first half of the draws, the second half, and the last quarter.
using Parts = std::array<formula::Value, 3>;

/// A mean that still moves where the chains are on their way but the measure's parts are blind to it.
struct Margin {
  enum class Role {
    distance,    // between the sides of a comparison, or of the parameters from 0 behind a statistic
    stand_in,    // for draws that the measure uses whole, as `max` or a trimmed mean do
    start,       // its first part is from before the warm-up, and the others from the last draw
    memory,      // all its parts are one of `DrawsOfRun::memories`
    move,        // its first part is from late in the run, and the others from its end: see
                 // `DrawsOfRun::last_moves`
    approach,    // the same for a run whose draws are too brief to show a drift
    size,        // follows each of those two, and is the same without the signs, unless they matter
    ingredient,  // an average of draws inside a curved measure
  };
  Parts parts;
  Role role = Role::distance;
};

struct Halves {
  Parts parts;
  bool curved = false;                    // it is not linear in its averages, so it can be biased
  Beginning beginning = Beginning::none;  // the least trusted of the runs whose draws were divided
  bool brief = false;                     // one of its averages or statistics has very few draws
  bool disordered = false;    // one has draws out of order, so its halves need be no shorter than the whole
  bool partial = false;       // some of its random elements are left whole
  bool shares_draws = false;  // it has a sum over all draws, so its halves agree whatever the chains do
  bool overshoots = false;    // as a truncated sum of autocorrelations does, so its bias may have either sign
  double warmup = HUGE_VAL;   // the least `DrawsOfRun::warmup` of the runs whose starts may be arbitrary
  bool targetless = false;    // as `DrawsOfRun::targetless`
  std::vector<Margin> margins;
};

/// Nothing if the measure can neither drift nor be biased, as a mean of variates, or is about its length by
/// nature, as ESS, R-hat, a cost and a single draw are.
[[nodiscard]] std::optional<Halves> halves_of(formula::Value measure, const DrawsOfRuns& draws);

}  // namespace mixwell
