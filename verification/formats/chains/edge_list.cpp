#include "verification/formats/chains/edge_list.h"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/predicate.hpp>

#include "mixwell/error.h"

namespace mixwell {
namespace {

using Rows = std::span<const Line>;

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
    check_states(static_cast<double>(names.size()));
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

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_node_number(double number) {
  return is_whole_index(number) && number >= 0 && number <= most_chain_states;
}

/// Whether a cell may be a number such as 007, which as a name is not 7. It has no branch, as it sees every
/// byte.
bool may_have_padded_number(std::string_view row) {
  auto found = static_cast<unsigned char>(row.size() > 1 && row[0] == '0' && is_digit(row[1]));
  for (std::size_t i = 2; i < row.size(); ++i) {
    const char before = row[i - 2];
    const int starts_cell =
        static_cast<int>(before <= '"') | static_cast<int>(before == ',') | static_cast<int>(before == ';');
    found |= starts_cell & static_cast<int>(row[i - 1] == '0') &
             static_cast<int>(static_cast<unsigned char>(row[i] - '0') < 10);
  }
  return found != 0;
}

bool has_padded_node(const Delimited& table, Rows rows, const EdgeColumns& columns) {
  if (!may_have_padded_number(text_of(rows))) return false;
  CellViews views;
  return std::ranges::any_of(rows, [&](const Line& row) {
    if (!may_have_padded_number(row.text)) return false;
    const auto cells = table.cells(row, views);
    return std::ranges::any_of(std::array{columns.from, columns.to}, [&](std::size_t i) {
      return i < cells.size() && cells[i].size() > 1 && cells[i][0] == '0' && is_digit(cells[i][1]);
    });
  });
}

/// The quick way, for nodes that are small whole numbers. They keep their numerical order.
bool read_numbered(const Delimited& table, Rows rows, const EdgeColumns& columns, Reading& reading) {
  Entries entries;
  entries.reserve(rows.size() * (columns.both_ways ? 2 : 1));
  std::vector<bool> is_node(columns.declared_nodes[0] + 1, true);
  is_node[0] = false;
  std::vector<double> values;
  const std::size_t fewest = columns.ragged ? columns.needed() : columns.count;
  const std::size_t weight = columns.weight.value_or(columns.count);
  for (const Line& row : rows) {
    if (!table.numbers(row, values) || values.size() < fewest || values.size() > columns.count) return false;
    for (const double node : {values[columns.from], values[columns.to]}) {
      if (!is_node_number(node)) return false;
      const auto index = static_cast<std::size_t>(node);
      if (index >= is_node.size()) is_node.resize(index + 1);
      is_node[index] = true;
    }
    entries.add(static_cast<int>(values[columns.from]), static_cast<int>(values[columns.to]),
                weight < values.size() ? values[weight] : columns.weight_of(row), columns.both_ways);
  }
  if (has_padded_node(table, rows, columns)) return false;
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

/// Names that are all small whole numbers get their numerical order here too.
void sort_if_numbers(Reading& reading) {
  Cells& names = reading.chain.names;
  std::vector<std::pair<double, int>> order;
  for (const std::string& name : names) {
    const double number = plain_number(name).value_or(-1);
    if (!is_node_number(number)) return;
    order.emplace_back(number, order.size());
  }
  std::ranges::sort(order);
  std::vector<int> state_of(names.size());
  Cells sorted;
  for (const auto& [number, place] : order) {
    state_of[place] = static_cast<int>(sorted.size());
    sorted.push_back(std::move(names[place]));
  }
  names = std::move(sorted);
  reading.entries.renumber(state_of);
}

void name_states(Numbering&& nodes, Reading& reading) {
  reading.entries.states = static_cast<int>(nodes.names.size());
  // Genotypes do differ by case, so these are not merged.
  for (const std::string& name : nodes.names) {
    const std::string lower = boost::to_lower_copy(name, std::locale::classic());
    if (lower == name || !nodes.contains(lower)) continue;
    reading.chain.notes.push_back(
        fmt::format("{} and {} are two nodes, as case counts.", excerpt(name), excerpt(lower)));
    break;
  }
  reading.chain.names = std::move(nodes.names);
  sort_if_numbers(reading);
}

std::span<const std::string_view> cells_of_edge(const Delimited& table, const Line& row,
                                                const EdgeColumns& columns, CellViews& views) {
  auto cells = table.cells(row, views);
  while (!cells.empty() && cells.back().empty()) cells = cells.first(cells.size() - 1);
  if (cells.size() < columns.needed() || cells.size() > columns.count || cells[columns.from].empty() ||
      cells[columns.to].empty()) {
    fail("line {}: an edge of this list has two nodes{} in {} cells, unlike {}{}", row.number,
         columns.weight ? " and a weight" : "", columns.count, excerpt(row.text),
         cells.size() > columns.count && table.dialect().separator == ' '
             ? "; if names have spaces, put tabs between cells"
             : "");
  }
  return cells;
}

void read_named(const Delimited& table, Rows rows, const EdgeColumns& columns, Reading& reading) {
  reading.entries.reserve(rows.size());
  Numbering nodes;
  const auto node = [&](int side, std::string_view name) {
    return columns.bipartite ? nodes.number(fmt::format("{} {}", side == 0 ? "left" : "right", name))
                             : nodes.number(name);
  };
  for (const int side : {0, 1}) {
    for (int name = 1; name <= columns.declared_nodes.at(side); ++name) node(side, std::to_string(name));
  }
  CellViews views;
  for (const Line& row : rows) {
    if (row.text == columns.header) continue;
    const auto cells = cells_of_edge(table, row, columns, views);
    const auto has = [&](std::optional<std::size_t> column) { return column && *column < cells.size(); };
    const std::optional<double> weight =
        has(columns.weight) ? chain_number(table, cells[*columns.weight]) : columns.weight_of(row);
    if (!weight) fail("line {}: the weight {} is not a number", row.number, excerpt(cells[*columns.weight]));
    const int from = node(0, cells[columns.from]);
    reading.entries.add(
        from, node(1, cells[columns.to]), *weight,
        columns.both_ways || (has(columns.type) && boost::iequals(cells[*columns.type], "undirected")));
  }
  name_states(std::move(nodes), reading);
}

}  // namespace

void read_edges(const Delimited& table, Rows rows, const EdgeColumns& columns, Reading& reading) {
  if (rows.empty()) fail("there are no edges");
  if (columns.bipartite || !read_numbered(table, rows, columns, reading))
    read_named(table, rows, columns, reading);
  reading.chain.graph = !columns.weight;
}

void read_adjacency_lists(const Delimited& table, Reading& reading) {
  Numbering nodes;
  CellViews views;
  for (const Line& row : table.rows()) nodes.number(table.cell(row, 0, views));
  if (nodes.names.empty()) fail("there are no nodes");
  for (const Line& row : table.rows()) {
    const auto cells = table.cells(row, views);
    const int from = nodes.number(cells[0]);
    for (const std::string_view name : cells.subspan(1)) {
      if (name.empty()) continue;
      if (!nodes.contains(name))
        fail(
            "line {}: {} has no line of its own, as each node of an adjacency list has; if names have "
            "spaces, put tabs between cells",
            row.number, excerpt(name));
      reading.entries.add(from, nodes.number(name), 1);
    }
  }
  name_states(std::move(nodes), reading);
}

}  // namespace mixwell
