#include "verification/report/text/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <cctype>
#include <iterator>

namespace mixwell::report {
namespace {

namespace utf = boost::locale::utf;

utf::code_point harmless(utf::code_point code) {
  if (code >= '\t' && code <= '\r') return ' ';
  const bool control = code < ' ' || (code >= 0x7F && code < 0xA0);
  const bool outside_xml = code == 0xFFFE || code == 0xFFFF;
  return control || outside_xml || !utf::is_valid_codepoint(code) ? 0xFFFD : code;
}

bool starts_character(char byte) { return !utf::utf_traits<char>::is_trail(byte); }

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

std::string printable(std::string_view text) {
  std::string result;
  for (const char* next = text.begin(); next != text.end();) {
    const char* const start = next;
    const utf::code_point code = utf::utf_traits<char>::decode(next, text.end());
    // A broken sequence must not swallow the sound character after it.
    if (!utf::is_valid_codepoint(code)) next = start + 1;
    utf::utf_traits<char>::encode(harmless(code), std::back_inserter(result));
  }
  return result;
}

std::string shortened(std::string_view text, std::size_t most) {
  std::string result = printable(text);
  if (characters(result) <= most) return result;
  std::size_t seen = 0;
  result.erase(
      std::ranges::find_if(result, [&](char byte) { return starts_character(byte) && ++seen >= most; }),
      result.end());
  return result + "…";
}

std::size_t characters(std::string_view text) { return std::ranges::count_if(text, starts_character); }

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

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
