#pragma once

// A measure worked out on parts of its draws as well, which shows drift and bias. docs/verdicts.md explains
// it.

#include <array>

#include "verification/experiment/define/draws_of_run.h"

namespace mixwell {

struct Halves {
  /// On the first half of the draws, the second half, and the last quarter.
  std::array<formula::Value, 3> parts;
  bool curved = false;                    // it is not linear in its averages, so it can be biased
  Beginning beginning = Beginning::none;  // the least trusted of the runs whose draws were divided
  bool partial = false;                   // some of its random elements are left whole
};

/// Nothing if the measure can neither drift nor be biased, as a mean of variates, or is about its length by
/// nature, as ESS, R-hat, a sum and a single draw are.
[[nodiscard]] std::optional<Halves> halves_of(formula::Value measure, const DrawsOfRuns& draws);

}  // namespace mixwell
