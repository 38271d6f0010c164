#pragma once

// What the graph alone says of the values that measures can take.

#include "verification/experiment/define/names.h"
#include "verification/experiment/inspect/bounds.h"

namespace mixwell {

/// Of each element of the measure, in any replicate.
[[nodiscard]] Bounds range_of(const Measure& measure, Names& names);

/// Of each element of these quantities of the averages.
[[nodiscard]] std::vector<Bounds> ranges_of(const Values& quantities, Names& names);

/// For each element, whether it is arithmetic on the samplers' settings and counts of work alone.
[[nodiscard]] std::vector<bool> made_of_settings(const Measure& measure, const Names& names);

/// Whether the measure counts only where some comparison holds, which it may do too seldom to be seen.
[[nodiscard]] bool rests_on_an_event(const Measure& measure);

}  // namespace mixwell
