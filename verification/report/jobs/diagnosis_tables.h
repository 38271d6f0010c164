#pragma once

// The tables of a diagnosis as plain text, for the terminal and the report alike.

#include <string>
#include <vector>

#include "verification/diagnosis/diagnosis.h"

namespace mixwell::report {

/// The first row holds the headings, and the first column names.
using Grid = std::vector<std::vector<std::string>>;

/// Estimates to the digits that their MCSE supports. `all_errors` adds the MCSE of the sd and the quantiles.
[[nodiscard]] Grid variables_grid(const Diagnosis& diagnosis, const std::vector<std::size_t>& places,
                                  bool all_errors);
/// Divergences, depth hits and E-BFMI of at most `most` chains, those with faults before the rest.
[[nodiscard]] Grid chains_grid(const Diagnosis& diagnosis, std::size_t most);
[[nodiscard]] Grid comparisons_grid(const Agreement& agreement, std::size_t most);

/// "4 chains of 1000 draws, 10 variables".
[[nodiscard]] std::string size_of(const Draws& draws);

/// What `mixwell diagnose` prints, for a terminal of 80 columns or more.
[[nodiscard]] std::string terminal_text(const Diagnosis& diagnosis, bool every_variable);

}  // namespace mixwell::report
