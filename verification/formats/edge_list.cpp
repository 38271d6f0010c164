#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <span>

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

/// Numbers names in order of first appearance. With a million of them, std::unordered_map is three times
/// slower.
class Numbering {
 public:
  [[nodiscard]] bool contains(std::string_view name) const { return slots_[slot_of(name)] != free; }

  int number(std::string_view name) {
    const std::size_t slot = slot_of(name);
    if (slots_[slot] != free) return slots_[slot];
    slots_[slot] = static_cast<int>(names.size());
    names.emplace_back(name);
    if (2 * names.size() > slots_.size()) {
      slots_.assign(4 * slots_.size(), free);
      names.reserve(slots_.size() / 2 + 1);
      for (std::size_t i = 0; i < names.size(); ++i) slots_[slot_of(names[i])] = static_cast<int>(i);
    }
    return static_cast<int>(names.size()) - 1;
  }

  std::vector<std::string> names;

 private:
  static constexpr int free = -1;

  [[nodiscard]] std::size_t slot_of(std::string_view name) const {
    for (std::size_t hash = std::hash<std::string_view>()(name);; ++hash) {
      const std::size_t slot = hash & (slots_.size() - 1);
      if (slots_[slot] == free || names[slots_[slot]] == name) return slot;
    }
  }

  std::vector<int> slots_ = std::vector<int>(64, free);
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
bool read_numbered(const Delimited& table, Rows rows, const Columns& columns, Reading& reading) {
  Entries entries;
  entries.reserve(rows.size());
  std::vector<bool> is_node;
  std::vector<double> values;
  for (const Line& row : rows) {
    if (!table.numbers(row, values) || values.size() != columns.count) return false;
    for (const double node : {values[columns.from], values[columns.to]}) {
      if (!is_whole(node) || node < 0 || node > most_chain_states) return false;
      const auto index = static_cast<std::size_t>(node);
      if (index >= is_node.size()) is_node.resize(index + 1);
      is_node[index] = true;
    }
    entries.add(static_cast<int>(values[columns.from]), static_cast<int>(values[columns.to]),
                columns.weight ? values[*columns.weight] : 1);
  }
  std::vector<int> state_of(is_node.size());
  reading.chain.names.reserve(std::min(is_node.size(), 2 * rows.size()));
  for (std::size_t node = 0; node < is_node.size(); ++node) {
    state_of[node] = static_cast<int>(reading.chain.names.size());
    if (is_node[node]) reading.chain.names.push_back(std::to_string(node));
  }
  if (reading.chain.names.size() < is_node.size()) entries.renumber(state_of);
  entries.states = static_cast<int>(reading.chain.names.size());
  reading.entries = std::move(entries);
  return true;
}

void read_named(const Delimited& table, Rows rows, const Columns& columns, Reading& reading) {
  Entries& entries = reading.entries;
  entries.reserve(rows.size());
  Numbering nodes;
  CellViews views;
  for (const Line& row : rows) {
    auto cells = table.cells(row, views);
    while (!cells.empty() && cells.back().empty()) cells = cells.first(cells.size() - 1);
    if (cells.size() < columns.needed() || cells.size() > columns.count || cells[columns.from].empty() ||
        cells[columns.to].empty()) {
      fail("line {}: an edge of this list has two nodes{} in {} cells, unlike {}", row.number,
           columns.weight ? " and a weight" : "", columns.count, excerpt(row.text));
    }
    const std::optional<double> weight = columns.weight ? chain_number(table, cells[*columns.weight]) : 1;
    if (!weight) fail("line {}: the weight {} is not a number", row.number, excerpt(cells[*columns.weight]));
    const int from = nodes.number(cells[columns.from]);
    entries.add(
        from, nodes.number(cells[columns.to]), *weight,
        columns.type && *columns.type < cells.size() && boost::iequals(cells[*columns.type], "undirected"));
    if (nodes.names.size() > most_chain_states) fail("a chain may have up to {} states", most_chain_states);
  }
  entries.states = static_cast<int>(nodes.names.size());
  // Genotypes do differ by case, so these are not merged.
  for (const std::string& name : nodes.names) {
    const std::string lower = boost::to_lower_copy(name, std::locale::classic());
    if (lower == name || !nodes.contains(lower)) continue;
    reading.chain.notes.push_back(
        fmt::format("{} and {} are two nodes, as case counts.", excerpt(name), excerpt(lower)));
    break;
  }
  reading.chain.names = std::move(nodes.names);
}

void read_edges(const Delimited& table, std::size_t first, const Columns& columns, Reading& reading) {
  const Rows rows = Rows(table.rows()).subspan(first);
  if (rows.empty()) fail("the edge list has a header but no edges");
  if (!read_numbered(table, rows, columns, reading)) read_named(table, rows, columns, reading);
  reading.chain.graph = !columns.weight;
}

}  // namespace

bool read_headed_edges(const Delimited& table, Reading& reading) {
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
    read_edges(table, row + 1, columns, reading);
    return true;
  }
  return false;
}

void read_plain_edges(const Delimited& table, std::size_t first, Reading& reading) {
  const Cells top = table.filled_cells(table.rows()[first]);
  const Cells last = table.filled_cells(table.rows().back());
  const auto is_number = [&](const std::string& cell) { return chain_number(table, cell).has_value(); };
  const bool headed = std::ranges::none_of(top, is_number) && std::ranges::any_of(last, is_number);
  const bool weighted = top.size() > 2;
  read_edges(table, first + (headed ? 1 : 0),
             {.weight = weighted ? Column(2) : std::nullopt, .count = weighted ? 3U : 2U}, reading);
  const Line& line = table.rows()[first + (headed ? 1 : 0)];
  reading.chain.notes.push_back(
      fmt::format("Read as a list of edges, the first on line {}: {}.", line.number, excerpt(line.text)));
}

}  // namespace mixwell
