#pragma once

#include <span>
#include <vector>

#include "verification/formats/draws/columns/columns.h"
#include "verification/formats/draws/options.h"
#include "verification/formats/draws/part.h"
#include "verification/formats/text/delimited.h"

namespace mixwell {

/// How much the header of a table has told.
enum class Names { made_up, given, of_stan };

/// Puts the `columns` read from `rows` in order of chain and iteration, without the rows of the warm-up, and
/// with those that have a multiplicity repeated.
[[nodiscard]] DrawsPart gather_chains(const Delimited& table, std::span<const Line> rows,
                                      std::vector<Column> columns, Names names, const DrawsOptions& options);

}  // namespace mixwell
