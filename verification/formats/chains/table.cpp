#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <cctype>
#include <map>
#include <numeric>
#include <set>
#include <span>

#include "mixwell/error.h"
#include "verification/formats/chains/edge_list.h"

namespace mixwell {
namespace {

/// A cross table may end with a row and a column of totals.
void drop_margins(ChainFile& chain) {
  const auto is_last_name = [&](const char* name) { return boost::iequals(chain.names.back(), name); };
  if (chain.names.size() < 2 || std::ranges::none_of(std::array{"all", "sum", "total"}, is_last_name)) return;
  const finite::Index states = chain.walk.rows() - 1;
  finite::Vector signs = finite::Vector::Ones(states + 1);
  signs[states] = -1;
  const double rounding = 1e-6 * chain.walk.coeff(states, states);
  if ((chain.walk * signs).cwiseAbs().maxCoeff() > rounding) return;
  chain.notes.push_back(
      fmt::format("The row and column {} hold totals, and are left out.", excerpt(chain.names.back())));
  chain.names.pop_back();
  chain.walk.conservativeResize(states, states);
  chain.walk.makeCompressed();
}

/// Without the differences that R and pandas bring between a row's name and its column's.
std::string loose_name(std::string name) {
  if (name.ends_with(".0")) name.resize(name.size() - 2);
  boost::to_lower(name, std::locale::classic());
  std::erase_if(name, [](unsigned char c) { return std::isspace(c) != 0 || std::ispunct(c) != 0; });
  if (name.size() > 1 && name[0] == 'x' && std::isdigit(static_cast<unsigned char>(name[1])) != 0)
    name.erase(0, 1);
  return name;
}

/// Works out which rows and columns of a table are the matrix, and reads them.
class Table {
 public:
  explicit Table(const Delimited& text) : text_(text), rows_(text.rows()) {
    while (rows_.size() > 1 && starts_with_title()) rows_ = rows_.subspan(1);
    top_ = text_.filled_cells(rows_.front());
    last_ = text_.filled_cells(rows_.back());
    width_ = std::max({top_.size(), last_.size(), text_.filled_cells(rows_[rows_.size() / 2]).size()});
  }

  void read(Reading& reading) {
    if (read_wide_edges(text_, rows_, reading)) return;
    refuse_unmatched_names();
    const bool edges = !is_numbered_matrix() && could_be_edges();
    if (edges) refuse_small_table_of_counts();
    if (edges && (rows_.size() > 4 || (is_text(last_[0]) && is_text(last_[1])) ||
                  (width_ == 2 && reading.direction == Direction::declared_undirected &&
                   std::ranges::count(last_, "0") == 0)))
      return read_plain_edges(text_, rows_, reading);
    find_names();
    const std::size_t states = rows_.size() - (headed_ ? 1 : 0);
    if (edges && !named_ && states != width_) return read_plain_edges(text_, rows_, reading);
    if (states == 0)
      fail("line {}: there are no numbers; expected a matrix or a list of edges", rows_.front().number);
    // A fault in the rows explains one in the header, so the first row is tried first.
    std::vector<double> values;
    read_row(rows_.last(states).front(), states, values);
    read_numbers(rows_.last(states), name_states(states, reading), reading.chain.walk);
    if (!headed_ && !named_) reading.chain.names = names_in_comment(states);
    drop_margins(reading.chain);
  }

 private:
  [[nodiscard]] bool is_number(const std::string& cell) const {
    return chain_number(text_, cell).has_value();
  }
  [[nodiscard]] bool is_text(const std::string& cell) const { return !cell.empty() && !is_number(cell); }
  [[nodiscard]] std::size_t count_text(std::span<const std::string> cells) const {
    return std::ranges::count_if(cells, [&](const std::string& cell) { return is_text(cell); });
  }
  [[nodiscard]] bool is_fraction(const std::string& cell) const {
    return !is_whole_index(chain_number(text_, cell).value_or(0));
  }

  [[nodiscard]] bool has_fraction(const Cells& cells) const {
    return std::ranges::any_of(cells, [&](const std::string& cell) { return is_fraction(cell); });
  }

