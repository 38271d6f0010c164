// Works out the separator and the decimal mark of a table.

#include <algorithm>

#include "mixwell/error.h"
#include "verification/formats/text/cells.h"
#include "verification/formats/text/delimited.h"

namespace mixwell {
namespace {

using Cells = std::vector<std::string>;

bool is_filled(const std::string& cell) { return !cell.empty(); }

/// Rows spread over the table. The last with each decimal mark join them, in case the rest hold integers.
std::vector<Line> sample_of(const std::vector<Line>& rows) {
  constexpr std::size_t wanted = 12;
  constexpr std::size_t longest = 4096;
  std::vector<Line> sample;
  const std::size_t stride = rows.size() / wanted + 1;
  for (std::size_t i = rows.size(); i >= stride; i -= stride) sample.push_back(rows[i - 1]);
  for (const char mark : {'.', ','}) {
    if (rows.empty() ||
        std::string_view(rows.front().text.begin(), rows.back().text.end()).find(mark) == nowhere)
      continue;
    const auto has_mark = [&](const Line& row) { return row.text.find(mark) != nowhere; };
    const auto row = std::find_if(rows.rbegin(), rows.rend(), has_mark);
    if (row == rows.rend()) continue;
    sample.push_back(*row);
    // The window must reach the mark in a long row.
    const std::size_t start = row->text.find_last_of(" \t;", row->text.find(mark));
    if (start != nowhere && start > longest / 2) sample.back().text.remove_prefix(start + 1);
  }
  for (Line& row : sample) {
    if (row.text.size() > longest) row.text = row.text.substr(0, row.text.find_first_of(" \t;,", longest));
  }
  return sample;
}

/// How well a dialect explains a sample.
struct Fit {
  Dialect dialect;
  std::size_t split_rows = 0;
  std::size_t other_cells = 0;  // that are not numbers
};

Fit fit(const std::vector<Line>& sample, Dialect dialect) {
  Fit result{dialect};
  for (const Line& row : sample) {
    const Cells cells = split_cells(row.text, dialect.separator);
    result.split_rows += std::ranges::count_if(cells, is_filled) > 1 ? 1 : 0;
    result.other_cells += std::ranges::count_if(cells, [&](const std::string& cell) {
      return is_filled(cell) && !to_number(cell, dialect.decimal_mark);
    });
  }
  return result;
}

Fit fit_either_mark(const std::vector<Line>& sample, char separator) {
  return std::ranges::min(fit(sample, {separator, '.'}), fit(sample, {separator, ','}), {},
                          &Fit::other_cells);
}

Dialect detect(const std::vector<Line>& sample) {
  const Fit blanks = fit_either_mark(sample, ' ');
  const auto splits = [&](const Fit& candidate) { return 2 * candidate.split_rows > sample.size(); };
  const auto lists_with = [&](std::string_view pair) {
    return 2 * static_cast<std::size_t>(std::ranges::count_if(
                   sample, [&](const Line& row) { return row.text.find(pair) != nowhere; })) >
           sample.size();
  };
  // A comma comes last because it may be a decimal mark.
  for (const char separator : {';', '\t', ','}) {
    const Fit candidate = fit_either_mark(sample, separator);
    if (!splits(candidate) || (separator == '\t' && lists_with(",\t"))) continue;
    const bool blanks_do_better = splits(blanks) && blanks.split_rows >= candidate.split_rows &&
                                  2 * blanks.other_cells < candidate.other_cells && !lists_with(", ");
    return blanks_do_better ? blanks.dialect : candidate.dialect;
  }
  return splits(blanks) ? blanks.dialect : fit_either_mark(sample, ',').dialect;
}

/// One column such as 0,35 reads just as well as two of whole numbers, but no whole number is written 035 or
/// -0.
bool is_column_of_decimal_commas(const std::vector<Line>& rows) {
  bool telling = false;
  for (const Line& row : rows) {
    const std::size_t comma = row.text.find(',');
    if (row.text.find_first_not_of("0123456789,+-eE ") != nowhere || comma != row.text.rfind(','))
      return false;
    if (comma == nowhere) continue;
    const std::string_view after = row.text.substr(comma + 1);
    if (after.empty() || after[0] < '0' || after[0] > '9') return false;
    telling =
        telling || row.text.starts_with("-0,") || (after[0] == '0' && after.size() > 1 && after[1] != ' ');
  }
  return telling;
}

/// Refuses a table in which a mark that is unusual for its separator may just as well group thousands.
void check_mark(const std::vector<Line>& rows, Dialect dialect) {
  if ((dialect.separator == ';') == (dialect.decimal_mark == ',')) return;
  std::optional<std::pair<std::size_t, std::string>> doubt;
  for (const Line& row : rows) {
    if (row.text.find(dialect.decimal_mark) == nowhere) continue;
    for (const std::string& cell : split_cells(row.text, dialect.separator)) {
      const std::size_t mark = cell.find(dialect.decimal_mark);
      if (mark == nowhere || !to_number(cell, dialect.decimal_mark)) continue;
      const std::size_t lead = cell.find_first_not_of("+-0");
      if (lead == mark || mark - lead > 3 || cell.size() - mark != 4) return;
      if (!doubt) doubt = {row.number, cell};
    }
  }
  if (doubt) {
    fail(
        "line {}: in {}, the '{}' may mark decimals or thousands; save the file with commas between cells, "
        "decimal points and no thousands marks",
        doubt->first, excerpt(doubt->second), dialect.decimal_mark);
  }
}

}  // namespace

Dialect dialect_of(const std::vector<Line>& rows) {
  Dialect dialect = detect(sample_of(rows));
  if (dialect.separator == ',' && is_column_of_decimal_commas(rows)) dialect = {';', ','};
  check_mark(rows, dialect);
  return dialect;
}

}  // namespace mixwell
