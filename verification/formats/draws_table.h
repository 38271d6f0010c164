#pragma once

#include <functional>
#include <string_view>

#include "verification/formats/draws.h"

namespace mixwell {

/// Reads delimited text with a row a draw. Files that were joined end to end go to `use` one at a time.
void read_table(std::string_view text, const std::function<void(Draws)>& use);

}  // namespace mixwell
