#include "verification/formats/chains/entries.h"

#include <algorithm>
#include <numeric>

namespace mixwell {

namespace {

/// Sorts each row, and adds up its repeated entries.
void tidy_rows(finite::SparseMatrix& matrix) {
  int* const starts = matrix.outerIndexPtr();
  int* const columns = matrix.innerIndexPtr();
  double* const values = matrix.valuePtr();
  std::vector<std::uint64_t> keys;  // a column, and then a place in the row
  std::vector<double> row;
  int size = 0;
  for (finite::Index i = 0; i < matrix.rows(); ++i) {
    row.assign(values + starts[i], values + starts[i + 1]);
    keys.resize(row.size());
    for (std::size_t n = 0; n < keys.size(); ++n) keys[n] = std::uint64_t(columns[starts[i] + n]) << 32U | n;
    constexpr std::size_t short_row = 16;
    if (keys.size() <= short_row) {
      // More comparisons than a sort needs, but no branch to mispredict.
      for (std::size_t n = 1; n < keys.size(); ++n) {
        for (std::size_t m = n; m > 0; --m) {
          const std::uint64_t low = std::min(keys[m - 1], keys[m]);
          keys[m] ^= keys[m - 1] ^ low;
          keys[m - 1] = low;
        }
      }
    } else if (!std::ranges::is_sorted(keys)) {
      std::ranges::sort(keys);
    }
    starts[i] = size;
    for (const std::uint64_t key : keys) {
      const auto column = static_cast<int>(key >> 32U);
      const double value = row[static_cast<std::uint32_t>(key)];
      if (size > starts[i] && columns[size - 1] == column) {
        size -= (values[size - 1] += value) == 0 ? 1 : 0;
      } else {
        columns[size] = column;
        values[size++] = value;
      }
    }
  }
  starts[matrix.rows()] = size;
  matrix.resizeNonZeros(size);
}

}  // namespace

void Entries::renumber(const std::vector<int>& state_of) {
  for (Entry& entry : list_) entry = {state_of[entry.from], state_of[entry.to], entry.weight};
}

void Entries::assemble(finite::SparseMatrix& matrix) const {
  matrix.resize(states, states);
  matrix.resizeNonZeros(std::ssize(list_));
  int* const starts = matrix.outerIndexPtr();
  for (const Entry& entry : list_) ++starts[entry.from];
  std::partial_sum(starts, starts + states + 1, starts);
  // Backwards, so that entries that came in order stay so.
  std::for_each(list_.rbegin(), list_.rend(), [&](const Entry& entry) {
    const int place = --starts[entry.from];
    matrix.innerIndexPtr()[place] = entry.to;
    matrix.valuePtr()[place] = entry.weight;
  });
  tidy_rows(matrix);
}

bool is_node_in(const Delimited& table, std::span<const Line> rows, std::string_view name) {
  CellViews views;
  return std::ranges::any_of(rows, [&](const Line& row) {
    if (row.text.find(name) == std::string_view::npos) return false;
    const auto cells = table.cells(row, views, 2);
    return (!cells.empty() && cells[0] == name) || (cells.size() > 1 && cells[1] == name);
  });
}

std::span<const Line> comments_above_rows(const Delimited& table) {
  const std::vector<Line>& comments = table.comments();
  return {comments.begin(),
          std::ranges::lower_bound(comments, table.rows().front().number, {}, &Line::number)};
}

Cells comment_cells(const Delimited& table, const Line& comment, std::size_t count) {
  for (const Dialect dialect : {table.dialect(), blanks}) {
    Cells cells = Delimited(std::vector<Line>(), dialect).filled_cells(comment);
    if (cells.size() == count) return cells;
  }
  return {};
}

std::optional<double> chain_number(const Delimited& table, std::string_view cell) {
  const bool percent = cell.ends_with('%');
  const std::size_t end = percent ? cell.size() - 1 : cell.find('/');
  if (end == std::string_view::npos) return table.number(cell);
  const std::optional<double> above = table.number(cell.substr(0, end));
  const std::optional<double> below = percent ? 100 : table.number(cell.substr(end + 1));
  return above && below ? std::optional(*above / *below) : std::nullopt;
}

}  // namespace mixwell
