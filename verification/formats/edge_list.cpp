#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <span>
#include <unordered_map>

#include "mixwell/error.h"
#include "verification/formats/chain_entries.h"

namespace mixwell {
namespace {

using Cells = std::vector<std::string>;
using Rows = std::span<const Line>;
using Column = std::optional<std::size_t>;

struct Columns {
  std::size_t from = 0, to = 1;
  Column weight, type;  // Gephi marks each edge as Directed or Undirected
  std::size_t count;

  [[nodiscard]] std::size_t needed() const { return std::max({from, to, weight.value_or(0)}) + 1; }
};

Cells simplified(Cells header) {
  for (std::string& name : header) {
    boost::to_lower(name);
    std::erase_if(name, [](char c) { return c == ' ' || c == '_' || c == '-'; });
  }
  return header;
}

Column find_column(const Cells& header, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    if (const auto found = std::ranges::find(header, name); found != header.end())
      return found - header.begin();
  }
  return std::nullopt;
}

/// The quick way, for nodes that are small whole numbers. They keep their numerical order.
std::optional<Entries> read_numbered(const Delimited& table, Rows rows, const Columns& columns) {
  Entries entries;
  entries.list.reserve(rows.size());
  std::vector<int> state_of;
  std::vector<double> values;
  for (const Line& row : rows) {
    if (!table.numbers(row, values) || values.size() != columns.count) return std::nullopt;
    for (const double node : {values[columns.from], values[columns.to]}) {
      if (!is_whole(node) || node < 0 || node > most_chain_states) return std::nullopt;
      const auto index = static_cast<std::size_t>(node);
      state_of.resize(std::max(state_of.size(), index + 1));
      state_of[index] = 1;
    }
    entries.add(static_cast<int>(values[columns.from]), static_cast<int>(values[columns.to]),
                columns.weight ? values[*columns.weight] : 1);
  }
  for (std::size_t node = 0; node < state_of.size(); ++node) {
    if (state_of[node] == 0) continue;
    state_of[node] = entries.states++;
    entries.names.push_back(std::to_string(node));
  }
  for (Entry& entry : entries.list) entry = {state_of[entry.from], state_of[entry.to], entry.weight};
  return entries;
}

Entries read_named(const Delimited& table, Rows rows, const Columns& columns) {
  Entries entries;
  std::unordered_map<std::string, int> state_of;
  for (const Line& row : rows) {
    const Cells cells = table.filled_cells(row);
    if (cells.size() < columns.needed() || cells.size() > columns.count || cells[columns.from].empty() ||
        cells[columns.to].empty()) {
      fail("line {}: an edge of this list has two nodes{} in {} cells, unlike {}", row.number,
           columns.weight ? " and a weight" : "", columns.count, excerpt(row.text));
    }
    const auto state = [&](const std::string& name) {
      const auto [place, added] = state_of.try_emplace(name, entries.states);
      if (!added) return place->second;
      if (entries.states == most_chain_states) fail("a chain may have up to {} states", most_chain_states);
      entries.names.push_back(name);
      return entries.states++;
    };
    const std::optional<double> weight = columns.weight ? chain_number(table, cells[*columns.weight]) : 1;
    if (!weight) fail("line {}: the weight {} is not a number", row.number, excerpt(cells[*columns.weight]));
    const int from = state(cells[columns.from]);
    entries.add(
        from, state(cells[columns.to]), *weight,
        columns.type && *columns.type < cells.size() && boost::iequals(cells[*columns.type], "undirected"));
  }
  // Genotypes do differ by case, so these are not merged.
  for (const std::string& name : entries.names) {
    const std::string lower = boost::to_lower_copy(name, std::locale::classic());
    if (lower == name || !state_of.contains(lower)) continue;
    entries.notes.push_back(
        fmt::format("{} and {} are two nodes, as case counts.", excerpt(name), excerpt(lower)));
    break;
  }
  return entries;
}

Entries read_edges(const Delimited& table, std::size_t first, const Columns& columns) {
  const Rows rows = Rows(table.rows()).subspan(first);
  if (rows.empty()) fail("the edge list has a header but no edges");
  std::optional<Entries> numbered = read_numbered(table, rows, columns);
  Entries entries = numbered ? std::move(*numbered) : read_named(table, rows, columns);
  entries.weighted = columns.weight.has_value();
  return entries;
}

}  // namespace

std::optional<Entries> read_headed_edges(const Delimited& table) {
  constexpr std::size_t most_titles = 8;
  for (std::size_t row = 0; row < std::min(table.rows().size(), most_titles); ++row) {
    const Cells header = simplified(table.filled_cells(table.rows()[row]));
    const Column from = find_column(
        header, {"from", "source", "src", "origin", "fromstate", "fromnode", "fromnodeid", "sourceid"});
    const Column to = find_column(
        header, {"to", "target", "dst", "dest", "destination", "tostate", "tonode", "tonodeid", "targetid"});
    if (!from || !to) continue;
    const Columns columns{*from, *to,
                          find_column(header, {"weight", "probability", "prob", "p", "count", "value"}),
                          find_column(header, {"type"}), header.size()};
    const Cells last = table.filled_cells(table.rows().back());
    // A matrix may have states called "source" and "target" too, with a row for each.
    if (header.size() > 3 && last.size() >= header.size() && simplified(last).front() == header.back()) break;
    for (std::size_t i = 0; !columns.weight && i < std::min(header.size(), last.size()); ++i) {
      if (i == *from || i == *to || header[i].empty() || i == find_column(header, {"id"}) ||
          !chain_number(table, last[i]))
        continue;
      fail("line {}: the column {} may or may not hold weights; name it 'weight', or remove it",
           table.rows()[row].number, excerpt(header[i]));
    }
    return read_edges(table, row + 1, columns);
  }
  return std::nullopt;
}

Entries read_plain_edges(const Delimited& table, std::size_t first) {
  const Cells top = table.filled_cells(table.rows()[first]);
  const Cells last = table.filled_cells(table.rows().back());
  const auto is_number = [&](const std::string& cell) { return chain_number(table, cell).has_value(); };
  const bool headed = std::ranges::none_of(top, is_number) && std::ranges::any_of(last, is_number);
  const bool weighted = top.size() > 2;
  Entries entries = read_edges(table, first + (headed ? 1 : 0),
                               {.weight = weighted ? Column(2) : std::nullopt, .count = weighted ? 3U : 2U});
  const Line& line = table.rows()[first + (headed ? 1 : 0)];
  entries.notes.push_back(
      fmt::format("Read as a list of edges, the first on line {}: {}.", line.number, excerpt(line.text)));
  return entries;
}

}  // namespace mixwell
