// Undoes what printing a matrix adds to it: brackets, labels of places, and wrapping at the terminal's edge.

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cctype>
#include <deque>
#include <set>

#include "mixwell/error.h"
#include "verification/formats/chains/entries.h"
#include "verification/formats/text/cells.h"

namespace mixwell {
namespace {

using Rows = std::span<const Line>;
using Storage = std::deque<std::string>;
constexpr std::string_view padding = " \t";

std::string_view unindented(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(padding), text.size()));
}
std::string_view first_word(const Line& row) {
  const std::string_view text = unindented(row.text);
  return text.substr(0, text.find_first_of(padding));
}
std::string_view after_first_word(const Line& row) {
  return unindented(row.text).substr(first_word(row).size());
}
bool has_only(std::string_view text, std::string_view letters) {
  return text.find_first_not_of(letters) == nowhere;
}

/// R's [1,] and [,1].
bool has_row_label(const Line& row) {
  const std::string_view word = first_word(row);
  return word.starts_with('[') && word.ends_with(",]") && has_only(word, "[0123456789,]");
}
bool is_column_labels(const Line& row) { return first_word(row).starts_with("[,"); }

bool may_precede_brackets(unsigned char c) {
  return std::isalnum(c) != 0 || std::string_view("_. \t=(").find(static_cast<char>(c)) != nowhere;
}

char blank_for_comma(char letter) { return letter == ',' ? ' ' : letter; }

/// The rows of [[1, 2], [3, 4]] or [1 2; 3 4], perhaps as in P = array(...). Empty for any other text.
std::vector<Line> rows_in_brackets(Rows lines, Storage& storage) {
  const std::size_t opening = lines[0].text.find('[');
  if (opening == nowhere || !std::ranges::all_of(lines[0].text.substr(0, opening), may_precede_brackets))
    return {};
  std::vector<Line> rows;
  std::string row;
  int depth = 0;
  for (const Line& line : lines) {
    const auto end_row = [&] {
      if (!has_only(row, padding)) rows.push_back({storage.emplace_back(row), line.number});
      row.clear();
    };
    for (std::size_t i = depth == 0 ? opening : 0; i < line.text.size(); ++i) {
      const char letter = line.text[i];
      if (std::string_view("[];, \t0123456789.eE+-/").find(letter) == nowhere) return {};
      depth += static_cast<int>(letter == '[') - static_cast<int>(letter == ']');
      if (letter == '[' || letter == ']' || letter == ';') {
        end_row();
      } else {
        row += blank_for_comma(letter);
      }
      if (depth == 0)
        return &line == &lines.back() && line.text.find('[', i) == nowhere ? rows : std::vector<Line>();
    }
    row += ' ';
    if (depth == 1) end_row();
  }
  return {};
}

void refuse_if_abridged(const Delimited& table) {
  constexpr std::size_t longest_abridged = 100;  // pandas shows 60 rows at most
  const Rows rows = table.rows();
  const auto is_ellipsis = [](const Line& row) {
    return has_only(row.text, ". \t") && row.text.find("...") != nowhere;
  };
  const auto has_ellipsis = [](const Line& row) { return row.text.find(" ... ") != nowhere; };
  const bool abridged = unindented(rows.back().text).starts_with("[ reached") ||
                        (rows.size() < longest_abridged &&
                         (std::ranges::any_of(rows, is_ellipsis) ||
                          (rows.size() > 2 && std::ranges::all_of(rows.first(3), has_ellipsis))));
  if (abridged) fail("this printout leaves entries out; save them all, as with to_csv, savetxt or write.csv");
}

/// SciPy prints an entry of a sparse matrix as "  (0, 1)", a tab and its value, and only some of many.
void refuse_printout_of_scipy(const Line& row) {
  const std::size_t end = row.text.find(")\t");
  if (row.text.starts_with("  (") && end != nowhere && has_only(row.text.substr(0, end), " (,0123456789") &&
      plain_number(row.text.substr(end + 2)))
    fail(
        "SciPy's printout of a sparse matrix is not read, as it may leave entries out; save it with "
        "scipy.io.mmwrite");
}

