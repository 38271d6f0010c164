#include "verification/report/text/terminal.h"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>
#include <sstream>

#include "mixwell/words.h"

namespace mixwell::report {
namespace {

constexpr std::size_t terminal_width = 80;
constexpr std::size_t longest_number = 11;

/// A long name loses its middle, since its end often holds the index.
std::string fitted(const std::string& name, std::size_t width) {
  std::string text = printable(name);
  if (characters(text) <= width) return text;
  std::size_t tail = text.size() - width / 2;
  while (tail < text.size() && (static_cast<unsigned char>(text[tail]) & 0xC0U) == 0x80U) ++tail;
  return shortened(text, width - characters(text.substr(tail))) + text.substr(tail);
}

/// After the first column, a cell that is longer than `longest` widens only its own row.
std::vector<std::size_t> widths_of(const TextTable& table, std::size_t longest) {
  std::vector<std::size_t> widths(table.front().size());
  for (const TextRow& row : table) {
    for (std::size_t c = 0; c < row.size(); ++c) {
      const std::size_t width = characters(printable(row[c]));
      if (c == 0 || width <= longest) widths[c] = std::max(widths[c], width);
    }
  }
  return widths;
}

/// The width of a table of numbers with `gap` spaces between its columns.
std::size_t width_of(const TextTable& table, std::size_t gap) {
  const std::vector<std::size_t> widths = widths_of(table, longest_number);
  return std::reduce(widths.begin(), widths.end()) + gap * (widths.size() - 1);
}

TextTable with_points_in_line(TextTable table) {
  const auto decimals = [](const std::string& cell) {
    return cell.size() - std::min(cell.find('.'), cell.size());
  };
  constexpr std::size_t long_whole_number = 8;  // is left as it is
  const std::span<TextRow> rows = std::span(table).subspan(1);
  for (std::size_t c = 1; c < table.front().size(); ++c) {
    std::size_t most = 0;
    for (const TextRow& row : rows) most = std::max(most, decimals(row[c]));
    for (TextRow& row : rows)
      row[c].append(row[c].size() < long_whole_number || decimals(row[c]) > 0 ? most - decimals(row[c]) : 0,
                    ' ');
  }
  return table;
}

struct ColumnLayout {
  std::vector<std::size_t> widths;
  std::size_t indent = 0;
  std::size_t gap = 2;
  bool to_the_right = false;  // all columns but the first
};

std::string laid_out(const TextTable& table, const ColumnLayout& layout) {
  std::string text;
  for (const TextRow& row : table) {
    for (std::size_t c = 0; c < row.size(); ++c) {
      const std::size_t width = layout.widths[c];
      const std::string cell = c == 0 ? fitted(row[c], width) : printable(row[c]);
      const std::string padding(width - std::min(width, characters(cell)), ' ');
      text.append(c == 0 ? layout.indent : layout.gap, ' ');
      text += c > 0 && layout.to_the_right ? padding + cell : cell + padding;
    }
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  }
  return text;
}

}  // namespace

std::string aligned_words(const TextTable& table) {
  return table.empty() ? "" : laid_out(table, {.widths = widths_of(table, SIZE_MAX), .indent = 2});
}

std::string aligned_numbers(TextTable table) {
  const auto is_short = [](const std::string& cell) { return cell.size() <= longest_number; };
  const auto has_short_numbers = [&](const TextRow& row) {
    return std::all_of(row.begin() + 1, row.end(), is_short);
  };
  if (TextTable padded = with_points_in_line(table);
      width_of(padded, 1) <= terminal_width && std::ranges::all_of(padded, has_short_numbers)) {
    table = std::move(padded);
  }
  ColumnLayout layout{.widths = widths_of(table, longest_number), .to_the_right = true};
  if (width_of(table, layout.gap) > terminal_width) layout.gap = 1;
  constexpr std::size_t least_for_names = 16;
  const std::size_t for_numbers = width_of(table, layout.gap) - layout.widths[0];
  layout.widths[0] =
      std::min(layout.widths[0], terminal_width - std::min(for_numbers, terminal_width - least_for_names));
  return laid_out(table, layout);
}

std::string wrapped(const std::string& paragraph) {
  std::istringstream words(paragraph);
  std::string text;
  std::size_t used = 0;
  for (std::string word; words >> word; used += characters(word)) {
    if (used > 0) {
      const bool fits = used + 1 + characters(word) <= terminal_width;
      text += fits ? " " : "\n  ";
      used = fits ? used + 1 : 2;
    }
    text += word;
  }
  return text + '\n';
}

}  // namespace mixwell::report
