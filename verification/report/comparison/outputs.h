#pragma once

// The views of a comparison.

#include "verification/comparison/comparison.h"
#include "verification/report/plot/formats.h"
#include "verification/report/publish/folder.h"

namespace mixwell::comparison {

/// For the terminal.
[[nodiscard]] std::string summary_of(const Comparison& result);

/// README.md with the ranking, a page for each target, the tables as LaTeX, the numbers as CSV and JSON, and
/// the experiments that replay it.
[[nodiscard]] report::Folder report_of(const Comparison& result, report::ExtraFormats formats);

[[nodiscard]] std::string json_of(const Comparison& result);

/// The estimates, and each replicate's values.
[[nodiscard]] std::string measures_csv(const Comparison& result);
[[nodiscard]] std::string replicates_csv(const Comparison& result);

/// An experiment that makes the same replicates on one target, with a claim for each win that the verdict
/// rule confirms. It names no other file but a compiled model's.
[[nodiscard]] std::string replay_of(const Comparison& result, const Findings& findings);

}  // namespace mixwell::comparison
