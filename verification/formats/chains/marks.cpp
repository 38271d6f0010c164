// Tells the rows that begin with a name such as #stats from the comments.

#include <algorithm>
#include <set>

#include "mixwell/error.h"
#include "verification/formats/chains/edge_list.h"
#include "verification/formats/text/cells.h"

namespace mixwell {
namespace {

using Names = std::set<std::string, std::less<>>;

bool is_marked(std::string_view cell) {
  return !cell.empty() && chain_comment_marks.find(cell[0]) != nowhere;
}

/// Whether the mark begins a word. One that stands alone begins a comment, unless it is known as a name.
bool mark_is_in_word(const Line& line) {
  const std::string_view rest = line.text.substr(line.text.find_first_of(chain_comment_marks) + 1);
  return !rest.empty() && std::string_view(" \t,;\"#%").find(rest[0]) == nowhere;
}

class Marks {
 public:
  Marks(const Delimited& table, std::span<const Line> marked)
      : rows_(table.rows()),
        text_(rows_.empty() ? Delimited(in_words(marked)) : Delimited(std::vector<Line>(), table.dialect())) {
    if (!rows_.empty()) typical_ = text_.filled_cells(rows_.back());
    for (const Line& line : in_words(marked)) {
      const Cells cells = text_.filled_cells(line);
      if (!cells.empty()) first_cells_.insert(cells[0]);
      add_marked_names(line);
    }
    const std::string_view body = text_of(rows_);
    if (std::ranges::none_of(chain_comment_marks, [&](char mark) { return body.find(mark) != nowhere; }))
      return;
    for (const Line& row : rows_) {
      if (row.text.find_first_of(chain_comment_marks) != nowhere) add_marked_names(row);
    }
  }

  [[nodiscard]] bool is_row(const Line& line, std::vector<std::string>& notes) {
    const Cells cells = text_.filled_cells(line);
    if (cells.size() < 2) return false;
    const bool at_top = rows_.empty() || line.number < rows_[0].number;
    if (!mark_is_in_word(line)) {
      const bool is_corner = at_top && cells[0].size() == 1 && text_.dialect().separator != ' ' &&
                             cells.size() == typical_.size();
      return is_corner || (marked_names_.contains(cells[0]) && has_shape_of_row(cells));
    }
    if (marked_names_.contains(cells[0]) ||
        std::any_of(cells.begin() + 1, cells.end(),
                    [&](const std::string& cell) { return is_marked(cell) && first_cells_.contains(cell); }))
      return true;
    Cells bare = cells;
    bare[0].erase(0, 1);
    if (!has_shape_of_row(cells) || names_both_ends(bare)) return false;
    if (!marked_names_.empty() || line.text.starts_with('"')) return true;
    if (rows_.empty() || (is_number(typical_[0]) && !is_number(bare[0]))) return false;
    const bool row = has_marked_name(line, bare, at_top);
    if (!std::exchange(row ? noted_row_ : noted_comment_, true)) {
      notes.push_back(
          row ? fmt::format("Line {} is read, and {} is a name; a comment has a space after its mark.",
                            line.number, excerpt(cells[0]))
              : fmt::format("Line {} is taken for a comment; if {} is a name, put it in quotes.", line.number,
                            excerpt(cells[0])));
    }
    return row;
  }

 private:
  static std::vector<Line> in_words(std::span<const Line> marked) {
    std::vector<Line> lines;
    std::ranges::copy_if(marked, std::back_inserter(lines), mark_is_in_word);
    return lines;
  }

  void add_marked_names(const Line& line) {
    const auto cells = text_.cells(line, views_);
    for (std::size_t i = 1; i < cells.size(); ++i) {
      if (is_marked(cells[i])) marked_names_.emplace(cells[i]);
    }
  }

  [[nodiscard]] bool is_number(const std::string& cell) const {
    return chain_number(text_, cell).has_value();
  }

  [[nodiscard]] bool has_shape_of_row(const Cells& cells) const {
    if (rows_.empty()) return true;
    if (cells.size() != typical_.size()) return false;
    // Among nodes with names, one may have a number for its name.
    for (std::size_t i = is_number(typical_[0]) ? 1 : 2; i < cells.size(); ++i) {
      if (is_number(typical_[i]) && !is_number(cells[i])) return false;
    }
    return true;
  }

  /// For a line that looks like a row, in a file with no other sign of such names. `bare` lacks the mark.
  [[nodiscard]] bool has_marked_name(const Line& line, const Cells& bare, bool at_top) {
    if (is_number(bare[0]) && is_number(typical_[0])) return false;
    for (const Line& row : nodes_.empty() ? rows_ : std::span<const Line>()) {
      const auto cells = text_.cells(row, views_, 2);
      for (const std::string_view cell : cells.first(std::min<std::size_t>(cells.size(), 2)))
        nodes_.emplace(cell);
    }
    if (nodes_.contains(bare[0])) return false;  // a link that someone has turned off
    if (nodes_.contains(bare[1]) || is_number(bare.back())) return true;
    if (at_top || text_.dialect().separator != ' ') return !at_top;
    fail("line {}: {} may be a comment or a link; put a space after the mark, or the name in quotes",
         line.number, excerpt(line.text));
  }

  std::span<const Line> rows_;  // that begin with no mark
  Delimited text_;              // for its dialect
  CellViews views_;
  Cells typical_;
  Names marked_names_;  // found after the start of a line
  Names first_cells_;   // of the marked lines
  Names nodes_;
  bool noted_row_ = false, noted_comment_ = false;
};

}  // namespace

void restore_marked_rows(Delimited& table, std::span<const Line> marked, std::vector<std::string>& notes) {
  if (marked.empty()) return;
  std::vector<Line> restored;
  Marks marks(table, marked);
  for (const Line& line : marked) {
    if (marks.is_row(line, notes)) restored.push_back(line);
  }
  if (restored.empty()) return;
  std::vector<Line> rows;
  std::ranges::merge(table.rows(), restored, std::back_inserter(rows), {}, &Line::number, &Line::number);
  table.replace_rows(std::move(rows));
}

}  // namespace mixwell
