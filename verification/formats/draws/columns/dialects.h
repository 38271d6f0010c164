#pragma once

// What the names of columns mean in the files of each program.

#include <string>
#include <string_view>
#include <vector>

#include "verification/formats/draws/columns/column.h"

namespace mixwell {

/// Whether `word` is among `words`, which have spaces between them. Letter case does not count, and in `word`
/// a space or a hyphen stands for an underscore.
[[nodiscard]] bool is_one_of(std::string_view word, std::string_view words);

/// The role of each name, in the light of the others. Fails if they show that the table is not of MCMC draws.
/// In a file that is known to be Stan's, only names that end in `__` are special.
[[nodiscard]] std::vector<Column::Role> roles_of(const std::vector<std::string>& names, bool from_stan);

}  // namespace mixwell
