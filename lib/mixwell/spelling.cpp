#include "mixwell/spelling.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <cctype>
#include <numeric>
#include <set>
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

using Words = std::vector<std::string>;

/// In lower case. A density has one meaning, whatever its ending.
Words words_of(std::string_view name) {
  Words words;
  boost::split(words, boost::to_lower_copy(std::string(name)), boost::is_any_of("_"));
  for (const char* density : {"lpmf", "lupdf", "lupmf", "logpdf", "logpmf"}) {
    if (words.back() == density) words.back() = "lpdf";
  }
  return words;
}

/// Meanings are told apart by digits, and by the letters at the ends of a word: dgamma, erfi, sqrtm, fma.
bool is_slip(const std::string& typed, const std::string& meant, const std::set<std::string>& vocabulary) {
  constexpr std::size_t long_word = 5;  // a shorter one is a letter away from many
  const auto digits = [](std::string word) {
    std::erase_if(word, [](unsigned char letter) { return std::isdigit(letter) == 0; });
    return word;
  };
  if (typed.size() < 3 || edits(typed, meant) != 1 || digits(typed) != digits(meant)) return false;
  if (vocabulary.contains(typed)) return false;
  if (std::ranges::is_permutation(typed, meant)) return true;
  if (typed[0] != meant[0] || vocabulary.contains(typed.substr(1)) ||
      (typed.size() > meant.size() && vocabulary.contains(typed.substr(2))))
    return false;
  if (meant.starts_with(typed)) return typed.size() >= long_word || meant.back() == 't';
  if (typed.back() != meant.back()) return false;
  return typed.size() != meant.size() || typed.size() >= long_word;
}

}  // namespace

bool is_misspelling(std::string_view typed, std::string_view meant) {
  constexpr std::size_t most = 2;
  return typed.size() <= meant.size() + most && edits(typed, meant) <= most;
}

std::string function_suggestion(std::string_view name, const std::vector<std::string>& known) {
  std::set<std::string> vocabulary;
  for (const std::string& candidate : known) {
    for (const std::string& word : words_of(candidate)) vocabulary.insert(word);
  }
  const Words typed = words_of(name);
  Words same;
  Words slips;
  for (const std::string& candidate : known) {
    if (std::isalpha(static_cast<unsigned char>(candidate[0])) == 0) continue;
    const Words meant = words_of(candidate);
    if (boost::join(typed, "") == boost::join(meant, "")) same.push_back(candidate);
    const auto near = [&](const std::string& a, const std::string& b) {
      return a == b || is_slip(a, b, vocabulary);
    };
    if (std::ranges::equal(typed, meant, near)) slips.push_back(candidate);
  }
  const Words& found = same.empty() ? slips : same;
  return found.size() == 1 ? fmt::format("did you mean '{}'?", found[0])
                           : "docs/formulas.md lists those that there are";
}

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
