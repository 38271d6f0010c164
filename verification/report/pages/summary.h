#pragma once

#include <string>
#include <vector>

#include "verification/experiment/define/results.h"
#include "verification/report/publish/folder.h"

namespace mixwell::report {

/// For the terminal: each claim that failed or says nothing, with its evidence, and then the tally.
[[nodiscard]] std::string summary_of(const std::vector<ExperimentResult>& experiments);

/// For the terminal: what `--check` found in `directory`.
[[nodiscard]] std::string summary_of(const std::vector<Difference>& differences,
                                     const std::string& directory);

}  // namespace mixwell::report
