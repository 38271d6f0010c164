#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>

#include "mixwell/error.h"
#include "mixwell/spelling.h"
#include "verification/formats/chains/entries.h"

namespace mixwell {
namespace {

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

/// Takes the lines after the banner one at a time.
class Reader {
 public:
  Reader(std::string_view text, Banner banner) : text_(text), banner_(banner) {}

  void read(const Delimited& table, const Line& line) {
    line_ = &line;
    if (entries_.states == 0) return read_sizes(table);
    if (++found_ > promised_) return;
    banner_.coordinate ? read_coordinates(table) : read_array(table);
  }

  void finish(Reading& reading) {
    if (entries_.states == 0) fail("the line with the matrix's size is missing");
    if (found_ != promised_) {
      fail("the size line promises {} entries, but {} follow; the file may be cut short or edited", promised_,
           found_);
    }
    reading.entries = std::move(entries_);
    reading.chain.graph = banner_.pattern;
  }

 private:
  [[noreturn]] void refuse(std::string_view expected) const {
    const std::string_view before(text_.data(), line_->text.data());
    const auto ends = std::max(std::ranges::count(before, '\n'), std::ranges::count(before, '\r'));
    fail("line {}: expected {}, not {}", ends + 1, expected, excerpt(line_->text));
  }

  void read_numbers(const Delimited& table, std::size_t count, std::string_view meaning) {
    if (!table.numbers(*line_, values_) || values_.size() != count) refuse(meaning);
  }

  void read_sizes(const Delimited& table) {
    read_numbers(
        table, banner_.coordinate ? 3 : 2,
        banner_.coordinate ? "the numbers of rows, columns and entries" : "the numbers of rows and columns");
    const double states = values_[0];
    if (states != values_[1]) refuse("as many rows as columns");
    if (!is_whole_index(states) || states < 1 || states > most_chain_states)
      refuse(fmt::format("from 1 to {} states", most_chain_states));
    const double in_array = banner_.symmetric ? states * (states + 1) / 2 : states * states;
    promised_ = banner_.coordinate ? values_[2] : in_array;
    if (!is_whole_index(promised_) || promised_ < 0 || promised_ > most_chain_entries)
      refuse(fmt::format("up to {} entries", most_chain_entries));
    entries_.states = static_cast<int>(states);
    entries_.reserve(std::min(static_cast<std::size_t>(promised_), text_.size()) *
                     (banner_.symmetric ? 2 : 1));
  }

  void read_coordinates(const Delimited& table) {
    read_numbers(table, banner_.pattern ? 2 : 3,
                 banner_.pattern ? "a row and a column" : "a row, a column and a value");
    for (const double index : {values_[0], values_[1]}) {
      if (!(index >= 1 && index <= entries_.states) || index != static_cast<int>(index))
        refuse(fmt::format("a row and a column from 1 to {}", entries_.states));
    }
    entries_.add(static_cast<int>(values_[0]) - 1, static_cast<int>(values_[1]) - 1,
                 banner_.pattern ? 1 : values_[2], banner_.symmetric);
  }

  /// An array is stored by columns, and a symmetric one from the diagonal down.
  void read_array(const Delimited& table) {
    read_numbers(table, 1, "one value");
    entries_.add(row_, column_, values_[0], banner_.symmetric);
    if (++row_ < entries_.states) return;
    ++column_;
    row_ = banner_.symmetric ? column_ : 0;
  }

  std::string_view text_;
  const Line* line_ = nullptr;  // the one being read
  Banner banner_;
  Entries entries_;
  std::vector<double> values_;
  double promised_ = 0, found_ = 0;
  int row_ = 0, column_ = 0;
};

/// Whole lines from the start of `text`. An index of all lines would be larger than the file.
std::string_view first_piece(std::string_view text) { return text.substr(0, text.find('\n', 1U << 16U)); }

}  // namespace

bool read_matrix_market(std::string_view text, Reading& reading) {
  constexpr std::size_t searched = 64;
  if (boost::to_lower_copy(std::string(text.substr(0, searched))).find("%matrixmarket") ==
      std::string::npos) {
    return false;
  }
  const Delimited start(first_piece(text), "%", blanks);
  if (start.comments().empty()) return false;
  Reader reader(text, read_banner(start));
  while (!text.empty()) {
    const std::string_view piece = first_piece(text);
    const Delimited table(piece, "%", blanks);
    for (const Line& line : table.rows()) reader.read(table, line);
    text.remove_prefix(piece.size());
  }
  reader.finish(reading);
  return true;
}

}  // namespace mixwell
