#pragma once

// The library's words for messages, and one more for what a file holds.

#include "mixwell/words.h"

namespace mixwell {

/// A user's text in single quotes, short and free of control characters, for a message.
[[nodiscard]] std::string excerpt(std::string_view text);

}  // namespace mixwell
