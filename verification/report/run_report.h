#pragma once

#include <vector>

#include "verification/experiment/results.h"
#include "verification/report/earlier_pages.h"
#include "verification/report/folder.h"
#include "verification/report/formats.h"

namespace mixwell::report {

/// The report of `mixwell run`: the index README.md, a page for each experiment, the errata, and
/// results.json. The `kept` pages of an earlier report take their places among the others.
[[nodiscard]] Folder report_of(std::vector<ExperimentResult> experiments, ExtraFormats formats = {},
                               std::vector<EarlierPage> kept = {});

}  // namespace mixwell::report
