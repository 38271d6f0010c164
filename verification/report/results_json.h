#pragma once

#include <string>
#include <vector>

#include "verification/experiment/results.h"

namespace mixwell::report {

/// What `mixwell run --json` prints and results.json holds. A case takes one line, which keeps diffs short.
[[nodiscard]] std::string json_of(const std::vector<ExperimentResult>& experiments);

/// The list of claims in that.
[[nodiscard]] std::string claims_json(const std::vector<ExperimentResult>& experiments);

/// The files, seeds, verdicts and cases in what `json_of` wrote; none if it is damaged.
[[nodiscard]] std::vector<ExperimentResult> read_results(const std::string& text);

/// In double quotes, for a JSON document.
[[nodiscard]] std::string json_string(const std::string& text);

}  // namespace mixwell::report
