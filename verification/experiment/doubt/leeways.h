#pragma once

// From doubts about nodes of the graph to doubts about the quantities that are made of them.

#include "verification/experiment/doubt/resampler.h"

namespace mixwell {

/// By a node's id, how far each of its elements may lie from its value.
using Leeways = std::unordered_map<std::size_t, std::vector<Leeway>>;

void set(Leeways& leeways, Value node, std::size_t element, Leeway leeway);

/// How far those can move each element of the quantities. Nothing for an element that they do not reach.
[[nodiscard]] std::vector<std::optional<Leeway>> propagate(Resampler& resampler, const Leeways& leeways);

/// Adds that to one of the doubts about each element.
void add_propagated(Resampler& resampler, const Leeways& leeways, Leeway Doubts::*cause, Sample& sample);

}  // namespace mixwell
