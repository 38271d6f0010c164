#include "verification/formats/draws/columns/printed.h"

#include <fmt/format.h>

#include <algorithm>

#include "mixwell/error.h"
#include "verification/formats/draws/columns/columns.h"

namespace mixwell {
namespace {

using Rows = std::span<const Line>;
using PrintedCells = std::span<const std::string_view>;

constexpr std::size_t most_titles = 12;

std::string_view without_leading_spaces(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(' '), text.size()));
}

std::optional<double> value_of(const Delimited& table, std::string_view cell) {
  const std::optional<double> number = table.number(cell);
  return number ? number : word_value(cell);
}

/// What R prints round the values: the labels of a list, attributes, and coda's account of a chain.
bool is_frame(const Line& row) {
  const std::string_view text = without_leading_spaces(row.text);
  if (text.starts_with("[ reached ")) {
    fail("line {}: R left out the rest of the draws here; save them with write.csv", row.number);
  }
  if (text.starts_with(", , ")) {
    fail(
        "line {}: the slices of a printed array may be chains or variables; save a table with a column "
        "called chain",
        row.number);
  }
  return text.starts_with("[1] \"") ||
         std::ranges::any_of(
             std::initializer_list<std::string_view>{"[[", "$", "attr(", "Markov Chain ",
                                                     "Start = ", "End = ", "Thinning interval = "},
             [&](std::string_view start) { return text.starts_with(start); });
}

bool is_heading(const Delimited& table, PrintedCells cells) {
  return std::ranges::none_of(cells, [&](std::string_view cell) { return table.number(cell).has_value(); });
}

/// The place of the first heading: a row of names that has no cell above the labels of the rows.
std::optional<std::size_t> first_heading(const Delimited& table) {
  const Rows rows = table.rows();
  CellViews upper;
  CellViews lower;
  for (std::size_t r = 0; r + 1 < rows.size() && r < most_titles; ++r) {
    if (!rows[r].text.starts_with(' ')) continue;
    const PrintedCells names = table.cells(rows[r], upper);
    const PrintedCells cells = table.cells(rows[r + 1], lower);
    if (cells.size() == names.size() + 1 && is_heading(table, names) && !is_heading(table, cells.subspan(1)))
      return r;
  }
  return std::nullopt;
}

Block block_under(const Delimited& table, const Line& heading) {
  Block block{.names = {""}};
  for (const std::string& name : table.cells(heading)) {
    // A matrix with no names has [,1], [,2] and so on.
    block.names.push_back(name.starts_with("[,") ? "x[" + name.substr(2) : name);
  }
  return block;
}

/// Each block has the labels of the first.
void check_labels(const Delimited& table, const Block& first, const Block& block) {
  CellViews upper;
  CellViews lower;
  for (std::size_t r = 0; r < std::max(first.rows.size(), block.rows.size()); ++r) {
    if (r >= first.rows.size() || r >= block.rows.size() ||
        table.cell(first.rows[r], 0, upper) != table.cell(block.rows[r], 0, lower)) {
      fail(
          "line {}: these columns do not have the rows of those that begin on line {}; save the draws with "
          "write.csv",
          block.rows[std::min(r, block.rows.size() - 1)].number, first.rows.front().number);
    }
  }
}

}  // namespace

bool has_printed_labels(std::string_view text) {
  const Delimited top(text.substr(0, 4096), "#", Dialect{' ', '.'});
  return std::ranges::any_of(Rows(top.rows()).first(std::min(most_titles, top.rows().size())),
                             [](const Line& row) {
                               const std::string_view start = without_leading_spaces(row.text);
                               return start.starts_with("[1,] ") || start.starts_with("[1] ");
                             });
}

std::vector<std::vector<double>> printed_vectors(const Delimited& table) {
  std::vector<std::vector<double>> vectors;
  CellViews views;
  for (const Line& row : table.rows()) {
    if (is_frame(row)) continue;
    const PrintedCells cells = table.cells(row, views);
    if (cells.empty()) continue;
    if (cells[0] == "[1]") vectors.emplace_back();
    if (vectors.empty()) {
      if (&row - table.rows().data() > static_cast<std::ptrdiff_t>(most_titles)) break;
      continue;
    }
    std::vector<double>& values = vectors.back();
    if (const std::string label = fmt::format("[{}]", values.size() + 1); cells[0] != label) {
      fail("line {}: the printed vector should go on with {}, not {}; save the draws with write.csv",
           row.number, label, excerpt(cells[0]));
    }
    for (const std::string_view cell : cells.subspan(1)) {
      const std::optional<double> value = value_of(table, cell);
      if (!value) fail("line {}: {} is not a number; mend it", row.number, excerpt(cell));
      values.push_back(*value);
    }
    if (values.empty()) fail("line {}: no draws follow its label", row.number);
  }
  return vectors;
}

std::vector<std::vector<Block>> printed_tables(const Delimited& table) {
  const std::optional<std::size_t> start =
      table.dialect().separator == ' ' ? first_heading(table) : std::nullopt;
  if (!start) return {};
  const Rows rows = table.rows();
  if (!table.comments().empty() && table.comments().back().number > rows.back().number &&
      table.comments().back().text.find(" more ") != std::string_view::npos) {
    fail("line {}: R left out the rest of the draws here; save them with write.csv",
         table.comments().back().number);
  }
  std::vector<std::vector<Block>> tables;
  CellViews views;
  const std::string first_label(table.cell(rows[*start + 1], 0, views));
  const auto heads_a_block = [&](std::size_t r) {
    return r + 1 < rows.size() && without_leading_spaces(rows[r + 1].text).starts_with(first_label + ' ') &&
           is_heading(table, table.cells(rows[r], views));
  };
  for (std::size_t r = *start; r < rows.size();) {
    if (is_frame(rows[r])) {
      ++r;
      continue;
    }
    if (r != *start && !heads_a_block(r)) {
      fail("line {}: {} is no part of a printed table; save the draws with write.csv", rows[r].number,
           excerpt(rows[r].text));
    }
    Block block = block_under(table, rows[r]);
    const std::size_t first = ++r;
    for (++r; r < rows.size() && !is_frame(rows[r]) && !heads_a_block(r);) ++r;
    block.rows = rows.subspan(first, r - first);
    if (tables.empty() || block.names.at(1) == tables.front().front().names.at(1)) tables.emplace_back();
    if (!tables.back().empty()) check_labels(table, tables.back().front(), block);
    tables.back().push_back(std::move(block));
  }
  return tables;
}

}  // namespace mixwell
