#include "mixwell/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <cmath>
#include <iterator>
#include <span>

namespace mixwell {
namespace {

namespace utf = boost::locale::utf;

utf::code_point harmless(utf::code_point code) {
  if (code >= '\t' && code <= '\r') return ' ';
  const bool control = code < ' ' || (code >= 0x7F && code < 0xA0);
  const bool outside_xml = code == 0xFFFE || code == 0xFFFF;
  return control || outside_xml || !utf::is_valid_codepoint(code) ? 0xFFFD : code;
}

bool starts_character(char byte) { return !utf::utf_traits<char>::is_trail(byte); }

bool is_positive_normal(double size) { return std::isnormal(size) && size > 0; }

int decimal_exponent(double value) { return static_cast<int>(std::floor(std::log10(std::abs(value)))); }

/// "1e-05" as "1e-5", "1e+07" as "1e7" and "-0.00" as "0.00".
std::string tidy_number(std::string text) {
  if (const std::size_t e = text.find('e'); e != std::string::npos) {
    return fmt::format("{}e{}", text.substr(0, e), std::stoi(text.substr(e + 1)));
  }
  if (text.find_first_not_of("-0.") == std::string::npos && text.starts_with('-')) text.erase(0, 1);
  return text;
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

std::string listing(const std::vector<std::string>& items) {
  constexpr std::size_t most = 4;
  if (items.size() == 1) return items.front();
  const std::size_t first = items.size() > most ? most - 1 : items.size() - 1;
  return fmt::format("{} and {}", fmt::join(std::span(items).first(first), ", "),
                     items.size() > most ? fmt::format("{} more", items.size() - first) : items.back());
}

int digits_for(double value, double uncertainty) {
  if (!std::isnormal(value) || !is_positive_normal(uncertainty)) return usual_digits;
  return std::clamp(decimal_exponent(value) - decimal_exponent(uncertainty) + 2, 1, all_digits);
}

std::string number(double value, int digits) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value > 0 ? "∞" : "-∞";
  const bool whole = value == std::round(value) && std::abs(value) < 1e9;
  if (whole || digits >= all_digits) return tidy_number(fmt::format("{}", value));
  return tidy_number(fmt::format("{:.{}g}", value, digits));
}

std::string rounded(double value, double uncertainty) {
  if (!std::isfinite(value) || !is_positive_normal(uncertainty)) return number(value);
  const int digits = digits_for(value, uncertainty);
  const double size = std::max(std::abs(value), uncertainty);
  if (size < 1e-4 || size >= 1e9 || digits >= all_digits - 2) return number(value, digits);
  return tidy_number(fmt::format("{:.{}f}", value, std::max(0, 1 - decimal_exponent(uncertainty))));
}

}  // namespace mixwell
