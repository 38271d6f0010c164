#include "verification/formats/text/stems.h"

#include <fmt/core.h>

namespace mixwell {
namespace {

bool is_lower_or_digit(char byte) { return (byte >= 'a' && byte <= 'z') || (byte >= '0' && byte <= '9'); }

std::string portable_name(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::string name;
  for (char byte : text) {
    if (byte >= 'A' && byte <= 'Z') byte += 'a' - 'A';
    if (is_lower_or_digit(byte) || byte == '_') {
      name += byte;
    } else if (!name.empty() && !name.ends_with('-')) {
      name += '-';
    }
    if (name.size() == longest) break;
  }
  if (name.ends_with('-')) name.pop_back();
  const bool is_port =
      name.size() == 4 && (name.starts_with("com") || name.starts_with("lpt")) && name[3] <= '9';
  const bool is_windows_device = is_port || name == "con" || name == "prn" || name == "aux" || name == "nul";
  if (is_windows_device) return name + "_";
  return name.empty() ? "unnamed" : name;
}

}  // namespace

std::string Stems::unique(std::string_view text, const std::string& parent) {
  const std::string wanted = (parent.empty() ? "" : parent + "/") + portable_name(text);
  std::string stem = wanted;
  while (!reserve(stem)) stem = fmt::format("{}-{}", wanted, ++repeats_[wanted] + 1);
  return stem;
}

}  // namespace mixwell
