#include "mixwell/spelling.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>

namespace mixwell {
namespace {

/// Edits from one word to the other, ignoring case; swapping two neighbours counts as one.
std::size_t edits(std::string_view a, std::string_view b) {
  const auto same = [&](std::size_t i, std::size_t j) {
    return std::tolower(static_cast<unsigned char>(a[i - 1])) ==
           std::tolower(static_cast<unsigned char>(b[j - 1]));
  };
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> last = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    const std::vector<std::size_t> before_last = std::exchange(last, row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j))
        row[j] = std::min(row[j], before_last[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::string suggestion(std::string_view word, const std::vector<std::string>& known) {
  constexpr std::size_t longest_word = 100;
  constexpr std::size_t most_listed = 24;
  word = word.substr(0, longest_word);
  const std::string* nearest = nullptr;
  std::size_t fewest = (word.size() + 1) / 3 + 1;
  for (const std::string& candidate : known) {
    if (const std::size_t count = edits(word, std::string_view(candidate).substr(0, longest_word));
        count < fewest) {
      fewest = count;
      nearest = &candidate;
    }
  }
  if (nearest != nullptr) return fmt::format("did you mean '{}'?", *nearest);
  if (known.empty()) return "none is defined here";
  if (known.size() > most_listed) return "check its spelling";
  return fmt::format("choose from {}", fmt::join(known, ", "));
}

}  // namespace mixwell
