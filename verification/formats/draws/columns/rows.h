#pragma once

#include <span>
#include <vector>

#include "verification/formats/draws/columns/columns.h"
#include "verification/formats/text/delimited.h"

namespace mixwell {

/// Fills `columns` from `rows`. A column may hold text, which reads as NaN, only if it holds no number.
void read_rows(const Delimited& table, std::span<const Line> rows, std::vector<Column>& columns);

}  // namespace mixwell
