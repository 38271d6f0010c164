#include "verification/formats/draws/columns/labels.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "mixwell/diagnostics/chains.h"
#include "mixwell/error.h"
#include "verification/formats/draws/columns/dialects.h"

namespace mixwell {
namespace {

using Role = Column::Role;

/// The cells of one column.
struct Labels {
  const Delimited& table;
  std::span<const Line> rows;
  std::size_t place;
  CellViews views;

  std::string_view operator[](std::size_t r) { return table.cell(rows[r], place, views); }
};

/// Numbers the labels from 1 as they first appear, and returns how many there are. An empty one is NaN.
std::size_t number_labels(Labels& labels, Column& column) {
  std::unordered_map<std::string, double> numbers{{"", diagnostics::undefined}};
  for (std::size_t r = 0; r < labels.rows.size(); ++r)
    column.values[r] =
        numbers.try_emplace(std::string(labels[r]), static_cast<double>(numbers.size())).first->second;
  return numbers.size() - 1;
}

/// Such as (0, 17), or (np.int64(0), np.int64(17)).
std::optional<std::pair<double, double>> pair_in(std::string_view cell) {
  if (!cell.starts_with('(') || !cell.ends_with(')')) return std::nullopt;
  std::vector<double> numbers;
  for (const std::string& item : items_of(cell)) {
    const std::string_view inner = std::string_view(item).substr(item.find('(') + 1);
    const std::optional<double> number = plain_number(inner.substr(0, inner.find(')')));
    if (!number || !is_whole(*number)) return std::nullopt;
    numbers.push_back(*number);
  }
  return numbers.size() == 2 ? std::optional(std::pair(numbers[0], numbers[1])) : std::nullopt;
}

/// Turns a column of pairs into that of the chains, and returns that of the draws.
Column split_pairs(Labels& labels, Column& column) {
  Column draws{"draw", Role::iteration, column.values};
  for (std::size_t r = 0; r < labels.rows.size(); ++r) {
    const auto pair = pair_in(labels[r]);
    if (!pair)
      fail("line {}: {} is not a chain and a draw, as the labels above it are; mend it",
           labels.rows[r].number, excerpt(labels[r]));
    std::tie(column.values[r], draws.values[r]) = *pair;
  }
  column.role = Role::chain;
  column.is_text = false;
  return draws;
}

bool names_the_warmup(std::string_view cell) {
  return is_one_of(cell, "warmup warm_up burnin burn_in burn tune tuning adapt adaptation");
}

/// Remarks can be left out, but not labels that share the rows out evenly or in a few long stretches: those
/// name chains or variables.
void refuse_grouping(Labels& labels, Column& column) {
  const std::size_t groups = number_labels(labels, column);
  const std::vector<double>& numbers = column.values;
  if (groups < 2 || groups == numbers.size() || !std::ranges::all_of(numbers, is_whole)) return;
  std::vector<std::size_t> counts(groups);
  for (const double number : numbers) ++counts[static_cast<std::size_t>(number) - 1];
  const auto [fewest, most] = std::ranges::minmax(counts);
  if (fewest == most || (std::ranges::is_sorted(numbers) && 10 * fewest > most && fewest >= 10)) {
    fail(
        "line {}: the text in column {} ({}) puts the rows in {} groups; if they are chains, call the column "
        "chain; if variables, give each its own column; or else delete it",
        labels.rows.front().number, labels.place + 1, excerpt(column.name), groups);
  }
}

}  // namespace

void read_labels(const Delimited& table, std::span<const Line> rows, std::vector<Column>& columns,
                 std::vector<std::string>& notes) {
  for (std::size_t c = 0, given = columns.size(); c < given; ++c) {
    Column& column = columns[c];
    if (!column.is_text) continue;
    Labels labels{table, rows, c};
    const bool has_chains = std::ranges::count(columns, Role::chain, &Column::role) > 0;
    if (column.role == Role::chain) {
      number_labels(labels, column);
    } else if (!has_chains && pair_in(labels[0])) {
      notes.push_back(fmt::format("took the labels in column {}, such as {}, as (chain, draw)", c + 1,
                                  excerpt(labels[0])));
      columns.push_back(split_pairs(labels, column));
    } else if (names_the_warmup(labels[0])) {
      for (std::size_t r = 0; r < rows.size(); ++r) column.values[r] = names_the_warmup(labels[r]) ? 1 : 0;
      column.role = Role::warmup;
    } else if (column.role == Role::variable || column.role == Role::row_label) {
      refuse_grouping(labels, column);
      if (column.role == Role::variable)
        notes.push_back(
            fmt::format("left out column {} ({}), which holds only text", c + 1, excerpt(column.name)));
      column.role = Role::unused;
    } else if (column.role == Role::warmup) {
      column.role = Role::unused;
    }
  }
}

}  // namespace mixwell
