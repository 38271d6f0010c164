#include "verification/formats/delimited.h"

#include <csv.h>
#include <fast_float/fast_float.h>

#include <algorithm>
#include <bit>
#include <new>

#include "mixwell/error.h"

namespace mixwell {
namespace {

using Cells = std::vector<std::string>;
constexpr std::size_t nowhere = std::string_view::npos;

bool is_filled(const std::string& cell) { return !cell.empty(); }

Cells split(std::string_view row, char separator) {
  std::string spaced;
  if (separator == ' ') {
    spaced = row;
    std::ranges::replace(spaced, '\t', ' ');
    row = spaced;
  }
  Cells cells;
  const auto add = [](void* text, std::size_t size, void* list) {
    static_cast<Cells*>(list)->emplace_back(static_cast<const char*>(text), size);
  };
  csv_parser parser{};
  csv_init(&parser, CSV_APPEND_NULL);
  csv_set_delim(&parser, separator);
  csv_set_blk_size(&parser, row.size() + 2);  // or a long cell grows in quadratic time
  const bool whole = csv_parse(&parser, row.data(), row.size(), add, nullptr, &cells) == row.size();
  csv_fini(&parser, add, nullptr, &cells);
  csv_free(&parser);
  if (!whole) throw std::bad_alloc();
  if (separator == ' ') std::erase(cells, "");
  return cells;
}

/// Reads a number at `first` and returns its end, or null if there is none.
[[gnu::always_inline]] inline const char* read_number(const char* first, const char* last, char decimal_mark,
                                                      double& value) {
  // The sign is taken without a branch, as that of a draw cannot be predicted.
  if (first == last) return nullptr;
  const bool negative = *first == '-';
  first += static_cast<int>(negative) | static_cast<int>(*first == '+');
  // Files of graphs and counts are mostly short whole numbers, which need none of the general machinery.
  constexpr std::ptrdiff_t exact_digits = 15;
  std::int64_t whole = 0;
  const char* end = first;
  for (; end != last && *end >= '0' && *end <= '9' && end - first < exact_digits; ++end)
    whole = 10 * whole + (*end - '0');
  if (end != first &&
      (end == last || ((*end == ',' || *end == ' ' || *end == '\t') && *end != decimal_mark))) {
    value = static_cast<double>(whole);
  } else {
    const fast_float::parse_options options(fast_float::chars_format::general, decimal_mark);
    const auto result = fast_float::from_chars_advanced(first, last, value, options);
    if (result.ec != std::errc{} || *first == '-') return nullptr;
    end = result.ptr;
  }
  value = std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) | std::uint64_t{negative} << 63U);
  return end;
}

[[gnu::noinline]] std::optional<double> to_number(std::string_view cell, char decimal_mark) {
  cell.remove_prefix(std::min(cell.find_first_not_of(' '), cell.size()));
  cell = cell.substr(0, cell.find_last_not_of(' ') + 1);
  constexpr std::string_view typeset_minus = "\u2212";
  const bool negated = cell.starts_with(typeset_minus);
  if (negated) cell.remove_prefix(typeset_minus.size());
  double value = 0;
  const char* last = cell.data() + cell.size();
  if (cell.empty() || read_number(cell.data(), last, decimal_mark, value) != last) return std::nullopt;
  return negated ? -value : value;
}

/// Walks along a row whose quotes, if it has any, only wrap whole cells.
class Cursor {
 public:
  Cursor(std::string_view row, char separator)
      : at_(row.data()), last_(at_ + row.size()), separator_(separator) {}

  [[nodiscard]] bool done() const { return done_; }

  // Each of these passes one cell, or fails and stays where it is.
  bool number(char decimal_mark, double& value) {
    at_ = after_blanks(at_);
    const char* const end = read_number(at_, last_, decimal_mark, value);
    return end != nullptr && end_cell(end);
  }
  bool text(std::string_view& cell) {
    at_ = after_blanks(at_);
    if (at_ != last_ && *at_ == '"') {
      const char* const end = std::find(at_ + 1, last_, '"');
      cell = {at_ + 1, end};
      const bool left_to_split = separator_ == ' ' && (cell.empty() || cell.find('\t') != nowhere);
      return end != last_ && !left_to_split && end_cell(end + 1);
    }
    const char* end =
        std::find_if(at_, last_, [&](char c) { return c == separator_ || (separator_ == ' ' && c == '\t'); });
    while (end != at_ && is_blank(end[-1])) --end;
    cell = {at_, end};
    return end_cell(end);
  }

 private:
  [[nodiscard]] bool is_blank(char c) const { return c == ' ' || (c == '\t' && separator_ != '\t'); }
  [[nodiscard]] const char* after_blanks(const char* at) const {
    while (at != last_ && is_blank(*at)) ++at;
    return at;
  }
  bool end_cell(const char* end) {
    const char* const next = after_blanks(end);
    done_ = next == last_;
    if (!done_ && (separator_ == ' ' ? next == end : *next != separator_)) return false;
    at_ = done_ || separator_ == ' ' ? next : next + 1;
    return true;
  }