  /// As pandas writes one: 0, 1, 2 above as many rows, each of which sums to 1 or begins as in 2.0.
  [[nodiscard]] bool is_numbered_matrix() const {
    std::vector<double> values;
    return rows_.size() == width_ + 1 && counts_up(top_) &&
           std::ranges::all_of(rows_.subspan(1), [&](const Line& row) {
             return text_.numbers(row, values) &&
                    (std::reduce(values.begin(), values.end()) == 1 || text_.cells(row)[0].ends_with(".0"));
           });
  }

  /// A cross table has no column for a state that is only left, and no row for one that is only entered.
  void refuse_unmatched_names() const {
    const bool has_corner = top_.size() == width_;
    if (width_ < 3 || rows_.size() < 3 || last_.size() < 2 || is_number(top_[0]) ||
        (!has_corner && width_ == 3) || count_text(std::span(last_).subspan(1)) > 0)
      return;
    const auto header = std::span(top_).subspan(has_corner ? 1 : 0);
    if (!could_be_names(header)) return;
    std::map<std::string, std::string> rows;
    CellViews views;
    for (const Line& row : rows_.subspan(1)) {
      const std::string name(text_.cell(row, 0, views));
      if (!rows.emplace(loose_name(name), name).second) return;
    }
    Cells lone_columns;
    for (const std::string& name : header) {
      if (rows.erase(loose_name(name)) == 0) lone_columns.push_back(name);
    }
    const std::size_t shared = header.size() - lone_columns.size();
    const std::size_t enough =
        count_text(header) == header.size() ? 0 : std::min(header.size(), rows_.size() - 1) / 2;
    if (shared <= enough || (lone_columns.empty() && rows.empty())) return;
    if (width_ == 3 && is_node_in(text_, rows_.subspan(1), top_[0])) return;
    fail(
        "line {}: the columns' names do not match the rows': {} has no {}; give each state a row and a "
        "column of the "
        "same name, with zeros if it is never left or never entered",
        rows_.front().number, excerpt(lone_columns.empty() ? rows.begin()->second : lone_columns[0]),
        lone_columns.empty() ? "column" : "row");
  }

  /// pandas' header above a square of counts also reads as links, but then some nodes' numbers are skipped.
  void refuse_small_table_of_counts() const {
    if (rows_.size() != width_ + 1 || top_[0] != "0" || !counts_up(top_) || text_.dialect().separator == ' ')
      return;
    std::set<double> nodes;
    std::vector<double> values;
    for (const Line& row : rows_) {
      if (!text_.numbers(row, values) || values.size() != width_) return;
      nodes.insert({values[0], values[1]});
    }
    if (*nodes.rbegin() < static_cast<double>(nodes.size())) return;
    fail(
        "line {}: {} may be the header of a matrix, or a link. If it is the header, delete it; if it is a "
        "link, put "
        "the header from,to{} above it",
        rows_.front().number, excerpt(rows_.front().text), width_ == 3 ? ",weight" : "");
  }

  /// Short rows may also be a small matrix, with or without a slip, or a large one with blanks for zeros.
  [[nodiscard]] bool could_be_edges() const {
    if (width_ > 3 || last_.size() < 2 || last_[0].empty() || last_[1].empty()) return false;
    bool only_zeros_and_ones = width_ == 3;
    for (const Line& row : rows_.last(std::min<std::size_t>(rows_.size(), 8))) {
      const Cells cells = text_.filled_cells(row);
      for (std::size_t i = 0; i < cells.size(); ++i) {
        if (i < 2 && is_fraction(cells[i])) return false;
        only_zeros_and_ones = only_zeros_and_ones && (cells[i] == "0" || cells[i] == "1");
      }
    }
    return !only_zeros_and_ones;
  }

  /// A line of text that cannot be the header: it is a lone cell, or the header is yet to come.
  [[nodiscard]] bool starts_with_title() const {
    Cells cells = text_.filled_cells(rows_[0]);
    std::erase(cells, "");
    if (cells.empty() || !is_text(cells[0])) return cells.empty();
    const Cells next = text_.filled_cells(rows_[1]);
    const Cells last = text_.filled_cells(rows_.back());
    if (cells.size() == 1) return rows_.size() > 2 || last.size() > 2;
    const auto has_number = [&](const Cells& row) {
      return std::ranges::any_of(row, [&](const std::string& cell) { return is_number(cell); });
    };
    if (has_number(next) || !has_number(last) || count_text(cells) < 2) return false;
    // In a list of edges, some names may be numbers.
    const auto is_node = [&](const std::string& cell) { return is_node_in(text_, rows_.subspan(1), cell); };
    return cells.size() > 2 || last.size() > 2 || std::ranges::none_of(cells, is_node);
  }

