#include "verification/formats/draws_header.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "mixwell/error.h"
#include "verification/formats/draws_columns.h"

namespace mixwell {
namespace {

using Cells = std::vector<std::string>;

/// Joins what an unquoted name, such as theta[1,2], was split into.
Cells names_in(const Delimited& table, const Line& row) {
  Cells names;
  std::ptrdiff_t open = 0;
  for (const std::string& cell : table.filled_cells(row)) {
    if (open > 0) {
      names.back() += table.dialect().separator + cell;
    } else {
      names.push_back(cell);
    }
    open = std::max<std::ptrdiff_t>(0, open + std::ranges::count(cell, '[') - std::ranges::count(cell, ']'));
  }
  return open == 0 ? names : table.filled_cells(row);
}

struct Makeup {
  std::size_t width = 0;  // up to the last filled cell
  std::size_t cells = 0;
  std::size_t values = 0;  // numbers and words for them
  std::size_t fractions = 0;
  std::size_t texts = 0;
  bool has_blank = false;
};

Makeup makeup_of(const Delimited& table, const Line& row) {
  Makeup makeup{.cells = table.cells(row).size()};
  for (const std::string& cell : names_in(table, row)) {
    ++makeup.width;
    if (cell.empty()) continue;
    const auto number = table.number(cell);
    ++(number || word_value(cell) ? makeup.values : makeup.texts);
    const bool damaged_number = cell.find_first_not_of("0123456789.,+-()%$ ") == std::string::npos &&
                                cell.find_first_of("0123456789") != std::string::npos;
    if (number ? std::isfinite(*number) && *number != std::floor(*number) : damaged_number)
      ++makeup.fractions;
    makeup.has_blank = makeup.has_blank || cell.find(' ') != std::string::npos;
  }
  return makeup;
}

/// What a row of draws looks like: the best of a few from the middle on, as one may be damaged.
Makeup typical_row(const Delimited& table) {
  const std::vector<Line>& rows = table.rows();
  std::vector<Makeup> sample;
  for (const std::size_t r : {rows.size() / 2, rows.size() * 3 / 4, rows.size() - 1}) {
    sample.push_back(makeup_of(table, rows[r]));
  }
  return std::ranges::max(sample, {}, &Makeup::values);
}

/// pandas calls the columns of a bare array 0, 1, 2 and so on.
bool counts_columns(const Cells& cells) {
  const std::size_t first = cells.front().empty() ? 1 : 0;
  for (std::size_t c = first; c < cells.size(); ++c) {
    if (cells[c] != fmt::to_string(c - first)) return false;
  }
  return cells.size() > 1;
}

Cells made_up_names(std::size_t count) {
  if (count == 1) return {"x"};
  Cells names;
  for (std::size_t c = 1; c <= count; ++c) names.push_back(fmt::format("x[{}]", c));
  return names;
}

/// The header among the rows above the draws, whose `makeups` these are.
std::optional<std::size_t> header_among(const std::vector<Makeup>& makeups, const Makeup& typical) {
  const auto named = [](const Makeup& row) { return row.texts > 0 && row.fractions == 0; };
  // The first row that fits is the header, so that a second, of units or of damaged draws, is refused. But a
  // row with a number in it, or with several words over one column, may be a title.
  std::optional<std::size_t> found;
  for (std::size_t r = 0; r < makeups.size(); ++r) {
    const Makeup& row = makeups[r];
    const bool fits = row.width >= typical.width && row.width <= typical.cells &&
                      row.texts + row.values + 1 >= typical.width;
    const bool settled =
        found && makeups[*found].values == 0 && (typical.width > 1 || !makeups[*found].has_blank);
    if (named(row) && fits && !settled) found = r;
  }
  if (found || makeups.empty()) return found;
  // A header of the wrong width must not pass for a title.
  const bool is_title = makeups.back().width == 1 && typical.width > 2;
  return named(makeups.back()) && !is_title ? std::optional(makeups.size() - 1) : std::nullopt;
}

void name_from_comment(const Delimited& table, const Makeup& typical, Header& header) {
  const auto& comments = table.comments();
  const auto after =
      std::ranges::lower_bound(comments, table.rows()[header.first_row].number, {}, &Line::number);
  if (after == comments.begin()) return;
  const Line& comment = *std::prev(after);
  if (const Makeup makeup = makeup_of(table, comment);
      makeup.width == typical.width && makeup.texts == makeup.width) {
    header.names = names_in(table, comment);
    header.line = comment;
  }
}

}  // namespace

Header find_header(const Delimited& table) {
  const std::vector<Line>& rows = table.rows();
  if (rows.empty()) fail("it holds no draws; check that the sampler wrote any");
  const Makeup typical = typical_row(table);
  if (typical.values == 0) {
    fail(
        "line {}: there are no draws, only text such as {}; give a table of numbers with a column a variable",
        rows.back().number, excerpt(rows.back().text));
  }
  std::vector<Makeup> above;
  for (const Line& row : rows) {
    const Makeup makeup = makeup_of(table, row);
    if (makeup.texts <= typical.texts && 2 * makeup.values > typical.values) break;
    above.push_back(makeup);
  }

  Header header;
  std::optional<std::size_t> at = header_among(above, typical);
  if (!at && typical.fractions > 0 && counts_columns(table.cells(rows[above.size()]))) {
    at = above.size();
    header.notes.push_back(
        fmt::format("took the numbers on line {} as the names of the columns", rows[*at].number));
  }
  std::size_t titles = 0;
  if (at) {
    header.names = names_in(table, rows[*at]);
    header.line = rows[*at];
    header.first_row = *at + 1;
    titles = *at;
    if (header.first_row == rows.size()) fail("line {}: no draws follow the header", rows[*at].number);
    // R's write.table gives its column of row names no heading.
    const Line& first = rows[header.first_row];
    if (header.names.size() + 1 == typical.width && first.text.starts_with('"') &&
        !first.text.ends_with('"')) {
      header.names.insert(header.names.begin(), "");
    }
  } else {
    titles = std::ranges::find_if(above, [](const Makeup& row) { return row.values > 0; }) - above.begin();
    header.first_row = titles;
    header.names = made_up_names(typical.width);
    name_from_comment(table, typical, header);
  }
  if (titles > 0) {
    const std::string lines = titles == 1
                                  ? fmt::format("line {}", rows[0].number)
                                  : fmt::format("lines {} to {}", rows[0].number, rows[titles - 1].number);
    header.notes.push_back(fmt::format("took {} as a title: {}", lines, excerpt(rows[0].text)));
  }
  return header;
}

bool is_one_column_with_decimal_commas(const Delimited& table) {
  const std::vector<Line>& rows = table.rows();
  if (table.dialect().separator != ',' || rows.size() < 2) return false;
  const auto is_number = [](const Line& row) {
    return row.text.find_first_not_of("0123456789,+-eE") == std::string_view::npos &&
           std::ranges::count(row.text, ',') <= 1 && row.text.find(",-") == std::string_view::npos;
  };
  if (!is_number(rows.back())) return false;
  const auto first = std::ranges::find_if(rows, is_number);
  return first != rows.begin() && table.cells(*std::prev(first)).size() == 1 &&
         std::any_of(first, rows.end(),
                     [](const Line& row) { return row.text.find(',') != std::string_view::npos; });
}

}  // namespace mixwell
