#pragma once

// The readers behind chain_file.h. They report what a file says, and do not judge the numbers.

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "verification/formats/delimited.h"

namespace mixwell {

inline constexpr int most_chain_states = 20'000'000;
inline constexpr int most_chain_entries = 400'000'000;

struct Entry {
  int from, to;
  double weight;
};

struct Entries {
  int states = 0;
  std::vector<Entry> list;  // repeated entries add up
  std::vector<std::string> names;
  bool weighted = true;
  std::vector<std::string> notes;

  void add(int from, int to, double weight, bool both_ways = false);
};

/// A number, a fraction such as 1/3, or a percentage.
[[nodiscard]] std::optional<double> chain_number(const Delimited& table, std::string_view cell);

[[nodiscard]] inline bool is_whole(double number) {
  return std::abs(number) < 0x1p63 && static_cast<double>(static_cast<std::int64_t>(number)) == number;
}

/// Nothing if the text does not begin as Matrix Market does.
[[nodiscard]] std::optional<Entries> read_matrix_market(std::string_view text);

/// Nothing unless one of the first rows names the columns as an edge list does.
[[nodiscard]] std::optional<Entries> read_headed_edges(const Delimited& table);
/// Two or three columns, from the row `first` on.
[[nodiscard]] Entries read_plain_edges(const Delimited& table, std::size_t first);

/// A square table, or else an edge list.
[[nodiscard]] Entries read_chain_table(const Delimited& table);

}  // namespace mixwell