  /// NumPy's savetxt makes its header a comment. Between blanks, words are names only above its long numbers.
  [[nodiscard]] Cells names_in_comment(std::size_t states) const {
    constexpr std::size_t digits_of_savetxt = 24;
    const std::span<const Line> comments = comments_above_rows(text_);
    if (comments.empty() || comments.back().text.find(", ") != std::string_view::npos) return {};
    const Cells names = text_.filled_cells(comments.back());
    const bool is_telling = text_.dialect().separator != ' ' || top_[0].size() == digits_of_savetxt;
    return is_telling && names.size() == states && could_be_names(names) ? names : Cells();
  }

  /// 0, 1, 2, ... or 1, 2, 3, ...
  [[nodiscard]] static bool counts_up(std::span<const std::string> cells) {
    if (cells.size() < 2) return false;
    const std::size_t start = cells[0] == "0" ? 0 : 1;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (cells[i] != std::to_string(start + i)) return false;
    }
    return true;
  }

  [[nodiscard]] bool could_be_names(std::span<const std::string> cells) const {
    return cells.size() > 1 && std::set(cells.begin(), cells.end()).size() == cells.size() &&
           std::ranges::none_of(cells,
                                [&](const std::string& cell) { return cell.empty() || is_fraction(cell); });
  }

  /// Such as 10, 20, 30, which cannot be a row of the probabilities under it.
  [[nodiscard]] bool is_header_of_numbers() const {
    std::vector<double> values;
    return could_be_names(top_) && text_.numbers(rows_[0], values) && std::ranges::max(values) > 1 &&
           text_.numbers(rows_.back(), values) && std::ranges::max(values) <= 1;
  }

  /// Whether the first column only counts the rows, as pandas and R do where only the columns have names.
  [[nodiscard]] bool only_header_has_names(std::size_t states) const {
    const auto header = std::span(top_).last(states);
    return !named_ || (counts_up(std::span(side_).last(states)) && count_text(header) == states &&
                       could_be_names(header) && header[0] != "V1" && header[0] != "X1");
  }

  /// Text gives a header or a column of names away. Numbers are names only where they make the rest square.
  void find_names() {
    CellViews views;
    for (const Line& row : rows_) side_.emplace_back(text_.cell(row, 0, views));
    const auto side = std::span(side_).subspan(1);
    const auto top = std::span(top_).subspan(1);
    const bool cannot_be_edges =
        width_ > 3 || is_numbered_matrix() || has_fraction(last_) ||
        (rows_.size() > 1 && width_ == 2 && has_fraction(text_.filled_cells(rows_[1])));
    const auto are_side_names = [&](std::span<const std::string> cells) {
      return cells.size() == side.size() &&
             std::set(cells.begin(), cells.end()) == std::set(side.begin(), side.end());
    };
    const bool sides_match =
        (!is_number(top_[0]) && are_side_names(top)) || (width_ > top_.size() && are_side_names(top_));
    if (sides_match && could_be_names(side)) {
      headed_ = named_ = true;
      return;
    }
    const bool is_above_square = rows_.size() == width_ + 1 && cannot_be_edges;
    headed_ = 2 * count_text(top) > top.size() || count_text(top_) == top_.size() ||
              (is_above_square && (counts_up(top_) || count_text(top_) > 0 || is_header_of_numbers()));
    const auto names = headed_ ? side : std::span(side_);
    const bool numbered = headed_ ? could_be_names(names) : counts_up(names) && cannot_be_edges;
    named_ = 2 * count_text(names) > names.size() || (numbered && names.size() + 1 == width_);
  }

