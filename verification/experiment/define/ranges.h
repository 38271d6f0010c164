#pragma once

// What the graph alone says of the values that measures can take.

#include "verification/experiment/define/bounds.h"
#include "verification/experiment/define/names.h"

namespace mixwell {

/// Of each element of the measure, in any replicate.
[[nodiscard]] Bounds range_of(const Measure& measure, Names& names);

/// Of each element of these quantities of the averages.
[[nodiscard]] std::vector<Bounds> ranges_of(const Values& quantities, Names& names);

/// For each element, whether it is arithmetic on the samplers' settings and counts of work alone.
[[nodiscard]] std::vector<bool> made_of_settings(const Measure& measure, const Names& names);

/// Whether the measure counts only where some comparison holds, which it may do too seldom to be seen.
[[nodiscard]] bool rests_on_an_event(const Measure& measure);

/// What the rule must know of the array that the run offers under this name.
[[nodiscard]] DrawsOfRun describe_draws(models::Run& run, const RunDefinition& definition,
                                        std::string_view name);

}  // namespace mixwell
