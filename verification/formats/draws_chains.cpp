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
void confirm_roles(std::vector<Column>& columns) {
  for (std::size_t c = 0; c < columns.size(); ++c) {
    Column& column = columns[c];
    const bool counts = column.role == Role::chain || column.role == Role::iteration;
    const bool holds_data =
        column.role == Role::row_label && c > 0 && column.name.empty()
            ? !std::ranges::all_of(column.values, [](double x) { return std::isnan(x); })
            : (counts || column.role == Role::row_label) && std::ranges::any_of(column.values, is_fraction);
    if (!holds_data) continue;
    column.role = Role::variable;
    if (column.name.empty()) column.name = fmt::format("column {}", c + 1);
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
    if (chain_ != nullptr && std::isnan(chain_->front())) number_the_labels();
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
    for (std::size_t r = 0; r < rows_.size(); ++r) {
      (*chain_)[r] = numbers.emplace(label(r), static_cast<double>(numbers.size())).first->second;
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
  confirm_roles(columns);
  Draws draws;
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
    fail("it has no variables, only columns that number the rows or describe the sampler");
  return draws;
}

}  // namespace mixwell
