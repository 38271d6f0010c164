#pragma once

// Tables and paragraphs for a terminal of 80 columns or more.

#include <string>
#include <vector>

namespace mixwell::report {

using TextRow = std::vector<std::string>;
/// Rows of one length, of any text. Headings, if there are any, are the first.
using TextTable = std::vector<TextRow>;

/// Indented, with every column set to the left.
[[nodiscard]] std::string aligned_words(const TextTable& table);

/// Under headings: a column of names, and then numbers. To fit, it gives up wide gaps, then decimal points in
/// line, and at last the middles of long names.
[[nodiscard]] std::string aligned_numbers(TextTable table);

/// Its lines after the first are indented.
[[nodiscard]] std::string wrapped(const std::string& paragraph);

}  // namespace mixwell::report
