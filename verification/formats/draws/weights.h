#pragma once

// Rows that each stand for several draws, as a Metropolis sampler writes one row for all its stay at a point.

#include <optional>
#include <string>
#include <vector>

#include "verification/formats/draws/columns/columns.h"
#include "verification/formats/draws/part.h"

namespace mixwell {

/// Settles which column, if any, has the role of weights: the one `asked` for, or else the one that names or
/// values show. Fails where they leave it open. Returns a note on a column that only has the name of weights.
[[nodiscard]] std::optional<std::string> find_weights(std::vector<Column>& columns, bool has_names,
                                                      const std::optional<std::string>& asked);

/// Repeats each draw as often as `weights` say. Fails unless they are whole multiples of one unit.
void repeat_draws(DrawsPart& part, const Column& weights);

}  // namespace mixwell
