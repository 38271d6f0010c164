#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <cstdint>

#include "mixwell/error.h"
#include "mixwell/spelling.h"
#include "verification/formats/chain_entries.h"

namespace mixwell {
namespace {

constexpr Dialect blanks{' ', '.'};

struct Banner {
  bool coordinate, pattern, symmetric;
};

Banner read_banner(const Delimited& table) {
  const Line& line = table.comments().front();
  std::vector<std::string> words = table.cells(line);
  if (words.size() < 5) {
    fail("line {}: expected a banner such as '%%MatrixMarket matrix coordinate real general'", line.number);
  }
  const auto word = [&](std::size_t index, const std::vector<std::string>& known) {
    boost::to_lower(words[index]);
    if (std::ranges::find(known, words[index]) == known.end()) {
      fail("line {}: a chain cannot be {}; {}", line.number, excerpt(words[index]),
           suggestion(words[index], known));
    }
    return words[index];
  };
  word(1, {"matrix"});
  const bool coordinate = word(2, {"coordinate", "array"}) == "coordinate";
  std::vector<std::string> fields{"real", "double", "integer", "unsigned-integer"};
  if (coordinate) fields.emplace_back("pattern");
  return {coordinate, word(3, fields) == "pattern", word(4, {"general", "symmetric"}) == "symmetric"};
}

void read_numbers(const Delimited& table, const Line& line, std::size_t count, std::string_view meaning,
                  std::vector<double>& values) {
  if (table.numbers(line, values) && values.size() == count) return;
  fail("line {}: expected {}, not {}", line.number, meaning, excerpt(line.text));
}

/// Checks the line of sizes against the lines that follow it, and returns the number of states.
int read_sizes(const Delimited& table, Banner banner) {
  if (table.rows().empty()) fail("the line with the matrix's size is missing");
  const Line& line = table.rows().front();
  std::vector<double> sizes;
  read_numbers(
      table, line, banner.coordinate ? 3 : 2,
      banner.coordinate ? "the numbers of rows, columns and entries" : "the numbers of rows and columns",
      sizes);
  const double states = sizes[0];
  if (states != sizes[1])
    fail("line {}: the matrix is {} by {}; a chain's is square", line.number, states, sizes[1]);
  if (!is_whole(states) || states < 1 || states > most_chain_states) {
    fail("line {}: a chain has from 1 to {} states, not {}", line.number, most_chain_states, states);
  }
  const double in_array = banner.symmetric ? states * (states + 1) / 2 : states * states;
  const double promised = banner.coordinate ? sizes[2] : in_array;
  if (const std::size_t found = table.rows().size() - 1; static_cast<double>(found) != promised) {
    fail("line {} promises {} entries, one a line, but {} follow; the file may be cut short or edited",
         line.number, promised, found);
  }
  return static_cast<int>(states);
}

void read_coordinates(const Delimited& table, Banner banner, Entries& entries) {
  std::vector<double> values;
  for (auto line = table.rows().begin() + 1; line != table.rows().end(); ++line) {
    read_numbers(table, *line, banner.pattern ? 2 : 3,
                 banner.pattern ? "a row and a column" : "a row, a column and a value", values);
    for (const double index : {values[0], values[1]}) {
      if (is_whole(index) && index >= 1 && index <= entries.states) continue;
      fail("line {}: rows and columns are numbered from 1 to {}, not {}", line->number, entries.states,
           index);
    }
    entries.add(static_cast<int>(values[0]) - 1, static_cast<int>(values[1]) - 1,
                banner.pattern ? 1 : values[2], banner.symmetric);
  }
}

/// An array is stored by columns, and a symmetric one from the diagonal down.
void read_array(const Delimited& table, Banner banner, Entries& entries) {
  std::vector<double> values;
  auto line = table.rows().begin();
  for (int column = 0; column < entries.states; ++column) {
    for (int row = banner.symmetric ? column : 0; row < entries.states; ++row) {
      read_numbers(table, *++line, 1, "one value", values);
      entries.add(row, column, values[0], banner.symmetric);
    }
  }
}

}  // namespace

std::optional<Entries> read_matrix_market(std::string_view text) {
  constexpr std::size_t searched = 64;
  if (boost::to_lower_copy(std::string(text.substr(0, searched))).find("%matrixmarket") ==
      std::string::npos) {
    return std::nullopt;
  }
  const Delimited table(text, "%", blanks);
  if (table.comments().empty()) return std::nullopt;
  const Banner banner = read_banner(table);
  Entries entries{.states = read_sizes(table, banner), .weighted = !banner.pattern};
  entries.list.reserve(table.rows().size() * (banner.symmetric ? 2 : 1));
  (banner.coordinate ? read_coordinates : read_array)(table, banner, entries);
  return entries;
}

}  // namespace mixwell
