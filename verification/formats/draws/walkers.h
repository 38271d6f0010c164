#pragma once

// An ensemble's walkers, flattened so that they take turns in the rows.

#include <optional>

#include "verification/formats/draws/part.h"

namespace mixwell {

/// Splits each chain into `walkers`. If that is not given and the draws show that several take turns, it
/// splits them with a warning.
void separate_walkers(DrawsPart& part, std::optional<std::size_t> walkers);

}  // namespace mixwell
