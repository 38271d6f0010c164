#pragma once

// Lists of edges: edge_columns.cpp finds what the columns mean, and edge_list.cpp reads the rows.

#include "verification/formats/chains/entries.h"

namespace mixwell {

struct EdgeColumns {
  std::size_t from = 0, to = 1;
  std::optional<std::size_t> weight;
  std::optional<std::size_t> type;  // Gephi marks each edge as Directed or Undirected
  std::size_t count = 2;
  bool ragged = false;  // a row may end after its nodes
  bool both_ways = false;
  bool bipartite = false;                // a name means one node in `from`, and another in `to`
  std::array<int, 2> declared_nodes{};   // they are called 1, 2, ..., and need have no edge
  std::span<const double> line_weights;  // by the number of the line, in place of a column
  std::string_view header;               // which comes again where files were joined

  [[nodiscard]] double weight_of(const Line& row) const {
    return line_weights.empty() ? 1 : line_weights[row.number];
  }
  [[nodiscard]] std::size_t needed() const {
    return std::max({from, to, ragged ? 0 : weight.value_or(0)}) + 1;
  }
};

void read_edges(const Delimited& table, std::span<const Line> rows, const EdgeColumns& columns,
                Reading& reading);

/// Each row is a node, and then those that it links to.
void read_adjacency_lists(const Delimited& table, Reading& reading);

/// Whether the cells name the two ends of an edge, as `from` and `to` do.
[[nodiscard]] bool names_both_ends(const Cells& header);
/// False unless one of the first rows, or the comment above them, does that.
[[nodiscard]] bool read_headed_edges(const Delimited& table, Reading& reading);
/// False unless the rows are too many for a matrix, and have a column of row numbers or of times beside
/// two or three others.
[[nodiscard]] bool read_wide_edges(const Delimited& table, std::span<const Line> rows, Reading& reading);
/// Two or three columns, perhaps under a header.
void read_plain_edges(const Delimited& table, std::span<const Line> rows, Reading& reading);

}  // namespace mixwell
