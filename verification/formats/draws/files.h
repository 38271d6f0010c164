#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "mixwell/diagnostics/draws.h"
#include "verification/formats/draws/options.h"
#include "verification/formats/text/input.h"

namespace mixwell {

/// Fails if two of all these paths lead to one file.
void refuse_repeats(std::vector<std::string> paths, const std::vector<std::string>& more);

/// Reads the chains of one run from files of any known format; "-" is `standard_input`.
[[nodiscard]] Draws read_draws(const std::vector<std::string>& files, std::istream& standard_input,
                               const DrawsOptions& options = {});

/// The same for one file that is already read.
[[nodiscard]] Draws read_draws(const Input& input, const DrawsOptions& options = {});

}  // namespace mixwell
