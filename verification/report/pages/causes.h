#pragma once

// What the verdict rule found, in words.

#include <string_view>

#include "verification/experiment/define/results.h"

namespace mixwell::report {

/// Why a case is inconclusive, and what to change.
[[nodiscard]] const char* remedy(Cause cause);

[[nodiscard]] std::optional<Cause> cause_named(std::string_view name);

/// The failure rate that a confirmed identity's trials rule out. Empty for any other claim.
[[nodiscard]] std::string trials_of(const ClaimResult& claim);

/// The same in one sentence for all of them, with the rate of the one that had the fewest trials.
[[nodiscard]] std::string trials_of(const std::vector<ExperimentResult>& experiments);

}  // namespace mixwell::report
