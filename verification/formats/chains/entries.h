#pragma once

// The readers behind chain_file.h. They fill in what a file says, and do not judge the numbers. A file with
// no weights is a graph.

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "verification/formats/chains/chain_file.h"
#include "verification/formats/text/delimited.h"

namespace mixwell {

using Cells = std::vector<std::string>;

inline constexpr Dialect blanks{' ', '.'};
inline constexpr std::string_view chain_comment_marks = "#%";
inline constexpr int most_chain_states = 20'000'000;
inline constexpr int most_chain_entries = 400'000'000;

inline void check_entries(std::size_t count) {
  if (count > most_chain_entries) fail("a chain may have up to {} entries", most_chain_entries);
}

inline void check_states(double count) {
  if (count > most_chain_states) fail("a chain may have up to {} states", most_chain_states);
}

/// The entries of a matrix, in any order. Repeated ones add up.
class Entries {
 public:
  void reserve(std::size_t count) { list_.reserve(count); }
  void add(int from, int to, double weight, bool both_ways = false) {
    if (weight == 0) return;
    check_entries(list_.size() + 1);
    list_.emplace_back() = {from, to, weight};
    if (both_ways && from != to) list_.emplace_back() = {to, from, weight};
  }
  void renumber(const std::vector<int>& state_of);
  /// Does what Eigen's setFromTriplets does, in a fraction of the time and with no second copy of the matrix.
  void assemble(finite::SparseMatrix& matrix) const;

  int states = 0;

 private:
  struct Entry {
    int from, to;
    double weight;
  };
  std::vector<Entry> list_;
};

enum class Direction {
  as_read,
  declared_undirected,
  unsaid,  // by a program that writes an undirected link just as a directed one
};

/// A table goes straight into the walk. A list waits in `entries`, so that the text can be freed first.
struct Reading {
  ChainFile& chain;
  Entries entries;
  Direction direction = Direction::as_read;
};

/// A number, a fraction such as 1/3, or a percentage.
[[nodiscard]] std::optional<double> chain_number(const Delimited& table, std::string_view cell);

[[nodiscard]] inline bool is_whole_index(double number) {
  return std::abs(number) < 0x1p63 && static_cast<double>(static_cast<std::int64_t>(number)) == number;
}

/// The text from the first of these lines of a file to the last.
[[nodiscard]] inline std::string_view text_of(std::span<const Line> lines) {
  return lines.empty() ? "" : std::string_view(lines.front().text.begin(), lines.back().text.end());
}

/// Whether the name is the first or the second cell of one of the rows.
[[nodiscard]] bool is_node_in(const Delimited& table, std::span<const Line> rows, std::string_view name);

[[nodiscard]] std::span<const Line> comments_above_rows(const Delimited& table);
/// A comment as a header of so many cells; none if it has another number.
[[nodiscard]] Cells comment_cells(const Delimited& table, const Line& comment, std::size_t count);

/// False if the text does not begin as Matrix Market does.
[[nodiscard]] bool read_matrix_market(std::string_view text, Reading& reading);

/// Any other text.
void read_chain_text(std::string_view text, Reading& reading);

/// Makes rows of those `marked` lines whose mark begins a name, not a comment.
void restore_marked_rows(Delimited& table, std::span<const Line> marked, std::vector<std::string>& notes);

/// Turns what R, NumPy or pandas print into plain rows, which may then lie in `text`.
void undo_printing(Delimited& table, std::string& text);

/// A square table, or else an edge list.
void read_chain_table(const Delimited& table, Reading& reading);

}  // namespace mixwell
