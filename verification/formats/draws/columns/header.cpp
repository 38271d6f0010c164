#include "verification/formats/draws/columns/header.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "mixwell/error.h"
#include "verification/formats/draws/columns/columns.h"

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

/// Whether the rows from `first` on begin with labels: text, or numbers that count.
bool has_row_labels(const Delimited& table, std::size_t first) {
  const std::vector<Line>& rows = table.rows();
  std::vector<double> numbers;
  for (const Line& row : std::span(rows).subspan(first, std::min<std::size_t>(rows.size() - first, 10))) {
    const std::string cell = table.cells(row).front();
    const std::optional<double> number = table.number(cell);
    if (number ? row.text.starts_with('"') && !row.text.ends_with('"') : !word_value(cell)) return true;
    numbers.push_back(number.value_or(NAN));
  }
  return numbers.size() > 2 && std::ranges::all_of(numbers, is_whole) &&
         std::ranges::adjacent_find(numbers, std::greater_equal()) == numbers.end();
}

/// Whether the numbers in row `r` name the columns, as pandas calls those of a bare array 0, 1, 2 and so on.
bool is_header_of_numbers(const Delimited& table, std::size_t r, const Makeup& typical) {
  const std::vector<Line>& rows = table.rows();
  if (r + 1 >= rows.size()) return false;
  const Cells cells = table.filled_cells(rows[r]);
  const auto first =
      std::ranges::find_if(cells, [&](const std::string& cell) { return table.number(cell).has_value(); });
  if (first == cells.end()) return false;
  // Its form may set it apart: it has nothing above the labels of the rows, or it alone is in quotes.
  if ((cells.front().empty() || cells.size() + 1 == typical.width) && has_row_labels(table, r + 1))
    return true;
  if (rows[r].text.ends_with('"') && !rows[r + 1].text.ends_with('"')) return true;

  bool from_zero = true;
  for (auto cell = first; cell != cells.end(); ++cell) {
    if (cell->empty() || cell->find_first_not_of("0123456789") != std::string::npos) return false;
    if (cell != first && table.number(*cell) <= table.number(cell[-1])) return false;
    from_zero = from_zero && *cell == fmt::to_string(cell - first);
  }
  const auto count = static_cast<std::size_t>(cells.end() - first);
  constexpr std::size_t fewest_rows = 10;
  if (rows.size() < fewest_rows) return from_zero && count > 1 && typical.fractions > 0;
  if (!from_zero) return count > 1 && typical.fractions >= count;
  // Among whole numbers, a short row is a draw if its like comes again.
  const auto below = std::span(rows).subspan(r + 1);
  return typical.fractions > 0 || count > 2 ||
         std::ranges::find(below, rows[r].text, &Line::text) == below.end();
}

void index_repeated_names(Cells& names, const std::vector<Cells>& levels) {
  std::unordered_map<std::string, std::size_t> uses;
  for (const std::string& name : names) ++uses[name];
  for (std::size_t c = 0; c < names.size(); ++c) {
    Cells indices;
    for (const Cells& level : levels) {
      if (!level[c].empty()) indices.push_back((level[0] == "chain" ? "chain " : "") + level[c]);
    }
    if (uses[names[c]] > 1 && !indices.empty()) names[c] += fmt::format("[{}]", fmt::join(indices, ","));
  }
}

