#include "verification/formats/draws/table.h"

#include <algorithm>

#include "mixwell/error.h"
#include "verification/formats/draws/chains.h"
#include "verification/formats/draws/columns/columns.h"
#include "verification/formats/draws/columns/header.h"
#include "verification/formats/draws/columns/printed.h"
#include "verification/formats/draws/columns/rows.h"
#include "verification/formats/draws/columns/stan_csv.h"
#include "verification/formats/text/delimited.h"

namespace mixwell {
namespace {

using Rows = std::span<const Line>;

/// A chain file of CODA has two columns, and the first counts the iterations once for each variable.
void refuse_coda_chain(const Header& header, const std::vector<Column>& columns) {
  if (!header.made_up || columns.size() != 2) return;
  const std::vector<double>& counts = columns[0].values;
  const auto rise = std::ranges::adjacent_find(counts, std::greater_equal()) - counts.begin() + 1;
  constexpr std::ptrdiff_t shortest = 10;
  if (rise >= shortest && rise < std::ssize(counts) &&
      std::equal(counts.begin() + rise, counts.end(), counts.begin())) {
    fail("this looks like a CODA chain; give its index file too");
  }
}

/// Whether a comment would be a row of draws but for its mark.
bool is_like_a_row(const Delimited& table, const Line& comment, const Line& row) {
  const std::vector<std::string> cells = table.filled_cells(comment);
  return !cells.empty() && cells.size() == table.filled_cells(row).size() && table.number(cells.back());
}

std::optional<std::string> note_on_hidden_rows(const Delimited& table, Rows comments, Rows rows) {
  const auto hidden = std::ranges::find_if(comments, [&](const Line& comment) {
    return comment.number + 1 >= rows.front().number && is_like_a_row(table, comment, rows.front());
  });
  if (hidden == comments.end()) return std::nullopt;
  return fmt::format("line {} looks like a draw, but begins with #, so it and any like it were left out",
                     hidden->number);
}

/// Whether what seem comments are rows whose labels begin with #: they are as wide as the last line, and any
/// other rows have text in that place too.
bool has_labels_like_comments(const Delimited& table) {
  if (table.comments().empty()) return false;
  const Line& last = table.comments().back();
  if (last.text.empty() || last.text[0] == ' ' || table.rows().empty() ||
      last.number < table.rows().front().number)
    return false;
  const Line& row = table.rows().back();
  return is_like_a_row(table, last, row) && !table.number(table.cells(row).front());
}

/// One file's worth of a table: the comments above a header, and the rows below it.
struct Part {
  std::span<const Line> comments;
  std::size_t header_line;
  Rows rows;
  bool ends_unterminated;
};

DrawsPart read_part(const Delimited& table, const Header& header, const Part& part,
                    const DrawsOptions& options) {
  if (part.rows.empty()) fail("line {}: no draws follow the header", part.header_line);
  const StanComments stan(part.comments, part.header_line);
  const bool from_stan = stan.from_stan(header.names);
  if (from_stan) stan.require_mcmc();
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

  const Names names = from_stan ? Names::of_stan : header.made_up ? Names::made_up : Names::given;
  DrawsPart chains = gather_chains(table, rows, std::move(columns), names, options);
  Draws& draws = chains.draws;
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
  if (!from_stan) {
    if (const auto note = note_on_hidden_rows(table, part.comments, rows)) draws.notes.push_back(*note);
  }
  if (part.ends_unterminated) {
    draws.notes.push_back(
        fmt::format("line {} has no line end; if the file was still being written, its last "
                    "number may be cut short",
                    last.number));
  }
  return chains;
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

/// Returns whether the table is as R prints one.
bool read_printed(const Delimited& table, const DrawsOptions& options,
                  const std::function<void(DrawsPart)>& use) {
  const std::vector<std::vector<Block>> tables = printed_tables(table);
  for (const std::vector<Block>& blocks : tables) {
    std::vector<std::string> names{""};
    std::vector<std::vector<double>> values;
    std::vector<bool> is_text;
    for (const Block& block : blocks) {
      std::vector<Column> columns = columns_named(block.names, false);
      read_rows(table, block.rows, columns);
      for (Column& column : std::span(columns).subspan(values.empty() ? 0 : 1)) {
        if (column.is_text && &block != blocks.data())
          fail("line {}: {} holds text; save the draws with write.csv", block.rows.front().number,
               excerpt(column.name));
        values.push_back(std::move(column.values));
        is_text.push_back(column.is_text);
      }
      names.insert(names.end(), block.names.begin() + 1, block.names.end());
    }
    std::vector<Column> columns = columns_named(names, false);
    for (std::size_t c = 0; c < columns.size(); ++c) {
      columns[c].values = std::move(values[c]);
      columns[c].is_text = is_text[c];
    }
    use(gather_chains(table, blocks.front().rows, std::move(columns), Names::given, options));
  }
  if (!tables.empty() || table.dialect().separator != ' ') return !tables.empty();
  std::vector<std::vector<double>> vectors = printed_vectors(table);
  for (std::size_t v = 0; v < vectors.size(); ++v) {
    Draws draws{
        .chains = 1, .length = vectors[v].size(), .origins = {fmt::format("the values of vector {}", v + 1)}};
    draws.variables.push_back({"x", std::move(vectors[v])});
    use(DrawsPart::of(std::move(draws)));
  }
  return !vectors.empty();
}

void name_columns(Header& header, const std::vector<std::string>& names) {
  if (names.size() != header.names.size()) {
    fail(
        "it has {} columns, but a weight, -log L and the {} names of its .paramnames file make {}; give the "
        "files of one run",
        header.names.size(), names.size() - 2, names.size());
  }
  header.names = names;
  header.made_up = false;
}

}  // namespace

void read_table(std::string_view text, const std::vector<std::string>& names, const DrawsOptions& options,
                const std::function<void(DrawsPart)>& use) {
  Delimited table(text, "#", has_printed_labels(text) ? std::optional(Dialect{' ', '.'}) : std::nullopt);
  if (read_printed(table, options, use)) return;
  if (has_labels_like_comments(table)) table = Delimited(text, "");
  std::vector<std::string> notes;
  if (is_one_column_with_decimal_commas(table)) {
    table = Delimited(text, "#", Dialect{';', ','});
    notes.emplace_back("took its commas as decimal marks, since the header names one column");
  }
  Header header = find_header(table, names.empty());
  if (header.made_up && !names.empty()) name_columns(header, names);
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
    DrawsPart chains = read_part(table, header, part, options);
    chains.draws.notes.insert(chains.draws.notes.begin(), notes.begin(), notes.end());
    notes.clear();
    use(std::move(chains));
  }
}

}  // namespace mixwell
