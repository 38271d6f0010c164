#pragma once

// An experiment's tables, for notes and spreadsheets.

#include <string>
#include <string_view>
#include <vector>

#include "verification/experiment/define/results.h"

namespace mixwell::report {

/// The first `most_rows` rows as they are read: each value to the digits that it supports, then its interval.
[[nodiscard]] std::vector<std::vector<std::string>> cells_of(const Table& table, std::size_t most_rows);

[[nodiscard]] bool has_intervals(const Table& table);

/// A `tabular` of those cells that needs no package.
[[nodiscard]] std::string latex_of(const Table& table);
/// The same for plain text. The first `text_columns` are set left, and the rest as numbers. A `note` stands
/// below.
[[nodiscard]] std::string latex_of(const std::vector<std::string>& headings,
                                   const std::vector<std::vector<std::string>>& rows,
                                   std::size_t text_columns, std::string_view note = "");

/// Every digit. A column with intervals is followed by their two ends. NaN is an empty cell.
[[nodiscard]] std::string csv_of(const Table& table);

}  // namespace mixwell::report
