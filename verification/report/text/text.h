#pragma once

#include <string>
#include <string_view>

namespace mixwell::report {

/// Any bytes as one line of valid UTF-8 that a terminal, XML and markdown can all hold. White space becomes
/// spaces; other control characters and broken sequences become U+FFFD.
[[nodiscard]] std::string printable(std::string_view text);

/// `printable(text)`, cut to `most` characters, the last of them an ellipsis if any were dropped.
[[nodiscard]] std::string shortened(std::string_view text, std::size_t most);

/// The number of characters in valid UTF-8.
[[nodiscard]] std::size_t characters(std::string_view text);

/// "1 claim", "2 claims".
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);

/// In quotes, and behind an apostrophe if a spreadsheet would take it for a formula.
[[nodiscard]] std::string csv_text(const std::string& name);

/// The order of a table of contents: "lesson intro", "Lesson 2", "lesson 10".
[[nodiscard]] bool naturally_before(std::string_view a, std::string_view b);

/// `text` as one word of a POSIX shell command, quoted only if it needs to be.
[[nodiscard]] std::string shell_word(std::string_view text);

}  // namespace mixwell::report
