#pragma once

// Rows of cells, as programs, spreadsheets and people save them.

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "verification/formats/text/line.h"
#include "verification/formats/text/words.h"

namespace mixwell {

/// The cells of one row after another, without copies where they can be had.
struct CellViews {
  std::vector<std::string_view> cells;
  std::vector<std::string> unescaped;  // what they refer to, if the row's own text would not do
};

/// Gives a value to a cell that is not a plain number, such as NA.
using WordValue = std::function<std::optional<double>(std::string_view)>;

/// A view of UTF-8 text with one row a line. The text must outlive it. Errors name the line but not the file.
class Delimited {
 public:
  /// Works out the dialect unless it is given. Lines that begin with one of `comment_marks` are comments.
  explicit Delimited(std::string_view text, std::string_view comment_marks = "#",
                     std::optional<Dialect> dialect = std::nullopt);

  explicit Delimited(std::vector<Line> rows, std::optional<Dialect> dialect = std::nullopt) {
    replace_rows(std::move(rows), dialect);
  }

  /// For a reader that knows better which lines are rows, or which part of each. They must lie in one text,
  /// in order.
  void replace_rows(std::vector<Line> rows, std::optional<Dialect> dialect = std::nullopt);

  /// The lines that hold something besides separators, comments apart.
  [[nodiscard]] const std::vector<Line>& rows() const { return rows_; }
  /// The comments, without their marks.
  [[nodiscard]] const std::vector<Line>& comments() const { return comments_; }
  /// The same lines whole.
  [[nodiscard]] const std::vector<Line>& marked_lines() const { return marked_lines_; }
  [[nodiscard]] Dialect dialect() const { return dialect_; }

  /// The cells without their quotes and the blanks round them.
  [[nodiscard]] std::vector<std::string> cells(const Line& row) const;
  /// The same without empty cells at the end, which spreadsheets add.
  [[nodiscard]] std::vector<std::string> filled_cells(const Line& row) const;
  /// The quick way to the cells of many rows. They last until `views` is used again.
  /// It may stop after the first `wanted`.
  std::span<const std::string_view> cells(const Line& row, CellViews& views,
                                          std::size_t wanted = SIZE_MAX) const;
  [[nodiscard]] std::string_view cell(const Line& row, std::size_t place, CellViews& views) const {
    cells(row, views, place + 1);
    return views.cells.at(place);
  }

  /// The number that is the whole of `cell`; `inf` and `nan` count.
  [[nodiscard]] std::optional<double> number(std::string_view cell) const;

  /// The quick way to read a row of numbers, and of what `word` knows, into `values`. On false, look at its
  /// `cells`.
  [[nodiscard]] bool numbers(const Line& row, std::vector<double>& values, const WordValue& word = {}) const;

 private:
  std::vector<Line> rows_;
  std::vector<Line> comments_, marked_lines_;
  Dialect dialect_;
};

/// The number, with a decimal point, that is the whole of `text`; `inf` and `nan` count.
[[nodiscard]] std::optional<double> plain_number(std::string_view text);

}  // namespace mixwell
