#include "verification/formats/draws/chains.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "mixwell/error.h"
#include "verification/formats/draws/columns/labels.h"
#include "verification/formats/draws/counters.h"
#include "verification/formats/draws/weights.h"

namespace mixwell {
namespace {

using Role = Column::Role;
using Rows = std::span<const Line>;

bool is_fraction(double value) { return std::isfinite(value) && !is_whole(value); }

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
    case Role::warmup:
      // A column may also give the length of a warm-up that is not in the file.
      if (std::ranges::any_of(column.values, [](double x) { return x != 0 && x != 1; }))
        column.role = Role::variable;
      return;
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

/// The place of each row in the run.
class RowOrder {
 public:
  RowOrder(const Delimited& table, Rows rows, const std::vector<Column>& columns)
      : table_(table), rows_(rows) {
    for (std::size_t c = columns.size(); c-- > 0;) {
      if (columns[c].role == Role::iteration) iteration_ = &columns[c].values;
      if (columns[c].role == Role::warmup) warmup_ = &columns[c].values;
      if (columns[c].role != Role::chain) continue;
      if (chain_ != nullptr && *chain_ != columns[c].values)
        fail("both {} and {} may say which chain a row is of; keep one", excerpt(columns[c].name),
             excerpt(columns[chain_column_].name));
      chain_column_ = c;
      chain_ = &columns[c].values;
    }
    chains_have_names_ = chain_ != nullptr && columns[chain_column_].is_text;
    for (std::size_t r = 0; r < rows.size(); ++r) {
      if (std::isnan(chain(r)) || std::isnan(iteration(r))) {
        fail("line {}: its {} is missing; fill it in, or delete the row", rows[r].number,
             std::isnan(chain(r)) ? "chain" : "iteration");
      }
    }
    sort();
  }

  /// The kept rows by chain and iteration, or nothing if those are all the rows as they stand.
  [[nodiscard]] const std::vector<std::size_t>& permutation() const { return order_; }

  /// Sets the number, lengths and origins of the chains.
  void measure(DrawsPart& part) const {
    const std::size_t kept = order_.empty() ? rows_.size() : order_.size();
    for (std::size_t start = 0, end = 0; start < kept; start = end) {
      while (end < kept && chain(row(end)) == chain(row(start))) ++end;
      std::string origin =
          fmt::format("lines {} to {}", rows_[row(start)].number, rows_[row(end - 1)].number);
      if (chain_ != nullptr) origin += fmt::format(" (chain {})", excerpt(label(row(start))));
      part.lengths.push_back(end - start);
      part.draws.origins.push_back(origin);
    }
    part.draws.chains = part.lengths.size();
    if (kept < rows_.size())
      part.draws.notes.push_back(
          fmt::format("left out the {} rows that are marked as warm-up", rows_.size() - kept));
  }

  /// Whether most of the gaps between the iterations of the first chain, of this length, differ from the
  /// next.
  [[nodiscard]] bool is_uneven(std::size_t length) const {
    constexpr std::size_t fewest_changes = 10;
    const auto gap = [&](std::size_t t) { return iteration(row(t)) - iteration(row(t - 1)); };
    std::size_t changes = 0;
    for (std::size_t t = 2; t < length; ++t) changes += static_cast<std::size_t>(gap(t) != gap(t - 1));
    return changes > std::max(fewest_changes, length / 4);
  }

 private:
  [[nodiscard]] double chain(std::size_t r) const { return chain_ == nullptr ? 0 : (*chain_)[r]; }
  [[nodiscard]] double iteration(std::size_t r) const {
    return iteration_ == nullptr ? static_cast<double>(r) : (*iteration_)[r];
  }
  [[nodiscard]] std::size_t row(std::size_t place) const { return order_.empty() ? place : order_[place]; }
  [[nodiscard]] std::string label(std::size_t r) const {
    return chains_have_names_ ? table_.cells(rows_[r]).at(chain_column_) : fmt::to_string(chain(r));
  }

  void sort() {
    const auto key = [&](std::size_t r) { return std::pair(chain(r), iteration(r)); };
    const auto in_warmup = [&](std::size_t r) { return warmup_ != nullptr && (*warmup_)[r] == 1; };
    std::size_t rising = 1;
    while (rising < rows_.size() && key(rising - 1) < key(rising)) ++rising;
    if (rising == rows_.size() && warmup_ == nullptr) return;
    order_.resize(rows_.size());
    std::iota(order_.begin(), order_.end(), 0);
    std::erase_if(order_, in_warmup);
    if (order_.empty())
      fail("line {}: the file ends in the warm-up; let the run finish", rows_.back().number);
    std::ranges::stable_sort(order_, {}, key);
    if (const auto twice = std::ranges::adjacent_find(order_, {}, key); twice != order_.end()) {
      fail("line {}: iteration {} of this chain is also on line {}; {}", rows_[twice[1]].number,
           iteration(*twice), rows_[*twice].number,
           chain_ == nullptr ? "if the file holds several chains, add a column called chain"
                             : "if the rows are of an array's elements, as in xarray's long form, give each "
                               "element a column; "
                               "otherwise delete the repeated rows, or number the chains apart");
    }
  }

  const Delimited& table_;
  Rows rows_;
  std::size_t chain_column_ = 0;
  bool chains_have_names_ = false;
  const std::vector<double>* chain_ = nullptr;
  const std::vector<double>* warmup_ = nullptr;
  const std::vector<double>* iteration_ = nullptr;
  std::vector<std::size_t> order_;
};

/// Moves the values of the variables and of the sampler's records into `draws`.
void hand_over(std::vector<Column>& columns, Draws& draws) {
  std::vector<std::string> records;
  for (Column& column : columns) {
    if (column.role == Role::record) records.push_back(excerpt(column.name));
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
  if (!records.empty())
    draws.notes.push_back(fmt::format("left out the sampler's own records: {}", fmt::join(records, ", ")));
}

}  // namespace

DrawsPart gather_chains(const Delimited& table, Rows rows, std::vector<Column> columns, Names names,
                        const DrawsOptions& options) {
  DrawsPart part;
  std::vector<std::string>& notes = part.draws.notes;
  read_labels(table, rows, columns, notes);
  for (std::size_t c = 0; c < columns.size(); ++c) confirm_role(columns[c], c, rows);
  std::optional<std::string> found_chains;
  // In Stan's files every other column is the model's, whatever its values.
  if (names != Names::of_stan) {
    if (const auto note = find_weights(columns, names == Names::given, options.weights))
      notes.push_back(*note);
    found_chains = find_chains(columns);
    if (found_chains) notes.push_back(*found_chains);
  }
  const RowOrder order(table, rows, columns);
  order.measure(part);
  const auto weights = std::ranges::find(columns, Role::weight, &Column::role);
  if (weights == columns.end() && order.is_uneven(part.lengths.front())) {
    part.draws.warnings.emplace_back(
        "Its iterations are unevenly spaced. If rows were saved only when a move was accepted, every "
        "estimate "
        "is biased: save each iteration, or add a column of multiplicities. If they are a sample of the "
        "draws, "
        "give them all.");
  }
  hand_over(columns, part.draws);
  if (!order.permutation().empty()) {
    part.select(order.permutation());
    if (weights != columns.end()) weights->values = selected(weights->values, order.permutation());
  }
  if (names != Names::of_stan) drop_counters(part, found_chains.has_value());
  if (weights != columns.end()) repeat_draws(part, *weights);
  if (names == Names::given) stack_chain_columns(part);
  return part;
}

}  // namespace mixwell