/// pandas gives each level of the columns' names a row, and perhaps one more to the names of the index.
/// Returns the number of further rows that went into `names`, the first of which is row `at`.
std::size_t join_levels(const Delimited& table, std::size_t at, Cells& names) {
  const std::vector<Line>& rows = table.rows();
  constexpr std::size_t most_levels = 6;
  const auto is_label = [&](const std::string& cell) { return !cell.empty() && !table.number(cell); };
  std::vector<Cells> levels;
  Cells index;
  for (std::size_t r = at + 1; r + 1 < rows.size() && r <= at + most_levels && index.empty(); ++r) {
    Cells cells = table.cells(rows[r]);
    if (cells.size() != names.size() || table.number(cells[0]) || cells[0].starts_with('(')) break;
    const Cells filled = table.filled_cells(rows[r]);
    if (filled.size() < cells.size() && std::ranges::all_of(filled, is_label)) {
      index = filled;
    } else {
      levels.push_back(std::move(cells));
    }
  }
  const bool unnamed_index =
      names[0].empty() && std::ranges::all_of(levels, [](const Cells& level) { return level[0].empty(); });
  if ((index.empty() && !unnamed_index) || levels.empty()) return 0;
  const std::size_t further = levels.size() + (index.empty() ? 0 : 1);
  if (!has_row_labels(table, at + further + 1) && index.empty()) return 0;
  index_repeated_names(names, levels);
  std::ranges::copy(index, names.begin());
  return further;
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

/// The names in a comment, if it has one for each column. numpy.savetxt writes it as it was typed, so its
/// separator need not be the table's.
Cells names_in_comment(const Delimited& table, const Line& comment, std::size_t width) {
  const bool has_commas = comment.text.find(", ") != std::string_view::npos;
  for (const char separator :
       {has_commas ? ',' : table.dialect().separator, table.dialect().separator, ',', ' '}) {
    const Delimited line("", "", Dialect{separator, table.dialect().decimal_mark});
    const Makeup makeup = makeup_of(line, comment);
    if (makeup.width == width && makeup.texts + 1 >= width && makeup.texts > 0 && makeup.values == 0)
      return names_in(line, comment);
  }
  return {};
}

void name_from_comment(const Delimited& table, const Makeup& typical, Header& header) {
  const auto& comments = table.comments();
  const auto after =
      std::ranges::lower_bound(comments, table.rows()[header.first_row].number, {}, &Line::number);
  if (after == comments.begin()) return;
  const Line& comment = *std::prev(after);
  Cells names = names_in_comment(table, comment, typical.width);
  if (names.empty()) {
    header.notes.push_back(
        fmt::format("the comment on line {} does not name its {} columns, so they were numbered",
                    comment.number, typical.width));
    return;
  }
  // The mark belongs to the first name if that is in quotes, or if others begin with it too.
  const bool quoted = std::ranges::count(comment.text, '"') % 2 == 1;
  if (!comment.text.starts_with(' ') &&
      (quoted || std::ranges::any_of(names, [](const std::string& name) { return name.starts_with('#'); }))) {
    names[0] = fmt::format("#{}", names[0].substr(0, names[0].find('"')));
  }
  header = {.names = std::move(names), .line = comment, .first_row = header.first_row};
}

/// Takes the names from row `at`, and from those below it that continue them.
void name_from_row(const Delimited& table, std::size_t at, const Makeup& typical, Header& header) {
  const std::vector<Line>& rows = table.rows();
  if (at + 1 == rows.size()) fail("line {}: no draws follow the header", rows[at].number);
  header = {.names = names_in(table, rows[at]), .line = rows[at]};
  // MATLAB's comment.
  if (header.names[0] == "%" && header.names.size() > typical.width) header.names.erase(header.names.begin());
  header.first_row = at + 1 + join_levels(table, at, header.names);
  // R's write.table gives its column of row names no heading.
  if (header.names.size() + 1 == typical.width && has_row_labels(table, header.first_row))
    header.names.insert(header.names.begin(), "");
}

}  // namespace

Header find_header(const Delimited& table, bool numbers_may_name) {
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
  const std::optional<std::size_t> at = header_among(above, typical);
  const std::size_t titles = at.value_or(
      std::ranges::find_if(above, [](const Makeup& row) { return row.values > 0; }) - above.begin());
  if (at) {
    name_from_row(table, *at, typical, header);
  } else {
    header = {.names = made_up_names(typical.width), .made_up = true, .first_row = titles};
    name_from_comment(table, typical, header);
  }
  if (header.made_up && numbers_may_name && is_header_of_numbers(table, titles, typical)) {
    name_from_row(table, titles, typical, header);
    header.notes.push_back(
        fmt::format("took the numbers on line {} as the names of the columns", rows[titles].number));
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
