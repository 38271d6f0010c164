#include "verification/formats/draws_table.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

#include "mixwell/error.h"
#include "verification/formats/delimited.h"
#include "verification/formats/draws_chains.h"
#include "verification/formats/draws_columns.h"
#include "verification/formats/draws_header.h"
#include "verification/formats/stan_csv.h"

namespace mixwell {
namespace {

using Role = Column::Role;
using Rows = std::span<const Line>;

/// Reads rows of numbers into columns.
class RowReader {
 public:
  RowReader(const Delimited& table, std::vector<Column>& columns, const Line& first_row)
      : table_(table), columns_(columns), holds_labels_(columns.size()) {
    const std::vector<std::string> cells = table.cells(first_row);
    for (std::size_t c = 0; c < std::min(cells.size(), columns.size()); ++c) {
      const Role role = columns[c].role;
      holds_labels_[c] = (role == Role::chain || role == Role::row_label) && !table.number(cells[c]);
    }
  }

  void read(Rows rows) {
    // Every cell takes a byte at least, so this also stops a wide header from claiming all memory.
    std::vector<double> scratch;
    for (const Line& row : rows) {
      if (row.text.size() + 1 < columns_.size()) read_row(row, scratch);
    }
    tbb::parallel_for(std::size_t{0}, columns_.size(),
                      [&](std::size_t c) { columns_[c].values.resize(rows.size()); });

    constexpr std::size_t cells_a_block = 1U << 15U;
    const std::size_t block = std::max<std::size_t>(cells_a_block / columns_.size(), 8);
    // The first fault is the one reported, whichever thread meets which.
    std::vector<std::string> faults((rows.size() + block - 1) / block);
    tbb::parallel_for(std::size_t{0}, faults.size(), [&](std::size_t b) {
      try {
        read_block(rows.subspan(b * block, std::min(block, rows.size() - b * block)), b * block);
      } catch (const Error& error) {
        faults[b] = error.what();
      }
    });
    for (const std::string& fault : faults) {
      if (!fault.empty()) throw Error(fault);
    }
  }

 private:
  /// Gathers the rows first, so that each column is written in whole cache lines.
  void read_block(Rows rows, std::size_t first) const {
    const std::size_t width = columns_.size();
    std::vector<double> values;
    std::vector<double> block;
    block.reserve(rows.size() * width);
    for (const Line& row : rows) {
      read_row(row, values);
      block.insert(block.end(), values.begin(), values.end());
    }
    for (std::size_t c = 0; c < width; ++c) {
      for (std::size_t r = 0; r < rows.size(); ++r) columns_[c].values[first + r] = block[r * width + c];
    }
  }

  void read_row(const Line& row, std::vector<double>& values) const {
    const std::size_t width = columns_.size();
    if (table_.numbers(row, values, word_value) && values.size() == width) return;
    std::vector<std::string> cells = table_.cells(row);
    while (cells.size() > width && cells.back().empty()) cells.pop_back();
    if (cells.size() != width) {
      fail("line {}: it has {} cells where the table has {} columns; {}", row.number, cells.size(), width,
           cells.size() < width ? "it may be cut short, so let the run finish, or mend or delete the line"
                                : "look for a stray separator, or for a column with no name");
    }
    values.clear();
    for (std::size_t c = 0; c < width; ++c) {
      std::optional<double> value = holds_labels_[c] ? diagnostics::undefined : table_.number(cells[c]);
      if (!value) value = word_value(cells[c]);
      if (!value) {
        fail("line {}: {} in column {} ({}) is not a number; mend the cell, or delete its row or column",
             row.number, excerpt(cells[c]), c + 1, excerpt(columns_[c].name));
      }
      values.push_back(*value);
    }
  }

