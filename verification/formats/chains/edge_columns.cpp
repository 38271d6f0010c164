// Finds what the columns of a list of edges mean, and whether its first row is a header.

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <set>

#include "mixwell/error.h"
#include "verification/formats/chains/edge_list.h"

namespace mixwell {
namespace {

using Rows = std::span<const Line>;
using ColumnIndex = std::optional<std::size_t>;
using Words = std::initializer_list<std::string_view>;

// Names of columns, as `simplified` spells them.
const Words from_names{"from",       "source",   "src",    "origin",     "fromstate", "fromnode",
                       "fromnodeid", "sourceid", "fromid", "sourcenode", "srcid",     "srcnid"};
const Words to_names{"to",       "target",   "dst",  "dest",       "destination", "tostate", "tonode",
                     "tonodeid", "targetid", "toid", "targetnode", "dstid",       "dstnid",  "tgt"};
const Words weight_names{"weight", "weights", "probability", "prob", "p",         "count",       "counts",
                         "value",  "w",       "n",           "freq", "frequency", "multiplicity"};
const Words index_names{"", "id", "#", "index", "unnamed:0"};
const Words time_names{"timestamp", "unixts", "unixtime", "ts", "date", "datetime"};
const Words unlike_weights{"time",  "year", "sign",     "relationship", "label",
                           "layer", "key",  "distance", "cost",         "length"};
/// Either end may have one of these, perhaps with a number or a letter after it.
const Words node_names{"node",     "vertex",   "state",    "page",   "name",   "id",       "user",
                       "gene",     "protein",  "var",      "col",    "column", "start",    "end",
                       "head",     "tail",     "parent",   "child",  "sender", "receiver", "recipient",
                       "follower", "followee", "followed", "citing", "cited",  "current",  "next",
                       "u",        "v",        "i",        "j",      "x",      "y"};
/// The name of a link's start, and that of its end.
const std::initializer_list<std::pair<std::string_view, std::string_view>> ordered_names{
    {"current", "next"}, {"previous", "current"}, {"previous", "next"},   {"state", "nextstate"},
    {"start", "end"},    {"parent", "child"},     {"sender", "receiver"}, {"sender", "recipient"},
    {"citing", "cited"}, {"follower", "followee"}};

std::string simplified(std::string name) {
  boost::to_lower(name, std::locale::classic());
  std::erase_if(name, [](char c) { return c == ' ' || c == '_' || c == '-' || c == '.'; });
  return name;
}

bool is_one_of(const std::string& cell, Words names) {
  return std::ranges::count(names, simplified(cell)) > 0;
}

ColumnIndex find_column(const Cells& header, Words names) {
  Cells simple;
  for (const std::string& cell : header) simple.push_back(plain_number(cell) ? "0" : simplified(cell));
  const auto name = std::ranges::find_first_of(names, simple);
  return name == names.end() ? std::nullopt : ColumnIndex(std::ranges::find(simple, *name) - simple.begin());
}

/// A column's cells in some rows from the first to the last.
Cells sample_column(const Delimited& table, Rows rows, std::size_t column) {
  const std::size_t count = std::min<std::size_t>(rows.size(), 16);
  Cells sample;
  for (std::size_t i = 0; i < count; ++i) {
    const Cells cells = table.cells(rows[i * (rows.size() - 1) / std::max<std::size_t>(count - 1, 1)]);
    sample.push_back(column < cells.size() ? cells[column] : "");
  }
  return sample;
}

/// NaN stands for text.
std::vector<double> sample_numbers(const Delimited& table, Rows rows, std::size_t column) {
  std::vector<double> numbers;
  for (const std::string& cell : sample_column(table, rows, column))
    numbers.push_back(chain_number(table, cell).value_or(std::nan("")));
  return numbers;
}

/// Seconds or milliseconds since 1970, in the years from 1989 to 2039.
bool holds_unix_times(const Delimited& table, Rows rows, std::size_t column) {
  const std::vector<double> numbers = sample_numbers(table, rows, column);
  const auto all_times = [&](double second) {
    return std::ranges::all_of(numbers,
                               [&](double time) { return time > 6e8 * second && time < 2.2e9 * second; });
  };
  return numbers.size() > 2 && (all_times(1) || all_times(1000)) &&
         std::ranges::any_of(numbers, [](double time) { return std::fmod(time, 1e5) != 0; });
}

/// A weight of 0 is no link, so a column that climbs from 0 is more likely the time since the first.
bool may_hold_elapsed_times(const Delimited& table, Rows rows, std::size_t column) {
  const std::vector<double> numbers = sample_numbers(table, rows, column);
  return rows.size() >= 30 && numbers.front() == 0 && numbers.back() >= static_cast<double>(rows.size()) &&
         std::ranges::is_sorted(numbers);
}

/// R's write.table and print, and pandas' print, put a name before each row and nothing above it.
bool has_unheaded_row_names(const Delimited& table, const Line& header, Rows rows) {
  const std::size_t width = table.filled_cells(header).size();
  const Cells last = table.filled_cells(rows.back());
  if (last.size() != width + 1 || !std::ranges::all_of(sample_numbers(table, rows, 0), is_whole_index))
    return false;
  if (header.text.starts_with(' ') || rows.back().text.starts_with('"')) return true;
  const double first = sample_numbers(table, rows, 0).front();
  return (first == 0 || first == 1) &&
         table.number(last[0]) == first + static_cast<double>(rows.size() - 1) &&
         (width > 2 || !table.number(last.back()));
}

/// As in node1 and node2, gene_a and gene_b, or current and next.
bool are_first_and_second(const std::string& one, const std::string& other) {
  const std::string a = simplified(one);
  const std::string b = simplified(other);
  if (std::ranges::count(ordered_names, std::pair<std::string_view, std::string_view>(a, b)) > 0) return true;
  const auto ends = [&](char first, char second) { return a.ends_with(first) && b.ends_with(second); };
  return a.size() > 1 && a.substr(0, a.size() - 1) == b.substr(0, b.size() - 1) &&
         (ends('0', '1') || ends('1', '2') || ends('a', 'b') || ends('i', 'j') || ends('x', 'y'));
}

/// Gives each column of a header its meaning.
class Header {
 public:
  Header(const Delimited& table, Cells names, std::size_t line, Rows rows)
      : table_(table), names_(std::move(names)), line_(line), rows_(rows) {
    if (rows.empty()) fail("the edge list has a header but no edges");
  }

