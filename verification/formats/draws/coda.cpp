#include "verification/formats/draws/coda.h"

#include <fmt/format.h>

#include <cctype>
#include <cmath>
#include <filesystem>
#include <fstream>

#include "mixwell/error.h"
#include "verification/formats/draws/columns/columns.h"
#include "verification/formats/text/delimited.h"

namespace mixwell {
namespace {

constexpr Dialect blank_separated{' ', '.'};

struct Entry {
  std::string name;
  double first, last;  // rows of a chain file
};

std::optional<Entry> entry_in(const Delimited& table, const Line& row) {
  const std::vector<std::string> cells = table.cells(row);
  if (cells.size() != 3) return std::nullopt;
  const auto first = table.number(cells[1]);
  const auto last = table.number(cells[2]);
  constexpr double most_rows = 1e12;
  if (!first || !last || !(*first <= *last && *last < most_rows) || *last != std::floor(*last))
    return std::nullopt;
  return Entry{cells[0], *first, *last};
}

}  // namespace

bool starts_like_coda_index(const std::string& path) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) return false;
  std::string start(256, ' ');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  if (start.find('\0') != std::string::npos) return false;
  const Delimited table(start, "#", blank_separated);
  if (table.rows().empty()) return false;
  const auto entry = entry_in(table, table.rows().front());
  return entry && entry->first == 1 && entry->last > 2 &&
         std::isalpha(static_cast<unsigned char>(entry->name[0])) != 0 && !table.number(entry->name) &&
         !entry->name.ends_with(',');
}

CodaIndex read_coda_index(std::string_view text) {
  const Delimited table(text, "#", blank_separated);
  CodaIndex index;
  for (const Line& row : table.rows()) {
    const auto entry = entry_in(table, row);
    const std::size_t next = index.names.size() * index.length + 1;
    if (!entry || entry->first != static_cast<double>(next)) {
      fail("line {}: this CODA index should go on with a name, {} and a last row, not {}", row.number, next,
           excerpt(row.text));
    }
    const auto length = static_cast<std::size_t>(entry->last - entry->first) + 1;
    if (!index.names.empty() && length != index.length) {
      fail("line {}: {} has {} draws, but {} has {}; monitor all variables over the same iterations",
           row.number, excerpt(entry->name), length, excerpt(index.names.front()), index.length);
    }
    index.length = length;
    index.names.push_back(entry->name);
  }
  if (index.names.empty()) fail("this CODA index is empty");
  return index;
}

Draws read_coda_chain(std::string_view text, const CodaIndex& index) {
  const Delimited table(text, "#", blank_separated);
  const std::vector<Line>& rows = table.rows();
  const std::size_t expected = index.names.size() * index.length;
  if (rows.size() != expected) {
    fail(
        "line {}: the file ends after {} rows, but the CODA index lists {}; give the files of one finished "
        "run",
        rows.empty() ? 1 : rows.back().number, rows.size(), expected);
  }
  Draws draws{
      .chains = 1, .length = index.length, .origins = {fmt::format("lines 1 to {}", rows.back().number)}};
  std::vector<double> iterations;
  std::vector<double> pair;
  const WordValue word = word_value;
  for (std::size_t r = 0, t = 0; r < rows.size(); ++r, t = t + 1 == index.length ? 0 : t + 1) {
    if (!table.numbers(rows[r], pair, word) || pair.size() != 2) {
      fail("line {}: a row of a CODA chain is an iteration and a number, not {}", rows[r].number,
           excerpt(rows[r].text));
    }
    if (r == t) iterations.push_back(pair[0]);
    if (t > 0 && !(pair[0] > iterations[t - 1] && pair[0] == iterations[t])) {
      fail("line {}: iteration {} is out of place; check that the index belongs to this chain",
           rows[r].number, pair[0]);
    }
    if (t == 0)
      draws.variables.emplace_back(Variable{index.names[r / index.length], {}}).values.reserve(index.length);
    draws.variables.back().values.push_back(pair[1]);
  }
  draws.settings.emplace_back("first kept iteration", fmt::to_string(iterations[0]));
  if (index.length > 1)
    draws.settings.emplace_back("thinning", fmt::to_string(iterations[1] - iterations[0]));
  return draws;
}

}  // namespace mixwell
