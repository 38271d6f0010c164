#pragma once

#include <string>
#include <string_view>

namespace mixwell::report {

/// Sixteen hexadecimal digits, the same from every build. It shows accidents, not forgery.
[[nodiscard]] std::string digest_of(std::string_view bytes);

/// Git may have changed the line ends of a clone.
[[nodiscard]] std::string with_unix_line_ends(std::string text);

}  // namespace mixwell::report
