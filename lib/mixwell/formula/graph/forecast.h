#pragma once

#include "mixwell/formula/graph/graph.h"

namespace mixwell::formula {

/// For a message: what there is too much of, and what to do about it.
struct Excess {
  std::string_view items;
  std::string_view remedy;
};

/// Calls `compile` once with each index below `count`. If there are many, a sample comes first, and it throws
/// at once where the sample shows that the rest would take the graph past one of its limits.
void within_limits(const Graph& graph, std::size_t count, Excess excess,
                   const std::function<void(std::size_t)>& compile);

}  // namespace mixwell::formula
