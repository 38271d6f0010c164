#include "verification/formats/draws_table.h"

#include <algorithm>

#include "mixwell/error.h"
#include "verification/formats/delimited.h"
#include "verification/formats/draws_chains.h"
#include "verification/formats/draws_columns.h"
#include "verification/formats/draws_header.h"
#include "verification/formats/draws_rows.h"
#include "verification/formats/stan_csv.h"

namespace mixwell {
namespace {

using Rows = std::span<const Line>;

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
  const bool from_stan = stan.from_stan(header.names);
  std::vector<Column> columns = at_place(fmt::format("line {}", part.header_line),
                                         [&] { return columns_named(header.names, from_stan); });
  const Rows rows = from_stan ? stan.kept(part.rows) : part.rows;
  read_rows(table, rows, columns);
  refuse_coda_chain(header, columns);
  const Line& last = rows.back();
  // Stan ends every line; other programs may leave the last one open.
  if (part.ends_unterminated && (from_stan || table.cells(last).at(columns.size() - 1).empty())) {
    fail("line {}: the last line is cut short; let the run finish, or delete the line", last.number);
  }

  Draws draws = gather_chains(table, rows, std::move(columns));
  draws.header_line = part.header_line;
  if (from_stan) stan.describe(draws, rows);
  if (rows.size() < part.rows.size()) {
    draws.settings.emplace_back("saved warm-up rows left out of each chain",
                                std::to_string(part.rows.size() - rows.size()));
  }
  if (header.names.size() == 1 && table.comments().empty() &&
      last.number - rows.front().number >= rows.size()) {
    const auto gap = std::ranges::adjacent_find(
        rows, [](const Line& a, const Line& b) { return b.number > a.number + 1; });
    draws.notes.push_back(
        fmt::format("skipped the empty lines from line {} on; if they are missing draws, write NA there",
                    gap->number + 1));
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
