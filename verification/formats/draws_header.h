#pragma once

#include <optional>
#include <string>
#include <vector>

#include "verification/formats/delimited.h"

namespace mixwell {

/// Where the draws begin in a table, and what their columns are called.
struct Header {
  std::vector<std::string> names;
  std::optional<Line> line;  // none if the names are made up
  std::size_t first_row = 0;
  std::vector<std::string> notes;
};

/// Looks past titles, and takes names from a comment, as numpy.savetxt writes them, if there is no header.
[[nodiscard]] Header find_header(const Delimited& table);

/// Whether the table is one named column with decimal commas, which looks like two columns of integers.
[[nodiscard]] bool is_one_column_with_decimal_commas(const Delimited& table);

}  // namespace mixwell
