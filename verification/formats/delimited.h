#pragma once

// Rows of cells, as programs, spreadsheets and people save them.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mixwell {

struct Line {
  std::string_view text;  // without its line end
  std::size_t number;     // from 1, as an editor counts
};

struct Dialect {
  char separator = ',';  // ' ' stands for any run of spaces and tabs
  char decimal_mark = '.';
};

/// A view of UTF-8 text with one row a line. The text must outlive it. Errors name the line but not the file.
class Delimited {
 public:
  /// Works out the dialect unless it is given. Lines that begin with one of `comment_marks` are comments.
  explicit Delimited(std::string_view text, std::string_view comment_marks = "#",
                     std::optional<Dialect> dialect = std::nullopt);

  /// The lines that hold something besides separators, comments apart.
  [[nodiscard]] const std::vector<Line>& rows() const { return rows_; }
  /// The comments, without their marks.
  [[nodiscard]] const std::vector<Line>& comments() const { return comments_; }
  [[nodiscard]] Dialect dialect() const { return dialect_; }

  /// The cells without their quotes and the blanks round them.
  [[nodiscard]] std::vector<std::string> cells(const Line& row) const;
  /// The same without empty cells at the end, which spreadsheets add.
  [[nodiscard]] std::vector<std::string> filled_cells(const Line& row) const;

  /// The number that is the whole of `cell`; `inf` and `nan` count.
  [[nodiscard]] std::optional<double> number(std::string_view cell) const;

  /// The quick way to read a row of nothing but numbers into `values`. On false, look at its `cells`.
  /// `word` may give a value to other unquoted cells, such as NA.
  [[nodiscard]] bool numbers(const Line& row, std::vector<double>& values,
                             std::optional<double> (*word)(std::string_view) = nullptr) const;

 private:
  std::vector<Line> rows_;
  std::vector<Line> comments_;
  Dialect dialect_;
};

/// A user's text in single quotes, short and free of control characters, for a message.
[[nodiscard]] std::string excerpt(std::string_view text);

}  // namespace mixwell
