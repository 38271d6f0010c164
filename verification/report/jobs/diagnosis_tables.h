#pragma once

// The tables of a diagnosis as plain text, for the terminal and the report alike.

#include <string>
#include <vector>

#include "verification/diagnosis/diagnosis.h"
#include "verification/report/text/terminal.h"

namespace mixwell::report {

/// Estimates to the digits that their MCSE supports. `all_errors` adds the MCSE of the sd and the quantiles.
[[nodiscard]] TextTable variables_grid(const diagnosis::Result& diagnosis,
                                       const std::vector<std::size_t>& places, bool all_errors);
/// Divergences, depth hits and E-BFMI of at most `most` chains, those with faults before the rest.
[[nodiscard]] TextTable chains_grid(const diagnosis::Result& diagnosis, std::size_t most);
[[nodiscard]] TextTable comparisons_grid(const diagnosis::Agreement& agreement, std::size_t most);

/// "4 chains of 1000 draws, 10 variables".
[[nodiscard]] std::string size_of(const Draws& draws);

/// What `mixwell diagnose` prints, for a terminal of 80 columns or more.
[[nodiscard]] std::string terminal_text(const diagnosis::Result& diagnosis, bool every_variable);

}  // namespace mixwell::report
