#pragma once

#include <vector>

#include "verification/experiment/results.h"
#include "verification/report/folder.h"
#include "verification/report/formats.h"

namespace mixwell::report {

/// The report of `mixwell run`: the index README.md, a page for each experiment, the errata, and
/// results.json.
[[nodiscard]] Folder report_of(const std::vector<ExperimentResult>& experiments, ExtraFormats formats = {});

}  // namespace mixwell::report