  /// An empty cell is 0.
  void read_row(const Line& row, std::size_t states, std::vector<double>& values) const {
    const WordValue word = [&](std::string_view cell) {
      return cell.empty() || (named_ && values.empty()) ? 0 : chain_number(text_, cell);
    };
    if (text_.numbers(row, values, word) && values.size() == states + (named_ ? 1 : 0)) {
      if (named_) values.erase(values.begin());
      return;
    }
    const Cells cells = text_.cells(row);
    const std::size_t first = named_ ? 1 : 0;
    std::size_t filled = 0;
    values.clear();
    for (std::size_t i = first; i < cells.size(); ++i) {
      const std::optional<double> value = cells[i].empty() ? 0 : chain_number(text_, cells[i]);
      if (!value)
        fail("line {}, cell {}: {} is not a number such as 0.25, 1/4 or 25%", row.number, i + 1,
             excerpt(cells[i]));
      values.push_back(*value);
      if (!cells[i].empty()) filled = values.size();
    }
    if (values.size() < states || filled > states) {
      fail(
          "line {} has {} entries, but there are {} rows; a matrix has one row and one column for each state",
          row.number, filled, states);
    }
  }

  /// `places` says where in a row each state's column is.
  void read_numbers(std::span<const Line> body, const std::vector<int>& places,
                    finite::SparseMatrix& matrix) const {
    const std::size_t states = body.size();
    const std::size_t bytes = text_of(body).size();
    const std::size_t most = std::min({states * states, bytes / 2 + 1, most_chain_entries + states});
    matrix.resize(std::ssize(body), std::ssize(body));
    matrix.reserve(static_cast<finite::Index>(most) + 1);
    int* const columns = matrix.innerIndexPtr();
    double* const entries = matrix.valuePtr();
    std::vector<double> values;
    int size = 0;
    for (std::size_t i = 0; i < states; ++i) {
      read_row(body[i], states, values);
      for (int j = 0; j < std::ssize(body); ++j) {
        // A zero is written too, and then overwritten, which spares a branch.
        columns[size] = j;
        entries[size] = values[places[j]];
        size += entries[size] != 0 ? 1 : 0;
      }
      check_entries(size);
      matrix.outerIndexPtr()[i + 1] = size;
    }
    matrix.resizeNonZeros(size);
  }

  /// Where both rows and columns have names, a column goes with the row of its name, wherever that is.
  /// Returns the place of each state's column.
  std::vector<int> name_states(std::size_t states, Reading& reading) const {
    std::vector<int> places(states);
    std::iota(places.begin(), places.end(), 0);
    if (headed_ && (top_.size() < states || top_.size() > states + (named_ ? 1 : 0))) {
      fail("line {}: the header has {} cells, but there are {} states", rows_.front().number, top_.size(),
           states);
    }
    if (!headed_ && !named_) return places;
    const bool by_header = headed_ && only_header_has_names(states);
    const auto names = std::span(by_header ? top_ : side_).last(states);
    std::map<std::string_view, int> state_of;
    for (const std::string& name : names) {
      if (!state_of.try_emplace(name, static_cast<int>(state_of.size())).second)
        fail("two states are called {}; rename one", excerpt(name));
    }
    reading.chain.names.assign(names.begin(), names.end());
    if (!headed_ || by_header) return places;
    std::vector<int> columns;
    bool noted = false;
    for (const std::string& name : std::span(top_).last(states)) {
      const auto row = state_of.contains(name) ? names.begin() + state_of.at(name)
                                               : std::ranges::find_if(names, [&](const std::string& other) {
                                                   return boost::iequals(name, other);
                                                 });
      columns.push_back(static_cast<int>(row == names.end() ? std::ssize(columns) : row - names.begin()));
      if (row == names.end() && !std::exchange(noted, true)) {
        reading.chain.notes.push_back(fmt::format(
            "No row is called {}; such columns are taken to be in the order of the rows.", excerpt(name)));
      }
    }
    if (std::set(columns.begin(), columns.end()).size() < states) {
      fail("line {}: the columns' names do not match the rows'; give a state the same name in both",
           rows_.front().number);
    }
    for (int place = 0; place < std::ssize(columns); ++place) places[columns[place]] = place;
    return places;
  }

  const Delimited& text_;
  std::span<const Line> rows_;  // without titles
  Cells top_, last_, side_;     // the first row, the last row and the first column
  std::size_t width_;
  bool headed_ = false;
  bool named_ = false;
};

}  // namespace

void read_chain_table(const Delimited& table, Reading& reading) {
  const auto is_filled = [&](const Line& row) { return !table.filled_cells(row).empty(); };
  if (table.rows().empty() || !is_filled(table.rows().back()))
    fail("there are no numbers; expected a matrix or a list of edges");
  if (!read_headed_edges(table, reading)) Table(table).read(reading);
}

}  // namespace mixwell
