#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "verification/formats/draws/options.h"
#include "verification/formats/draws/part.h"

namespace mixwell {

/// Reads delimited text with a row a draw. Files that were joined end to end go to `use` one at a time.
/// `names`, if there are any, serve a table that has no header.
void read_table(std::string_view text, const std::vector<std::string>& names, const DrawsOptions& options,
                const std::function<void(DrawsPart)>& use);

}  // namespace mixwell
