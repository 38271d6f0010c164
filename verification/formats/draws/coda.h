#pragma once

// CODA, as JAGS and BUGS write it: an index of the variables, and one file a chain of iterations and values.

#include <string>
#include <string_view>
#include <vector>

#include "mixwell/diagnostics/draws.h"

namespace mixwell {

struct CodaIndex {
  std::vector<std::string> names;  // in the order of the chain files
  std::size_t length = 0;
};

/// Whether this is a regular file whose first line is a name, 1 and a count, with blanks between.
[[nodiscard]] bool starts_like_coda_index(const std::string& path);

[[nodiscard]] CodaIndex read_coda_index(std::string_view text);
[[nodiscard]] Draws read_coda_chain(std::string_view text, const CodaIndex& index);

}  // namespace mixwell
