#include "verification/report/text/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace mixwell::report {
namespace {

/// In lower case, with every whole number padded to one width. An introduction counts as number 0.
std::string sorting_key(std::string_view mixed) {
  std::string lower(mixed);
  for (char& byte : lower) byte = static_cast<char>(std::tolower(static_cast<unsigned char>(byte)));
  std::string key;
  for (std::string_view text = lower; !text.empty();) {
    const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
    const std::string_view word = text.substr(0, text.find_first_not_of("abcdefghijklmnopqrstuvwxyz"));
    const std::size_t length = std::max({digits.size(), word.size(), std::size_t{1}});
    if (!digits.empty() || word == "intro" || word == "introduction" || word == "preface") {
      key += fmt::format("{:0>20}", digits);
    } else {
      key += text.substr(0, length);
    }
    text.remove_prefix(length);
  }
  return key;
}

}  // namespace

std::string csv_text(const std::string& name) {
  std::string cell = name.find_first_of("=+-@") == 0 ? "\"'" : "\"";
  for (const char c : printable(name)) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

bool naturally_before(std::string_view a, std::string_view b) {
  return std::pair(sorting_key(a), a) < std::pair(sorting_key(b), b);
}

std::string shell_word(std::string_view text) {
  constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:,@";
  if (!text.empty() && text.find_first_not_of(plain) == std::string_view::npos) return std::string(text);
  std::string word = "'";
  for (const char byte : text) word += byte == '\'' ? "'\\''" : std::string(1, byte);
  return word + "'";
}

}  // namespace mixwell::report
