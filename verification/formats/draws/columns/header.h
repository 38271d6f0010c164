#pragma once

#include <optional>
#include <string>
#include <vector>

#include "verification/formats/text/delimited.h"

namespace mixwell {

/// Where the draws begin in a table, and what their columns are called.
struct Header {
  std::vector<std::string> names;
  bool made_up = false;
  std::optional<Line> line;  // that has the names
  std::size_t first_row = 0;
  std::vector<std::string> notes;
};

/// Looks past titles, and takes names from a comment, as numpy.savetxt writes them, if there is no header.
/// With `numbers_may_name`, a first row such as 0,1,2 is a header.
[[nodiscard]] Header find_header(const Delimited& table, bool numbers_may_name);

/// Whether the table is one named column with decimal commas, which looks like two columns of integers.
[[nodiscard]] bool is_one_column_with_decimal_commas(const Delimited& table);

}  // namespace mixwell
