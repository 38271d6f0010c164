#pragma once

// What Delimited rests on, and what dialect.cpp tries each dialect with.

#include <optional>
#include <string>
#include <vector>

#include "verification/formats/text/line.h"

namespace mixwell {

/// What a search of a text gives if it finds nothing.
constexpr std::size_t nowhere = std::string_view::npos;

[[nodiscard]] std::vector<std::string> split_cells(std::string_view row, char separator);
[[nodiscard]] std::optional<double> to_number(std::string_view cell, char decimal_mark);

/// The separator and the decimal mark of these rows. Fails where a mark may as well group thousands.
[[nodiscard]] Dialect dialect_of(const std::vector<Line>& rows);

}  // namespace mixwell
