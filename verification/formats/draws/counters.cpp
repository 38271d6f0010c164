#include "verification/formats/draws/counters.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <cmath>
#include <map>

#include "mixwell/error.h"
#include "verification/formats/text/delimited.h"

namespace mixwell {
namespace {

using Role = Column::Role;
using Values = std::span<const double>;
using Lengths = std::vector<std::size_t>;

constexpr std::size_t shortest_count = 10;  // fewer values may go in even steps by chance

/// The lengths of the stretches of a counter that starts again from its first value; none if it is no such.
Lengths restarts_of(Values values) {
  Lengths lengths;
  for (Values rest = values; !rest.empty(); rest = rest.subspan(lengths.back())) {
    const auto last = std::ranges::adjacent_find(rest, std::not_fn(std::less()));
    lengths.push_back(std::min<std::size_t>(last - rest.begin() + 1, rest.size()));
    if (rest[0] != values[0] || !counts_evenly(rest.first(lengths.back()))) return {};
  }
  return lengths.size() > 1 ? lengths : Lengths();
}

/// The length of the equal blocks in each of which the values are one whole number, higher than the last by
/// an even step; 0 if they are not so.
std::size_t block_of(Values values) {
  const std::size_t block =
      std::ranges::find_if(values, [&](double x) { return x != values[0]; }) - values.begin();
  if (block < 2 || block == values.size() || values.size() % block != 0) return 0;
  const double step = values[block] - values[0];
  if (!(step > 0) || !is_whole(step) || !is_whole(values[0])) return 0;
  for (std::size_t r = 0; r < values.size(); ++r) {
    const std::size_t number = r / block;
    if (values[r] != values[0] + step * static_cast<double>(number)) return 0;
  }
  return block;
}

struct Layout {
  Lengths stretches;  // of rows
  bool take_turns;    // each stretch has one draw of every chain; otherwise it is a chain
};

/// Draws outnumber chains, unless the name of a column says which it counts.
std::optional<Layout> layout_shown_by(const Column& column, bool beside_iteration) {
  const bool named = column.role == Role::iteration;
  const std::size_t rows = column.values.size();
  if (Lengths stretches = restarts_of(column.values); !stretches.empty()) {
    const auto [shortest, longest] = std::ranges::minmax(stretches);
    if (!named && shortest == longest && stretches.size() > longest && stretches.size() >= shortest_count) {
      // Two values that alternate may be a periodic variable.
      return longest > 2 || beside_iteration ? std::optional(Layout{stretches, true}) : std::nullopt;
    }
    if (shortest >= shortest_count) return Layout{stretches, false};
  }
  const std::size_t block = block_of(column.values);
  if (block == 0) return std::nullopt;
  const bool take_turns = named || rows / block > block;
  if ((take_turns ? rows / block : block) < shortest_count) return std::nullopt;
  return Layout{Lengths(rows / block, block), take_turns};
}

std::vector<double> chain_numbers(const Layout& layout) {
  std::vector<double> numbers;
  for (std::size_t s = 0; s < layout.stretches.size(); ++s) {
    for (std::size_t r = 0; r < layout.stretches[s]; ++r)
      numbers.push_back(static_cast<double>(layout.take_turns ? r : s) + 1);
  }
  return numbers;
}

bool is_counter(Values values, const Lengths& lengths) {
  return std::ranges::all_of(lengths, [&](std::size_t length) {
    const Values chain = values.first(length);
    values = values.subspan(length);
    return counts_evenly(chain);
  });
}

bool is_chain_label(Values values, const Lengths& lengths) {
  std::vector<double> labels;
  for (const std::size_t length : lengths) {
    labels.push_back(values[0]);
    if (std::ranges::count(values.first(length), values[0]) != static_cast<std::ptrdiff_t>(length))
      return false;
    values = values.subspan(length);
  }
  return is_whole(labels[0]) && counts_evenly(labels);
}

/// A run that is resumed from an earlier state leaves a counter that goes back, and some draws twice.
void refuse_resumed_counter(const Variable& variable, const Lengths& lengths) {
  constexpr std::size_t most_resumptions = 5;
  constexpr std::size_t draws_for_each = 50;
  Values rest = variable.values;
  for (const std::size_t length : lengths) {
    const Values chain = rest.first(length);
    rest = rest.subspan(length);
    if (length < draws_for_each) continue;
    const double step = chain[2] - chain[1];
    if (!(step > 0) || !is_whole(step)) continue;
    const std::size_t allowed = std::min(most_resumptions, length / draws_for_each);
    Lengths jumps;
    for (std::size_t t = 2; t < length && jumps.size() <= allowed; ++t) {
      if (chain[t] - chain[t - 1] != step) jumps.push_back(t);
    }
    const auto back = std::ranges::find_if(jumps, [&](std::size_t t) { return chain[t] <= chain[t - 1]; });
    if (jumps.size() > allowed || back == jumps.end()) continue;
    fail(
        "{} counts the iterations, but goes back from {} to {} at draw {}, as when a run is resumed; delete "
        "the "
        "repeated rows, or if these are several chains, add a column called chain",
        excerpt(variable.name), chain[*back - 1], chain[*back], *back + 1);
  }
}

struct ChainColumn {
  std::string chain;  // its number
  std::string variable;
};

std::optional<ChainColumn> chain_column(const std::string& name) {
  constexpr std::string_view word = "chain";
  constexpr const char* joiners = " _.:-,";
  const std::size_t start = boost::to_lower_copy(name, std::locale::classic()).find(word);
  if (start == std::string::npos) return std::nullopt;
  const std::size_t number = name.find_first_not_of(joiners, start + word.size());
  const std::size_t end = std::min(name.find_first_not_of("0123456789", number), name.size());
  if (number >= end) return std::nullopt;
  std::string rest = boost::trim_right_copy_if(name.substr(0, start), boost::is_any_of(joiners)) +
                     boost::trim_left_copy_if(name.substr(end), boost::is_any_of(joiners));
  boost::erase_all(rest, "[]");
  return ChainColumn{name.substr(number, end - number), rest.empty() ? "x" : rest};
}

}  // namespace

bool counts_evenly(Values values) {
  if (values.size() < 2) return false;
  // MrBayes once counted 1, 100, 200, and a run may stop between two saves, so the ends do not tell.
  const std::size_t middle = (values.size() - 1) / 2;
  const double step = values[middle + 1] - values[middle];
  std::size_t gaps = 0;
  for (std::size_t t = 1; t < values.size(); ++t) {
    const double ratio = (values[t] - values[t - 1]) / step;
    constexpr double rounding = 1e-6;
    if (!(ratio > 0) || (std::abs(ratio - 1) > rounding && ++gaps > values.size() / 10)) return false;
  }
  return true;
}

std::optional<std::string> find_chains(std::vector<Column>& columns) {
  if (std::ranges::count(columns, Role::chain, &Column::role) > 0) return std::nullopt;
  const bool has_iteration = std::ranges::count(columns, Role::iteration, &Column::role) > 0;
  const bool has_spare = std::ranges::count(columns, Role::variable, &Column::role) > 1;
  for (const Role role : {Role::iteration, Role::row_label, Role::variable}) {
    for (std::size_t c = 0; c < columns.size(); ++c) {
      if (columns[c].role != role || columns[c].is_text || (role == Role::variable && !has_spare)) continue;
      const std::optional<Layout> layout = layout_shown_by(columns[c], has_iteration);
      if (!layout) continue;
      const std::string note = fmt::format(
          "column {} ({}) numbers the rows of {} chains{}, so they were read as such", c + 1,
          excerpt(columns[c].name), layout->take_turns ? layout->stretches[0] : layout->stretches.size(),
          layout->take_turns ? " that take turns" : "");
      if (role == Role::variable) columns[c].role = Role::unused;
      columns.push_back({"chain", Role::chain, chain_numbers(*layout)});
      return note;
    }
  }
  return std::nullopt;
}

void drop_counters(DrawsPart& part, bool chain_labels) {
  if (std::ranges::max(part.lengths) < shortest_count) return;
  std::vector<Variable>& variables = part.draws.variables;
  const auto counts = [&](const Variable& variable) {
    return is_counter(variable.values, part.lengths) ||
           (chain_labels && is_chain_label(variable.values, part.lengths));
  };
  if (std::ranges::all_of(variables, counts)) return;
  for (const Variable& variable : variables) refuse_resumed_counter(variable, part.lengths);
  std::erase_if(variables, [&](const Variable& variable) {
    if (!counts(variable)) return false;
    part.draws.notes.push_back(
        fmt::format("left out {}, which only counts in even steps", excerpt(variable.name)));
    return true;
  });
}

void stack_chain_columns(DrawsPart& part) {
  Draws& draws = part.draws;
  if (part.lengths.size() > 1 || !draws.divergent.empty() || !draws.tree_depth.empty() ||
      !draws.energy.empty())
    return;
  std::vector<Variable> stacked;
  std::map<std::string, std::pair<std::size_t, std::vector<std::string>>>
      found;  // a place in those, and chains
  for (const auto& [name, values] : draws.variables) {
    const std::optional<ChainColumn> column = chain_column(name);
    if (!column) return;
    auto& [place, chains] =
        found.try_emplace(column->variable, stacked.size(), std::vector<std::string>()).first->second;
    if (chains.empty()) stacked.push_back({column->variable, {}});
    chains.push_back(column->chain);
    stacked[place].values.insert(stacked[place].values.end(), values.begin(), values.end());
  }
  if (stacked.size() == draws.variables.size()) return;
  const std::vector<std::string>& chains = found.begin()->second.second;
  for (const auto& [name, entry] : found) {
    if (entry.second != chains)
      fail(
          "the columns' names number chains, but {} and {} do not have the same ones; give each variable a "
          "column "
          "for each chain, in one order",
          excerpt(found.begin()->first), excerpt(name));
  }
  draws.notes.push_back(
      fmt::format("the names of the columns, such as {}, number {} chains, so they were read as such",
                  excerpt(draws.variables[0].name), chains.size()));
  draws.variables = std::move(stacked);
  draws.chains = chains.size();
  part.lengths.assign(chains.size(), std::size_t{part.lengths[0]});
  draws.origins.clear();
  for (const std::string& chain : chains) draws.origins.push_back("the columns of chain " + chain);
}

}  // namespace mixwell
