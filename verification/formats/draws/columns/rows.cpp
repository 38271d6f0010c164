#include "verification/formats/draws/columns/rows.h"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "mixwell/diagnostics/chains.h"
#include "mixwell/error.h"
#include "verification/parallel.h"

namespace mixwell {
namespace {

using Rows = std::span<const Line>;

/// Text such as tensor(0.5) or 1,234.5 is a number in a form that mixwell does not read, and no remark.
bool has_decimals(std::string_view text) {
  const auto is_digit = [&](std::size_t i) { return text[i] >= '0' && text[i] <= '9'; };
  for (std::size_t i = 1; i + 1 < text.size(); ++i) {
    if ((text[i] == '.' || text[i] == ',') && is_digit(i - 1) && is_digit(i + 1)) return true;
  }
  return false;
}

class RowReader {
 public:
  RowReader(const Delimited& table, std::vector<Column>& columns)
      : table_(table), columns_(columns), has_text_(columns.size()) {}

  void read(Rows rows) {
    // Every cell takes a byte at least, so this stops a wide header over short rows from claiming all memory.
    std::vector<double> unused;
    for (const Line& row : rows) {
      if (row.text.size() + 1 < columns_.size()) read_row(row, unused);
    }
    for_each_index(columns_.size(), [&](std::size_t c) { columns_[c].values.resize(rows.size()); });

    constexpr std::size_t cells_a_block = 1U << 15U;
    const std::size_t block = std::max<std::size_t>(cells_a_block / columns_.size(), 8);
    for_each_index((rows.size() + block - 1) / block, [&](std::size_t b) {
      read_block(rows.subspan(b * block, std::min(block, rows.size() - b * block)), b * block);
    });
    for (std::size_t c = 0; c < columns_.size(); ++c) {
      columns_[c].is_text = has_text_[c];
      if (columns_[c].is_text) refuse_text(rows, c);
    }
  }

 private:
  [[nodiscard]] std::optional<double> value_of(const std::string& cell) const {
    const std::optional<double> number = table_.number(cell);
    return number ? number : word_value(cell);
  }

  /// Gathers the rows first, so that each column is written in whole cache lines.
  void read_block(Rows rows, std::size_t first) {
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

  void read_row(const Line& row, std::vector<double>& values) {
    const std::size_t width = columns_.size();
    // Text is taken the quick way once the slow way has found some in its column.
    const WordValue word = [this, &values](std::string_view cell) -> std::optional<double> {
      const bool in_text =
          values.size() < columns_.size() && has_text_[values.size()].load(std::memory_order_relaxed);
      const std::optional<double> value = word_value(cell);
      return !value && in_text ? diagnostics::undefined : value;
    };
    if (table_.numbers(row, values, word) && values.size() == width) return;
    std::vector<std::string> cells = table_.cells(row);
    while (cells.size() > width && cells.back().empty()) cells.pop_back();
    if (cells.size() != width) {
      fail("line {}: it has {} cells, but the table has {} columns; {}", row.number, cells.size(), width,
           cells.size() < width ? "it may be cut short, so let the run finish, or mend or delete the line"
                                : "look for a stray separator, or for a column with no name");
    }
    values.clear();
    for (std::size_t c = 0; c < width; ++c) {
      const std::optional<double> value = value_of(cells[c]);
      if (!value) has_text_[c].store(true, std::memory_order_relaxed);
      values.push_back(value.value_or(diagnostics::undefined));
    }
  }

  void refuse_text(Rows rows, std::size_t c) const {
    const bool among_numbers = !columns_[c].holds_no_number();
    for (std::size_t r = 0; r < rows.size(); ++r) {
      if (!std::isnan(columns_[c].values[r])) continue;
      const std::string cell = table_.cells(rows[r]).at(c);
      if (value_of(cell)) continue;
      if (among_numbers || (columns_[c].role == Column::Role::variable && has_decimals(cell))) {
        fail("line {}: {} in column {} ({}) is not a number; mend the cell, or delete its row or column",
             rows[r].number, excerpt(cell), c + 1, excerpt(columns_[c].name));
      }
      return;
    }
  }

  const Delimited& table_;
  std::vector<Column>& columns_;
  std::vector<std::atomic<bool>> has_text_;
};

}  // namespace

void read_rows(const Delimited& table, Rows rows, std::vector<Column>& columns) {
  RowReader(table, columns).read(rows);
}

}  // namespace mixwell
