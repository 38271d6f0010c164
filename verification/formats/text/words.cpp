#include "verification/formats/text/words.h"

#include <fmt/core.h>

#include <algorithm>

namespace mixwell {

std::string excerpt(std::string_view text) {
  std::size_t size = std::min<std::size_t>(text.size(), 60);
  // Stop at the start of a UTF-8 character.
  while (size > 0 && size < text.size() && (static_cast<unsigned char>(text[size]) & 0xC0U) == 0x80U) --size;
  std::string shown(text.substr(0, size));
  std::ranges::replace_if(
      shown, [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
  return fmt::format("'{}{}'", shown, size < text.size() ? "..." : "");
}

}  // namespace mixwell
