#pragma once

#include <span>
#include <vector>

#include "verification/formats/delimited.h"
#include "verification/formats/draws_columns.h"

namespace mixwell {

/// Fills `columns` from `rows`. A column may hold text, which reads as NaN, only if it holds no number.
void read_rows(const Delimited& table, std::span<const Line> rows, std::vector<Column>& columns);

}  // namespace mixwell