  const char* at_;
  const char* last_;
  char separator_;
  bool done_ = false;
};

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
    const Cells cells = split(row.text, dialect.separator);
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
    for (const std::string& cell : split(row.text, dialect.separator)) {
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

/// A spreadsheet's error value, such as #N/A, is a cell and not a comment.
bool is_error_value(std::string_view text) {
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"#N/A", "#DIV/0!", "#NUM!", "#VALUE!", "#REF!", "#NAME?"},
      [&](std::string_view value) { return text.starts_with(value); });
}

/// A little above the number of lines, if those at the end are typical.
std::size_t likely_lines(std::string_view text) {
  const std::string_view end = text.substr(text.size() - std::min<std::size_t>(text.size(), 4096));
  return (text.size() / 3000 + 1) * std::ranges::count(end, '\n');
}

/// Calls `use` with each line; LF, CRLF and CR all end one.
template <class Use>
void for_each_line(std::string_view text, Use use) {
  std::size_t feed = text.find('\n');
  std::size_t carriage = text.find('\r');
  for (std::size_t start = 0, number = 1; start < text.size(); ++number) {
    if (feed < start) feed = text.find('\n', start);
    if (carriage < start) carriage = text.find('\r', start);
    const std::size_t end = std::min({feed, carriage, text.size()});
    use(Line{text.substr(start, end - start), number});
    start = end + (end == carriage && feed == end + 1 ? 2 : 1);
  }
}

}  // namespace

Delimited::Delimited(std::string_view text, std::string_view comment_marks, std::optional<Dialect> dialect) {
  if (text.find('\0') != nowhere) {
    fail("this is not UTF-8 text (it may be UTF-16, compressed or a workbook); save it as CSV in UTF-8");
  }
  constexpr std::string_view byte_order_mark = "\uFEFF";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  rows_.reserve(likely_lines(text));
  for_each_line(text, [&](const Line& line) {
    const auto* first = std::ranges::find_if(
        line.text, [](char c) { return c != ' ' && c != '\t' && c != ',' && c != ';' && c != '"'; });
    if (first == line.text.end()) return;
    const std::string_view rest(first, line.text.end());
    if (std::ranges::find(comment_marks, *first) != comment_marks.end() && !is_error_value(rest)) {
      comments_.push_back({rest.substr(1), line.number});
    } else if (line.number > 1 ||
               !rest.starts_with("sep=")) {  // Excel's hint, which detection makes needless
      rows_.push_back(line);
    }
  });
  dialect_ = dialect ? *dialect : detect(sample_of(rows_));
  if (!dialect && dialect_.separator == ',' && is_column_of_decimal_commas(rows_)) dialect_ = {';', ','};
  if (!dialect) check_mark(rows_, dialect_);
}

Cells Delimited::cells(const Line& row) const { return split(row.text, dialect_.separator); }

Cells Delimited::filled_cells(const Line& row) const {
  Cells all = cells(row);
  all.erase(std::find_if(all.rbegin(), all.rend(), is_filled).base(), all.end());
  return all;
}

std::optional<double> Delimited::number(std::string_view cell) const {
  return to_number(cell, dialect_.decimal_mark);
}

std::span<const std::string_view> Delimited::cells(const Line& row, CellViews& views,
                                                   std::size_t wanted) const {
  views.cells.clear();
  for (Cursor cursor(row.text, dialect_.separator); !cursor.done() && views.cells.size() < wanted;) {
    if (cursor.text(views.cells.emplace_back())) continue;
    views.unescaped = cells(row);
    views.cells.assign(views.unescaped.begin(), views.unescaped.end());
    break;
  }
  return views.cells;
}

[[gnu::flatten]] bool Delimited::numbers(const Line& row, std::vector<double>& values,
                                         const WordValue& word) const {
  values.clear();
  const auto [separator, decimal_mark] = dialect_;
  for (Cursor cursor(row.text, separator); !cursor.done();) {
    double value = 0;
    if (separator == decimal_mark || !cursor.number(decimal_mark, value)) {
      std::string_view cell;
      if (!cursor.text(cell)) return false;
      std::optional<double> meaning = number(cell);
      if (!meaning && word) meaning = word(cell);
      if (!meaning) return false;
      value = *meaning;
    }
    values.push_back(value);
  }
  return true;
}

std::optional<double> plain_number(std::string_view text) {
  double value = 0;
  const char* const last = text.data() + text.size();
  return !text.empty() && read_number(text.data(), last, '.', value) == last ? std::optional(value)
                                                                             : std::nullopt;
}

std::string excerpt(std::string_view text) {
  std::size_t size = std::min<std::size_t>(text.size(), 60);
  // Stop at the start of a UTF-8 character.
  while (size > 0 && size < text.size() && (static_cast<unsigned char>(text[size]) & 0xC0U) == 0x80U) --size;
  std::string shown(text.substr(0, size));
  std::ranges::replace_if(
      shown, [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
  return fmt::format("'{}{}'", shown, size < text.size() ? "..." : "");
}

}  // namespace mixwell