  const Delimited& table_;
  std::vector<Column>& columns_;
  std::vector<bool> holds_labels_;
};

/// A chain file of CODA has two columns, and the first counts the iterations once for each variable.
void refuse_coda_chain(const Header& header, const std::vector<Column>& columns) {
  if (header.line || columns.size() != 2) return;
  const std::vector<double>& counts = columns[0].values;
  const auto rise = std::ranges::adjacent_find(counts, std::greater_equal()) - counts.begin() + 1;
  constexpr std::ptrdiff_t shortest = 10;
  if (rise >= shortest && rise < std::ssize(counts) &&
      std::equal(counts.begin() + rise, counts.end(), counts.begin())) {
    fail("this looks like a CODA chain; give its index file too");
  }
}

/// One file's worth of a table: the comments above a header, and the rows below it.
struct Part {
  std::span<const Line> comments;
  std::size_t header_line;
  Rows rows;
  bool ends_unterminated;
};

Draws read_part(const Delimited& table, const Header& header, const Part& part) {
  if (part.rows.empty()) fail("line {}: no draws follow the header", part.header_line);
  const StanComments stan(part.comments, part.header_line);
  std::vector<Column> columns = at_place(fmt::format("line {}", part.header_line),
                                         [&] { return columns_named(header.names, stan.from_stan()); });
  const Rows rows = stan.from_stan() ? stan.kept(part.rows) : part.rows;
  RowReader(table, columns, rows.front()).read(rows);
  refuse_coda_chain(header, columns);
  const Line& last = rows.back();
  // Stan ends every line; other programs may leave the last one open.
  if (part.ends_unterminated && (stan.from_stan() || table.cells(last).at(columns.size() - 1).empty())) {
    fail("line {}: the last line is cut short; let the run finish, or delete the line", last.number);
  }

  Draws draws = gather_chains(table, rows, std::move(columns));
  draws.header_line = part.header_line;
  if (stan.from_stan()) stan.describe(draws, rows);
  if (rows.size() < part.rows.size()) {
    draws.settings.emplace_back("saved warm-up rows left out of each chain",
                                std::to_string(part.rows.size() - rows.size()));
  }
  if (part.ends_unterminated) {
    draws.notes.push_back(
        fmt::format("line {} has no line end; if the file was still being written, its last "
                    "number may be cut short",
                    last.number));
  }
  return draws;
}

/// Cuts the table where its header comes again, as it does after `cat`.
std::vector<Part> parts_of(const Delimited& table, const Header& header) {
  std::vector<Part> parts;
  Rows rows = Rows(table.rows()).subspan(header.first_row);
  std::span<const Line> comments = table.comments();
  std::size_t header_line = header.line ? header.line->number : rows.front().number;
  const bool can_repeat =
      header.line && header.line->text.find_first_not_of("0123456789,;\t ") != std::string_view::npos;
  while (true) {
    const auto next = can_repeat ? std::ranges::find(rows, header.line->text, &Line::text) : rows.end();
    auto comments_end = comments.end();
    if (next != rows.end()) {
      // The next file's comments begin with its first setting.
      const std::size_t last_line = next == rows.begin() ? header_line : std::prev(next)->number;
      comments_end = std::ranges::find_if(comments, [&](const Line& comment) {
        return comment.number > next->number ||
               (comment.number > last_line && comment.text.find('=') != std::string_view::npos);
      });
    }
    parts.push_back({{comments.begin(), comments_end}, header_line, {rows.begin(), next}, false});
    if (next == rows.end()) return parts;
    comments = {comments_end, comments.end()};
    header_line = next->number;
    rows = {std::next(next), rows.end()};
  }
}

}  // namespace

void read_table(std::string_view text, const std::function<void(Draws)>& use) {
  Delimited table(text);
  std::vector<std::string> notes;
  if (is_one_column_with_decimal_commas(table)) {
    table = Delimited(text, "#", Dialect{';', ','});
    notes.emplace_back("took its commas as decimal marks, since the header names one column");
  }
  const Header header = find_header(table);
  notes.insert(notes.end(), header.notes.begin(), header.notes.end());
  std::vector<Part> parts = parts_of(table, header);
  const std::string_view last = table.rows().back().text;
  parts.back().ends_unterminated = last.data() + last.size() == text.data() + text.size();
  if (parts.size() > 1) {
    notes.push_back(
        fmt::format("the header comes again at line {}, so it was read as {} files joined together",
                    parts[1].header_line, parts.size()));
  }
  for (const Part& part : parts) {
    Draws draws = read_part(table, header, part);
    draws.notes.insert(draws.notes.begin(), notes.begin(), notes.end());
    notes.clear();
    use(std::move(draws));
  }
}

}  // namespace mixwell
