#include "verification/formats/text/delimited.h"

#include <algorithm>

#include "mixwell/error.h"
#include "verification/formats/text/cells.h"

namespace mixwell {
namespace {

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
      marked_lines_.push_back(line);
    } else if (line.number > 1 ||
               !rest.starts_with("sep=")) {  // Excel's hint, which detection makes needless
      rows_.push_back(line);
    }
  });
  dialect_ = dialect ? *dialect : dialect_of(rows_);
}

void Delimited::replace_rows(std::vector<Line> rows, std::optional<Dialect> dialect) {
  rows_ = std::move(rows);
  dialect_ = dialect ? *dialect : dialect_of(rows_);
}

}  // namespace mixwell
