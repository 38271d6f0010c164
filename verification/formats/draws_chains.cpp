#include "verification/formats/draws_chains.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "mixwell/error.h"

namespace mixwell {
namespace {

using Role = Column::Role;
using Rows = std::span<const Line>;

bool is_fraction(double value) { return std::isfinite(value) && value != std::floor(value); }

/// A name alone does not make a column bookkeeping: `draw` may be the chance of a draw in football.
void confirm_role(Column& column, std::size_t place, Rows rows) {
  switch (column.role) {
    case Role::row_label:
    case Role::chain:
    case Role::iteration: {
      const bool unnamed_inside = column.name.empty() && place > 0;
      if (unnamed_inside ? column.holds_no_number() : std::ranges::none_of(column.values, is_fraction))
        return;
      column.role = Role::variable;
      if (column.name.empty()) column.name = fmt::format("column {}", place + 1);
      return;
    }
    case Role::divergent:
    case Role::tree_depth: {
      // Counting round a gap would make the run look healthier than it is.
      const auto gap = std::ranges::find_if(column.values, [](double x) { return std::isnan(x); });
      if (gap == column.values.end()) return;
      fail("line {}: {} has no number or truth value; fill it in, or delete the column",
           rows[gap - column.values.begin()].number, excerpt(column.name));
    }
    default:
      return;
  }
}

/// Remarks can be left out, but not labels that share the rows out evenly: those name chains or variables.
void refuse_grouping(const Delimited& table, Rows rows, const Column& column, std::size_t place) {
  std::unordered_map<std::string, std::size_t> counts;
  CellViews views;
  for (const Line& row : rows) ++counts[std::string(table.cell(row, place, views))];
  const auto even = [&](const auto& count) { return count.second * counts.size() == rows.size(); };
  if (counts.size() > 1 && counts.size() < rows.size() && !counts.contains("") &&
      std::ranges::all_of(counts, even)) {
    fail(
        "line {}: the text in column {} ({}) puts the rows in {} groups; if they are chains, call the column "
        "chain; if variables, give each its own column; or else delete it",
        rows.front().number, place + 1, excerpt(column.name), counts.size());
  }
}

/// The place of each row in the run.
class RowOrder {
 public:
  RowOrder(const Delimited& table, Rows rows, std::vector<Column>& columns) : table_(table), rows_(rows) {
    for (std::size_t c = columns.size(); c-- > 0;) {
      if (columns[c].role == Role::iteration) iteration_ = &columns[c].values;
      if (columns[c].role != Role::chain) continue;
      if (chain_ != nullptr)
        fail("both {} and {} may say which chain a row is of; keep one", excerpt(columns[c].name),
             excerpt(columns[chain_column_].name));
      chain_column_ = c;
      chain_ = &columns[c].values;
    }
    if (chain_ != nullptr && columns[chain_column_].is_text) number_the_labels();
    for (std::size_t r = 0; r < rows.size(); ++r) {
      if (std::isnan(chain(r)) || std::isnan(iteration(r))) {
        fail("line {}: its {} is missing; fill it in, or delete the row", rows[r].number,
             std::isnan(chain(r)) ? "chain" : "iteration");
      }
    }
    sort();
  }

  /// The rows by chain and iteration, or nothing if they already stand so.
  [[nodiscard]] const std::vector<std::size_t>& permutation() const { return order_; }

  /// Sets the number, length and origins of the chains.
  void measure(Draws& draws) const {
    for (std::size_t start = 0, end = 0; start < rows_.size(); start = end) {
      while (end < rows_.size() && chain(row(end)) == chain(row(start))) ++end;
      std::string origin =
          fmt::format("lines {} to {}", rows_[row(start)].number, rows_[row(end - 1)].number);
      if (chain_ != nullptr) origin += fmt::format(" (chain {})", excerpt(label(row(start))));
      if (draws.chains++ == 0) draws.length = end;
      if (end - start != draws.length) {
        fail(
            "{} hold {} draws, but {} hold {}; chains must be of equal length, so let the run finish or cut "
            "the longer ones",
            origin, end - start, draws.origins.front(), draws.length);
      }
      draws.origins.push_back(origin);
    }
  }

 private:
  [[nodiscard]] double chain(std::size_t r) const { return chain_ == nullptr ? 0 : (*chain_)[r]; }
  [[nodiscard]] double iteration(std::size_t r) const {
    return iteration_ == nullptr ? static_cast<double>(r) : (*iteration_)[r];
  }
  [[nodiscard]] std::size_t row(std::size_t place) const { return order_.empty() ? place : order_[place]; }
  [[nodiscard]] std::string label(std::size_t r) const { return table_.cells(rows_[r]).at(chain_column_); }

  void number_the_labels() {
    std::unordered_map<std::string, double> numbers{{"", diagnostics::undefined}};
    CellViews views;
    for (std::size_t r = 0; r < rows_.size(); ++r) {
      const std::string name(table_.cell(rows_[r], chain_column_, views));
      (*chain_)[r] = numbers.try_emplace(name, static_cast<double>(numbers.size())).first->second;
    }
  }

  void sort() {
    const auto key = [&](std::size_t r) { return std::pair(chain(r), iteration(r)); };
    std::size_t rising = 1;
    while (rising < rows_.size() && key(rising - 1) < key(rising)) ++rising;
    if (rising == rows_.size()) return;
    order_.resize(rows_.size());
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::stable_sort(order_, {}, key);
    if (const auto twice = std::ranges::adjacent_find(order_, {}, key); twice != order_.end()) {
      fail("line {}: iteration {} of this chain is also on line {}; {}", rows_[twice[1]].number,
           iteration(*twice), rows_[*twice].number,
           chain_ == nullptr ? "if the file holds several chains, add a column called chain"
                             : "delete the repeated rows, or number the chains apart");
    }
  }

  const Delimited& table_;
  Rows rows_;
  std::size_t chain_column_ = 0;
  std::vector<double>* chain_ = nullptr;
  const std::vector<double>* iteration_ = nullptr;
  std::vector<std::size_t> order_;
};

}  // namespace

Draws gather_chains(const Delimited& table, Rows rows, std::vector<Column> columns) {
  Draws draws;
  for (std::size_t c = 0; c < columns.size(); ++c) {
    confirm_role(columns[c], c, rows);
    if (columns[c].is_text && columns[c].role == Role::variable) {
      refuse_grouping(table, rows, columns[c], c);
      columns[c].role = Role::unused;
      draws.notes.push_back(
          fmt::format("left out column {} ({}), which holds only text", c + 1, excerpt(columns[c].name)));
    }
  }
  const RowOrder order(table, rows, columns);
  order.measure(draws);
  for (Column& column : columns) {
    if (!order.permutation().empty()) {
      std::vector<double> ordered;
      ordered.reserve(rows.size());
      for (const std::size_t r : order.permutation()) ordered.push_back(column.values[r]);
      column.values = std::move(ordered);
    }
    switch (column.role) {
      case Role::variable:
        draws.variables.push_back({column.name, std::move(column.values)});
        break;
      case Role::divergent:
        draws.divergent = std::move(column.values);
        break;
      case Role::tree_depth:
        draws.tree_depth = std::move(column.values);
        break;
      case Role::energy:
        draws.energy = std::move(column.values);
        break;
      default:
        break;
    }
  }
  if (draws.variables.empty())
    fail("it has no variables, only text, or columns that number the rows or describe the sampler");
  return draws;
}

}  // namespace mixwell
