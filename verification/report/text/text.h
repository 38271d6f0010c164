#pragma once

#include <string>
#include <string_view>

#include "verification/formats/text/words.h"

namespace mixwell::report {

using mixwell::characters, mixwell::counted, mixwell::printable, mixwell::shortened;

/// In quotes, and behind an apostrophe if a spreadsheet would take it for a formula.
[[nodiscard]] std::string csv_text(const std::string& name);

/// The order of a table of contents: "lesson intro", "Lesson 2", "lesson 10".
[[nodiscard]] bool naturally_before(std::string_view a, std::string_view b);

/// `text` as one word of a POSIX shell command, quoted only if it needs to be.
[[nodiscard]] std::string shell_word(std::string_view text);

}  // namespace mixwell::report
