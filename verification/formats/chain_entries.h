#pragma once

// The readers behind chain_file.h. They fill in what a file says, and do not judge the numbers. A file with
// no weights is a graph.

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "verification/formats/chain_file.h"
#include "verification/formats/delimited.h"

namespace mixwell {

inline constexpr int most_chain_states = 20'000'000;
inline constexpr int most_chain_entries = 400'000'000;

inline void check_entries(std::size_t count) {
  if (count > most_chain_entries) fail("a chain may have up to {} entries", most_chain_entries);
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

/// A table goes straight into the walk. A list waits in `entries`, so that the text can be freed first.
struct Reading {
  ChainFile& chain;
  Entries entries;
};

/// A number, a fraction such as 1/3, or a percentage.
[[nodiscard]] std::optional<double> chain_number(const Delimited& table, std::string_view cell);

[[nodiscard]] inline bool is_whole(double number) {
  return std::abs(number) < 0x1p63 && static_cast<double>(static_cast<std::int64_t>(number)) == number;
}

/// False if the text does not begin as Matrix Market does.
[[nodiscard]] bool read_matrix_market(std::string_view text, Reading& reading);

/// False unless one of the first rows names the columns as an edge list does.
[[nodiscard]] bool read_headed_edges(const Delimited& table, Reading& reading);
/// Two or three columns, from the row `first` on.
void read_plain_edges(const Delimited& table, std::size_t first, Reading& reading);

/// A square table, or else an edge list.
void read_chain_table(const Delimited& table, Reading& reading);

}  // namespace mixwell