/// The number of lines in each of the blocks that a wide table was cut into, or 0 if it was not. A block has
/// a line or two of header, and then the rows, each after its name.
std::size_t block_height(const Delimited& table) {
  constexpr std::size_t widest = 400;
  constexpr std::size_t tallest = 1000;
  const Rows rows = table.rows();
  if (rows.back().text.size() > widest) return 0;
  const auto from_end = [&](std::size_t i) { return rows[rows.size() - 1 - i]; };
  CellViews views;
  const std::size_t width = table.cells(rows.back(), views).size();
  std::set<std::string_view> names;
  while (names.size() < std::min(rows.size() / 2, tallest) &&
         table.cells(from_end(names.size()), views).size() == width) {
    if (!names.insert(first_word(from_end(names.size()))).second) return 0;
  }
  for (const std::size_t height : {names.size() + 1, names.size() + 2}) {
    bool repeats = names.size() > 1 && 2 * height <= rows.size();
    for (std::size_t i = 0; repeats && i < names.size(); ++i)
      repeats = first_word(from_end(i)) == first_word(from_end(i + height));
    if (repeats) return height;
  }
  return 0;
}

/// Puts the blocks side by side, with one copy of the names.
std::vector<Line> unwrapped(Rows rows, std::size_t height, Storage& storage) {
  const auto last_name_at = [&](std::size_t block) { return first_word(rows[block + height - 1]); };
  std::size_t first = rows.size() - height;
  while (first >= height && last_name_at(first - height) == last_name_at(first)) first -= height;
  std::vector<Line> joined(rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(first));
  for (std::size_t line = first; line < first + height; ++line) {
    std::string& text = storage.emplace_back();
    for (std::size_t i = line; i < rows.size(); i += height) {
      const bool repeats_name = i > line && first_word(rows[i]) == first_word(rows[line]);
      text += repeats_name ? after_first_word(rows[i]) : rows[i].text;
      text.erase(text.find_last_not_of(" \\") + 1);  // pandas marks a line that goes on
      text += ' ';
    }
    joined.push_back({text, rows[line].number});
  }
  return joined;
}

std::vector<Line> without_labels_of_r(Rows rows, Storage& storage) {
  const auto is_sparse_title = [](const Line& row) {
    return row.text.find(" sparse Matrix of class ") != nowhere;
  };
  const bool sparse = is_sparse_title(rows[0]);
  std::vector<Line> plain;
  for (Line row : rows.subspan(sparse ? 1 : 0)) {
    if (is_column_labels(row)) {
      plain.clear();  // of titles
      continue;
    }
    if (has_row_label(row)) row.text = after_first_word(row);
    if (sparse) {
      std::string& text = storage.emplace_back(std::string(row.text) + ' ');
      while (text.find(" . ") != nowhere) boost::replace_all(text, " . ", " 0 ");
      row.text = text;
    }
    plain.push_back(row);
  }
  return plain;
}

void rewrite_rows(Delimited& table, Storage& storage) {
  const Rows given = table.rows();
  const bool from_r = has_row_label(given.back()) || first_word(given[0]) == "[,1]" ||
                      (given.size() > 1 && first_word(given[1]) == "[,1]") ||
                      given[0].text.find(" sparse Matrix of class ") != nowhere;
  refuse_if_abridged(table);
  refuse_printout_of_scipy(given.back());
  if (from_r) {
    table.replace_rows(table.rows(), blanks);
  } else if (std::vector<Line> rows = rows_in_brackets(given, storage); !rows.empty()) {
    return table.replace_rows(std::move(rows), blanks);
  }
  if (table.dialect().separator != ' ') return;
  if (const std::size_t height = block_height(table); height > 0)
    table.replace_rows(unwrapped(table.rows(), height, storage), table.dialect());
  if (from_r) return table.replace_rows(without_labels_of_r(table.rows(), storage), blanks);
  // pandas gives the name of its index a line of its own.
  const Rows rows = table.rows();
  if (rows.size() > 3 && table.filled_cells(rows[1]).size() == 1 && table.filled_cells(rows[0]).size() > 1 &&
      !table.number(first_word(rows[1])) && table.filled_cells(rows.back()).size() + 1 == rows.size()) {
    std::vector<Line> others = table.rows();
    others.erase(others.begin() + 1);
    table.replace_rows(std::move(others), table.dialect());
  }
}

}  // namespace

void undo_printing(Delimited& table, std::string& text) {
  Storage storage;
  rewrite_rows(table, storage);
  if (storage.empty()) return;
  std::vector<Line> rows = table.rows();
  for (const Line& row : rows) (text += row.text) += '\n';
  std::size_t start = 0;
  for (Line& row : rows) {
    row.text = std::string_view(text).substr(start, row.text.size());
    start += row.text.size() + 1;
  }
  table.replace_rows(std::move(rows), table.dialect());
}

}  // namespace mixwell