  /// If `lenient`, a third column of numbers holds the weights even under an unknown name.
  void read(bool lenient, std::string_view text, Reading& reading) const {
    EdgeColumns columns{.weight = find_column(names_, weight_names),
                        .type = find_column(names_, {"type"}),
                        .count = names_.size(),
                        .header = text};
    std::vector<std::size_t> others = find_ends(columns);
    std::erase_if(
        others, [&](std::size_t i) { return !chain_number(table_, sample_column(table_, rows_, i).back()); });
    for (const std::size_t i : others) {
      const bool times = is_one_of(names_[i], time_names) || holds_unix_times(table_, rows_, i);
      if (times || columns.weight) {
        reading.chain.notes.push_back(fmt::format(
            "The column {} is not used{}.", excerpt(names_[i]),
            times ? ", as it holds times" : "; the weights are in " + excerpt(names_[*columns.weight])));
      } else if (lenient && !is_one_of(names_[i], unlike_weights)) {
        columns.weight = i;
        reading.chain.notes.push_back(fmt::format("The column {} holds the weights.", excerpt(names_[i])));
      } else {
        fail("line {}: the column {} may or may not hold weights; name it 'weight', or remove it", line_,
             excerpt(names_[i]));
      }
    }
    read_edges(table_, rows_, columns, reading);
  }

 private:
  /// By their names, or else the first two columns with no other meaning. Returns the rest of those.
  std::vector<std::size_t> find_ends(EdgeColumns& columns) const {
    const bool named = names_both_ends(names_);
    if (named) {
      columns.from = find_column(names_, from_names).value();
      columns.to = find_column(names_, to_names).value();
    }
    std::vector<std::size_t> others;
    for (std::size_t i = 0; i < names_.size(); ++i) {
      const bool is_end = named && (i == columns.from || i == columns.to);
      const bool is_index = named ? is_one_of(names_[i], index_names) : names_[i].empty();
      if (!is_end && !is_index && i != columns.weight) others.push_back(i);
    }
    if (named) return others;
    if (others.size() < 2) fail("line {}: expected two columns of nodes; name them 'from' and 'to'", line_);
    if (are_first_and_second(names_[others[1]], names_[others[0]])) std::swap(others[0], others[1]);
    columns.from = others[0];
    columns.to = others[1];
    others.erase(others.begin(), others.begin() + 2);
    return others;
  }

