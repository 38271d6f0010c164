#pragma once

// Columns that number the draws or the chains, known by their values or names.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "verification/formats/draws/columns/columns.h"
#include "verification/formats/draws/part.h"

namespace mixwell {

/// Where no column is named for the chain, appends one if the values show chains: a counter that starts
/// again, or numbers that stand in equal blocks or take turns. Returns a note if it does.
[[nodiscard]] std::optional<std::string> find_chains(std::vector<Column>& columns);

/// Leaves out, with a note, the variables that go in even steps in every chain. With `chain_labels`, also
/// those that do so from one chain to the next.
void drop_counters(DrawsPart& part, bool chain_labels = false);

/// Where every variable's name holds the number of a chain, as chain1 and chain:2.mu do, makes them chains.
void stack_chain_columns(DrawsPart& part);

/// Whether these numbers go in even steps, but for a few gaps.
[[nodiscard]] bool counts_evenly(std::span<const double> values);

}  // namespace mixwell
