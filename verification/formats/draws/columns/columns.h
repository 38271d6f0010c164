#pragma once

// The columns and the words in a table of draws.

#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "verification/formats/draws/columns/column.h"

namespace mixwell {

/// `from_stan` says that comments have shown the file to be Stan's, where only names in `__` are special.
[[nodiscard]] std::vector<Column> columns_named(const std::vector<std::string>& header, bool from_stan);

/// The items of a Python tuple of strings and numbers.
[[nodiscard]] std::vector<std::string> items_of(std::string_view tuple);

[[nodiscard]] inline bool is_whole(double value) { return value == std::floor(value); }

/// A missing value (NA, an empty cell) as NaN, true as 1 and false as 0.
[[nodiscard]] std::optional<double> word_value(std::string_view cell);

}  // namespace mixwell