  const Delimited& table_;
  Cells names_;
  std::size_t line_;
  Rows rows_;
};

void read_under_first_row(const Delimited& table, Rows rows, bool lenient, Reading& reading) {
  Cells names = table.filled_cells(rows[0]);
  if (rows.size() > 1 && has_unheaded_row_names(table, rows[0], rows.subspan(1)))
    names.emplace(names.begin());
  Header(table, std::move(names), rows[0].number, rows.subspan(1)).read(lenient, rows[0].text, reading);
}

/// What is left of a name without its digits; nothing of a single letter.
std::string stem_of(std::string name) {
  if (name.size() == 1) return "";
  std::erase_if(name, [](char c) { return c >= '0' && c <= '9'; });
  return name;
}

[[noreturn]] void refuse_first_row(const Line& row) {
  fail(
      "line {}: {} may be a header or a link. If it is a header, write from and to in its place; if it is a "
      "link, put that header above it",
      row.number, excerpt(row.text));
}

/// Whether two names that no other row has are those of columns.
bool are_column_names(const Delimited& table, Rows rows) {
  const Cells top = table.filled_cells(rows[0]);
  const Cells others = sample_column(table, rows.subspan(1), 0);
  if (std::ranges::count(others, stem_of(top[0]), stem_of) > 0 && stem_of(top[0]) == stem_of(top[1]))
    return false;
  const auto is_node_name = [](const std::string& name) {
    return is_one_of(stem_of(name), node_names) || is_one_of(name, node_names) ||
           is_one_of(name, from_names) || is_one_of(name, to_names);
  };
  if (are_first_and_second(top[0], top[1]) || (is_node_name(top[0]) && is_node_name(top[1]))) return true;
  const auto has_digit = [](const std::string& name) {
    return name.find_first_of("0123456789") != std::string::npos;
  };
  if (has_digit(top[0]) && has_digit(top[1]) && std::ranges::all_of(others, has_digit)) return false;
  refuse_first_row(rows[0]);
}

/// pandas calls columns 0, 1 and 2, which may as well be a link from 0 to 1.
bool is_header_of_numbers(const Delimited& table, Rows rows) {
  const Cells top = table.filled_cells(rows[0]);
  if (top != Cells{"0", "1"} && top != Cells{"0", "1", "2"}) return false;
  const Rows rest = rows.subspan(1);
  if (top.size() == 3) {
    // It writes a whole weight as 2.0, where others are not whole.
    const Cells weights = sample_column(table, rest, 2);
    const auto has_point = [](const std::string& cell) { return cell.find('.') != std::string::npos; };
    const auto is_padded = [](const std::string& cell) { return cell.ends_with(".0"); };
    if (std::ranges::all_of(weights, has_point) &&
        (rest.size() >= 4 || std::ranges::any_of(weights, is_padded)))
      return true;
  }
  if (table.dialect().separator == ' ') return false;
  if (!is_node_in(table, rest, "0") && !is_node_in(table, rest, "1")) return true;
  // A list that repeats no other link would hardly repeat this one.
  const auto ends_of = [&](const Line& row) {
    return row.text.substr(
        0, row.text.find(table.dialect().separator, row.text.find(table.dialect().separator) + 1));
  };
  const std::string_view own = ends_of(rows[0]);
  if (std::ranges::none_of(rest,
                           [&](const Line& row) { return row.text.starts_with(own) && ends_of(row) == own; }))
    return false;
  std::set<std::string_view> links;
  if (std::ranges::all_of(rest, [&](const Line& row) { return links.insert(ends_of(row)).second; }))
    refuse_first_row(rows[0]);
  return false;
}

bool starts_with_header(const Delimited& table, Rows rows) {
  const Cells top = table.filled_cells(rows[0]);
  const auto is_number = [&](const std::string& cell) { return chain_number(table, cell).has_value(); };
  if (rows.size() < 2 || top.size() < 2) return false;
  if (std::ranges::any_of(top, is_number)) return is_header_of_numbers(table, rows);
  const Rows rest = rows.subspan(1);
  if (top.size() > 2 && std::ranges::any_of(table.filled_cells(rows.back()), is_number)) return true;
  if (is_node_in(table, rest, top[0]) || is_node_in(table, rest, top[1])) return false;
  return std::ranges::all_of(sample_column(table, rest, 0), is_number) ||
         std::ranges::all_of(sample_column(table, rest, 1), is_number) || are_column_names(table, rows);
}

void note_first_edge(const Line& line, Reading& reading) {
  reading.chain.notes.push_back(
      fmt::format("Read as a list of edges, the first on line {}: {}.", line.number, excerpt(line.text)));
}

/// Two nodes, and then perhaps a weight and perhaps a time.
void read_unheaded(const Delimited& table, Rows rows, std::size_t count, Reading& reading) {
  const bool timed = count > 2 && holds_unix_times(table, rows, count - 1);
  if (count == 3 && may_hold_elapsed_times(table, rows, 2)) {
    fail(
        "the third column climbs from 0, so it may hold times or weights; add the header from to timestamp, "
        "or "
        "from to weight");
  }
  read_edges(table, rows, {.weight = count > (timed ? 3 : 2) ? ColumnIndex(2) : std::nullopt, .count = count},
             reading);
  note_first_edge(rows[0], reading);
  if (timed) {
    reading.chain.notes.emplace_back(
        "The last column is not used, as it holds Unix times; a header that calls it 'weight' changes that.");
  }
}

}  // namespace

bool names_both_ends(const Cells& header) {
  return find_column(header, from_names) && find_column(header, to_names);
}

bool read_headed_edges(const Delimited& table, Reading& reading) {
  constexpr std::size_t most_titles = 8;
  const Rows rows = table.rows();
  const Cells last = table.filled_cells(rows.back());
  const auto is_number = [&](const std::string& cell) { return table.number(cell).has_value(); };
  for (std::size_t row = 0; row < std::min(rows.size(), most_titles); ++row) {
    const Cells header = table.filled_cells(rows[row]);
    if (!names_both_ends(header)) continue;
    // States may be called "source" and "target" too: in a matrix, with a row for each, or in earlier links.
    if (header.size() > 3 && last.size() >= header.size() &&
        simplified(last.front()) == simplified(header.back()))
      return false;
    const bool follows_links =
        row > 0 && table.filled_cells(rows[0]).size() == header.size() &&
        (is_node_in(table, rows.first(row), header[0]) || is_node_in(table, rows.first(row), header[1]));
    if (follows_links || (header.size() == 3 && is_number(header[2]))) return false;
    read_under_first_row(table, rows.subspan(row), false, reading);
    return true;
  }
  for (const Line& comment : comments_above_rows(table)) {
    const Cells header = comment_cells(table, comment, last.size());
    if (!names_both_ends(header)) continue;
    Header(table, header, comment.number, rows).read(true, {}, reading);
    return true;
  }
  return false;
}

bool read_wide_edges(const Delimited& table, Rows rows, Reading& reading) {
  const Cells top = table.filled_cells(rows[0]);
  const std::size_t width = table.filled_cells(rows.back()).size();
  if (width < 3 || width > 4 || rows.size() <= width) return false;
  const Rows rest = rows.subspan(1);
  const auto is_name = [](double number) { return std::isnan(number) || is_whole_index(number); };
  if (!std::ranges::all_of(sample_numbers(table, rest, 1), is_name)) return false;
  const bool has_corner = top.size() == width && top[0].empty() &&
                          std::ranges::all_of(sample_numbers(table, rest, 0), is_whole_index);
  const bool numbered = (has_corner || has_unheaded_row_names(table, rows[0], rest)) &&
                        std::ranges::all_of(sample_numbers(table, rest, 2), is_name);
  const bool timed = width == 4 && top.size() == 4 && holds_unix_times(table, rest, 3);
  if (!numbered && !timed) return false;
  if (!numbered && table.number(top.back())) {
    read_unheaded(table, rows, width, reading);
  } else {
    read_under_first_row(table, rows, true, reading);
    note_first_edge(rest[0], reading);
  }
  return true;
}

void read_plain_edges(const Delimited& table, Rows rows, Reading& reading) {
  if (!starts_with_header(table, rows))
    return read_unheaded(table, rows, table.filled_cells(rows[0]).size() > 2 ? 3 : 2, reading);
  read_under_first_row(table, rows, true, reading);
  note_first_edge(rows[1], reading);
}

}  // namespace mixwell
