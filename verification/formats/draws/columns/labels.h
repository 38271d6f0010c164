#pragma once

#include <span>
#include <string>
#include <vector>

#include "verification/formats/draws/columns/columns.h"
#include "verification/formats/text/delimited.h"

namespace mixwell {

/// Gives numbers to the columns of text that place a row: the names of chains, an index of (chain, draw)
/// pairs, and the phase of the run. Other text is left out with a note, unless it puts the rows in groups.
void read_labels(const Delimited& table, std::span<const Line> rows, std::vector<Column>& columns,
                 std::vector<std::string>& notes);

}  // namespace mixwell
