// Cuts a row into cells and reads their numbers, for Delimited.

#include <fast_float/fast_float.h>

#include <algorithm>
#include <bit>

#include "verification/formats/text/cells.h"
#include "verification/formats/text/delimited.h"

namespace mixwell {
namespace {

using Cells = std::vector<std::string>;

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

struct RawCell {
  std::string_view text;  // without the quotes round it
  bool escaped = false;   // "" in it stands for one quote
  bool left_out = false;  // as is "" between spaces, which R writes above its row names
};

/// Walks along the cells of a row.
class Cursor {
 public:
  Cursor(std::string_view row, char separator)
      : at_(row.data()), last_(at_ + row.size()), separator_(separator) {}

  [[nodiscard]] bool done() const { return done_; }

  /// Passes a cell that is a plain number, or fails and stays where it is.
  bool number(char decimal_mark, double& value) {
    at_ = after_blanks(at_);
    const char* const end = read_number(at_, last_, decimal_mark, value);
    return end != nullptr && end_cell(end);
  }
  /// Passes any cell.
  RawCell text() {
    at_ = after_blanks(at_);
    if (at_ != last_ && *at_ == '"') return quoted();
    const char* const first = at_;
    const char* end =
        std::find_if(at_, last_, [&](char c) { return c == separator_ || (separator_ == ' ' && c == '\t'); });
    while (end != at_ && is_blank(end[-1])) --end;
    end_cell(end);
    return {{first, end}};
  }

 private:
  /// A lone quote that does not end the cell is a part of it. With none that does, it ends with the row.
  RawCell quoted() {
    const char* const first = at_ + 1;
    const char* end = std::find(first, last_, '"');
    bool escaped = false;
    for (; end != last_; end = std::find(end + 1, last_, '"')) {
      if (end + 1 != last_ && end[1] == '"') {
        escaped = true;
        ++end;
      } else if (end_cell(end + 1)) {
        break;
      }
    }
    done_ = done_ || end == last_;
    return {{first, end}, escaped, separator_ == ' ' && end == first};
  }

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

}  // namespace

Cells split_cells(std::string_view row, char separator) {
  Cells cells;
  if (row.find_first_not_of(separator == '\t' ? " " : " \t") == nowhere) return cells;
  for (Cursor cursor(row, separator); !cursor.done();) {
    const RawCell cell = cursor.text();
    if (cell.left_out) continue;
    std::string& text = cells.emplace_back();
    for (std::size_t i = 0; i < cell.text.size(); ++i) {
      text += cell.text[i];
      if (cell.escaped && cell.text.substr(i, 2) == R"("")") ++i;
    }
  }
  return cells;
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

Cells Delimited::cells(const Line& row) const { return split_cells(row.text, dialect_.separator); }

Cells Delimited::filled_cells(const Line& row) const {
  Cells all = cells(row);
  all.erase(
      std::find_if(all.rbegin(), all.rend(), [](const std::string& cell) { return !cell.empty(); }).base(),
      all.end());
  return all;
}

std::optional<double> Delimited::number(std::string_view cell) const {
  return to_number(cell, dialect_.decimal_mark);
}

std::span<const std::string_view> Delimited::cells(const Line& row, CellViews& views,
                                                   std::size_t wanted) const {
  views.cells.clear();
  for (Cursor cursor(row.text, dialect_.separator); !cursor.done() && views.cells.size() < wanted;) {
    const RawCell cell = cursor.text();
    if (!cell.left_out) views.cells.push_back(cell.text);
    if (!cell.escaped) continue;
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
      const auto [cell, escaped, left_out] = cursor.text();
      if (escaped || left_out) return false;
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

}  // namespace mixwell
