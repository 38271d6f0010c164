#pragma once

#include <span>
#include <vector>

#include "verification/formats/delimited.h"
#include "verification/formats/draws.h"
#include "verification/formats/draws_columns.h"

namespace mixwell {

/// Puts the `columns` read from `rows` in order of chain and iteration, and checks that they make whole
/// chains.
[[nodiscard]] Draws gather_chains(const Delimited& table, std::span<const Line> rows,
                                  std::vector<Column> columns);

}  // namespace mixwell
