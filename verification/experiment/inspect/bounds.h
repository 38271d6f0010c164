#pragma once

// Interval arithmetic on the graph: what each element of a node can be, given what its inputs can be.

#include "mixwell/formula/graph/graph.h"
#include "verification/experiment/inspect/range.h"

namespace mixwell {

/// A range for each element, or one for all. An element that no uncertain input reaches is a point.
using Bounds = std::vector<Range>;

/// Is asked about every node, and may replace what was worked out for it. An input is unbounded until then.
using Knowledge = std::function<void(formula::Value, Bounds&)>;

/// Of each of the roots, with a range for each element. An array of more than `most_elements` gets one range
/// for all while it is worked on.
[[nodiscard]] std::vector<Bounds> bounds_of(const formula::Values& roots, const Knowledge& known,
                                            std::size_t most_elements = SIZE_MAX);

/// Adds what is known of the variates that the families' draws are made of.
void bound_variates(formula::Value node, Bounds& bounds);

[[nodiscard]] Range hull(std::span<const Range> ranges);

}  // namespace mixwell
